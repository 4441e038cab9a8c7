package aloft.server.notes.blob;

import static aloft.server.platform.ApiException.Reason.CONTENT_TOO_LARGE;

import aloft.server.notes.model.NoteId;
import aloft.server.platform.Digest;
import aloft.server.platform.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The folder that has a {@link BlobFolder} for each note that needs one. */
public record BlobStore(Path root) {
  /** The largest note file that can be uploaded. */
  public static final long MAX_UPLOAD_BYTES = 1L << 30;

  /** A note's id comes from its file, so it may hold anything. */
  public static String nameFor(NoteId id) {
    return id.value().matches("[A-Z0-9]{1,40}") ? id.value() : Digest.of(id.value());
  }

  public BlobFolder of(NoteId id, BlobFolder.Source file) {
    return new BlobFolder(root.resolve(nameFor(id)), file);
  }

  /**
   * Reads a note file that is no note yet. Its blobs last only until the action returns. The
   * subject, such as "The file", starts any error message.
   */
  public <T> T withUpload(InputStream upload, String subject, Function<ObjectNode, T> action)
      throws IOException {
    byte[] start = upload.readNBytes(InlineBudget.FOR_LARGE + 1);
    if (start.length <= InlineBudget.FOR_LARGE) {
      return action.apply(Json.parseFile(start, subject));
    }
    Path folder = root.resolve("upload-" + UUID.randomUUID());
    BlobFolder blobs = new BlobFolder(folder, () -> Files.newInputStream(folder.resolve("file")));
    try {
      blobs.write("file", out -> copyUpload(start, upload, out));
      return action.apply(new Outline(blobs, "upload").read(subject));
    } finally {
      blobs.delete();
    }
  }

  private static void copyUpload(byte[] start, InputStream remainder, OutputStream out)
      throws IOException {
    long total = 0;
    for (byte[] next = start; next.length > 0; next = remainder.readNBytes(1 << 16)) {
      total += next.length;
      checkUpload(total);
      out.write(next);
    }
  }

  public static void checkUpload(long bytes) {
    if (bytes > MAX_UPLOAD_BYTES) {
      throw CONTENT_TOO_LARGE.because(
          "A note's file can be at most 1 GiB. Clear some of its outputs and save it again.");
    }
  }

  /** Deletes the folders of all other notes, and those that uploads have left behind. */
  public void retain(Collection<NoteId> notes) throws IOException {
    if (!Files.isDirectory(root)) {
      return;
    }
    Set<String> wanted = notes.stream().map(BlobStore::nameFor).collect(Collectors.toSet());
    try (Stream<Path> folders = Files.list(root)) {
      for (Path folder : folders.toList()) {
        if (!wanted.contains(String.valueOf(folder.getFileName()))) {
          new BlobFolder(folder, InputStream::nullInputStream).delete();
        }
      }
    }
  }
}
