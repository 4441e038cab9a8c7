package aloft.server.notes.files;

import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where one note is stored. */
public record NoteFile(NoteId id, NotePath path, Path location) {
  public NoteFormat format() {
    return NoteFormat.of(location);
  }

  Path folder() {
    return location.resolveSibling("");
  }

  /** The hidden file to which a save is written first. */
  Path staged() {
    return location.resolveSibling("." + id + ".tmp");
  }

  void discardStaged() throws IOException {
    Files.deleteIfExists(staged());
  }
}
