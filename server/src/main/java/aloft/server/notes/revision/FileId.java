package aloft.server.notes.revision;

import aloft.server.notes.files.NoteLabel;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jgit.lib.ObjectId;

/** Finds the id of a note's file in git, where the file may be long gone from the folder. */
final class FileId {
  private FileId() {}

  static boolean isNote(Path file) {
    return isOld(file) || file.toString().endsWith(NoteFormat.of(file).extension);
  }

  /** Zeppelin up to 0.8 wrote {@code <id>/note.json}. */
  static boolean isOld(Path file) {
    return file.endsWith("note.json");
  }

  static boolean carries(Path file, NoteId id) {
    return file.toString()
        .endsWith(isOld(file) ? "/" + id + "/note.json" : "_" + id + NoteFormat.of(file).extension);
  }

  /** Returns the id that a version of a file has inside it, which is empty if it has none. */
  static NoteId inside(Path file, ObjectId blob, WorkTree tree) throws IOException {
    try (InputStream content = tree.repository().open(blob).openStream()) {
      return new NoteId(NoteLabel.of(NoteFormat.of(file), content).id());
    }
  }

  /** Returns every id that the file could carry. There are several, as an id may contain "_". */
  static List<NoteId> candidates(Path file) {
    if (isOld(file)) {
      return List.of(new NoteId(String.valueOf(file.resolveSibling("").getFileName())));
    }
    String name = String.valueOf(file.getFileName());
    List<NoteId> ids = new ArrayList<>();
    for (int at = name.indexOf('_'); at >= 0; at = name.indexOf('_', at + 1)) {
      ids.add(new NoteId(name.substring(at + 1, name.lastIndexOf('.'))));
    }
    return ids;
  }

  /** The same for all files that carry one id, and for few others. */
  static String keyOf(Path file) {
    String path = file.toString();
    String stem = path.substring(0, path.lastIndexOf(isOld(file) ? '/' : '.'));
    return stem.substring(Math.max(stem.lastIndexOf('/'), stem.lastIndexOf('_')) + 1);
  }
}
