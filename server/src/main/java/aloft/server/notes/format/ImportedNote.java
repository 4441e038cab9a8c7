package aloft.server.notes.format;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.NotePath;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * One note that {@link NoteImport} has read.
 *
 * @param path where the file says that it belongs, which may be taken
 * @param file the note as a {@code .zpln} file has it
 * @param warnings sentences that say what could not be carried over
 */
public record ImportedNote(NotePath path, ObjectNode file, List<String> warnings) {
  /** Returns where it belongs if its file was in a folder. Its own path may repeat that folder. */
  public NotePath pathIn(String folder) {
    String own = path.value().substring(0, path.value().lastIndexOf('/'));
    return NotePath.tidied(folder + (("/" + folder).endsWith(own) ? "/" + path.name() : path))
        .outOfTrash();
  }

  /** Returns it as a note with a new id. */
  public Note toNote(NotePath at) {
    return NoteJson.readCopy(at, file);
  }
}
