package aloft.server.access.uploads;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.CONTENT_TOO_LARGE;
import static aloft.server.platform.ApiException.Reason.STORAGE_FULL;

import aloft.server.platform.PrivateFiles;
import aloft.server.platform.config.Option;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * A file outside {@code files/} that is being received. Closing deletes it, unless it has moved.
 */
public final class StagedFile implements Closeable {
  /** What an upload leaves free on the disk, so that notes can still be saved. */
  private static final long RESERVE_BYTES = 256 << 20;

  private static final int BUFFER_BYTES = 256 << 10;

  public final Path file;
  private final Path folder;
  private final long maxGigabytes;

  StagedFile(Path folder, long maxGigabytes) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.maxGigabytes = maxGigabytes;
    file = folder.resolve(UUID.randomUUID().toString());
  }

  /** The expected length is negative if the sender has not told it. */
  public void receive(InputStream content, long expected) throws IOException {
    checkRoom(expected, Math.max(0, expected));
    byte[] buffer = new byte[BUFFER_BYTES];
    long total = 0;
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int count = read(content, buffer); count > 0; count = read(content, buffer)) {
        total += count;
        checkRoom(total, count);
        out.write(buffer, 0, count);
      }
    }
    PrivateFiles.sync(file);
  }

  private static int read(InputStream content, byte[] buffer) {
    try {
      return content.readNBytes(buffer, 0, buffer.length);
    } catch (IOException interrupted) {
      throw BAD_REQUEST.because("The upload broke off, so nothing was stored. Send it again.");
    }
  }

  private void checkRoom(long total, long more) {
    if (total > maxGigabytes << 30) {
      throw CONTENT_TOO_LARGE.because(
          "A file may have at most %d GiB. Split it, or ask an admin to raise %s."
              .formatted(maxGigabytes, Option.MAX_FILE_GIGABYTES.key));
    } else if (folder.toFile().getUsableSpace() < more + RESERVE_BYTES) {
      throw STORAGE_FULL.because("The server's disk has no room for this file. Delete some files.");
    }
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(file);
  }
}
