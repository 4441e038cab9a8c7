package aloft.server.notes.notebook;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A note's open files. A later save does not change them.
 *
 * @param location where the note's file was when it was opened
 * @param sidecar the outputs of a text note, if it has any
 */
public record SavedContent(Path location, FileChannel file, Optional<FileChannel> sidecar)
    implements Closeable {
  static SavedContent open(Path location, Path outputs) throws IOException {
    FileChannel file = FileChannel.open(location);
    try {
      boolean apart = !outputs.equals(location) && Files.exists(outputs);
      return new SavedContent(
          location, file, apart ? Optional.of(FileChannel.open(outputs)) : Optional.empty());
    } catch (IOException failure) {
      file.close();
      throw failure;
    }
  }

  @Override
  public void close() throws IOException {
    try (file) {
      if (sidecar.isPresent()) {
        sidecar.get().close();
      }
    }
  }
}
