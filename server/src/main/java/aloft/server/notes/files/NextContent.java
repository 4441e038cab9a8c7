package aloft.server.notes.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import aloft.server.platform.ByteWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file's next content, in a hidden file beside it. */
record NextContent(Path staged, Path target) {
  static NextContent write(Path staged, Path target, ByteWriter content) throws IOException {
    NextContent file = new NextContent(staged, target);
    boolean written = false;
    try {
      Files.createDirectories(target.resolveSibling(""));
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(staged), 1 << 16)) {
        content.writeTo(out);
      }
      written = true;
      return file;
    } finally {
      if (!written) {
        file.discard();
      }
    }
  }

  /** Gives the content the permissions of the file that it replaces, and waits for the disk. */
  void sync() throws IOException {
    try (FileChannel channel = FileChannel.open(staged, WRITE)) {
      if (Files.exists(target)) {
        Files.setPosixFilePermissions(staged, Files.getPosixFilePermissions(target));
      }
      channel.force(true);
    }
  }

  /** Replaces the file in one step, so a reader or a crash never sees half of it. */
  void moveIntoPlace() throws IOException {
    Files.move(staged, target, ATOMIC_MOVE);
  }

  void discard() throws IOException {
    Files.deleteIfExists(staged);
  }
}
