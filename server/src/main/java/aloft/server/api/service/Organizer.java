package aloft.server.api.service;

import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static aloft.server.platform.ApiException.Reason.FOLDER_NOT_FOUND;
import static aloft.server.platform.ApiException.Reason.NOTE_ACCESS_DENIED;

import aloft.server.access.auth.Access;
import aloft.server.access.auth.Level;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.NoteSummary;
import aloft.server.platform.ApiException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Moves, trashes, restores and deletes notes and folders for one user. Each action checks the
 * user's rights to every note before it changes any. A note that the user cannot read is not
 * treated as part of its folder, and stays where it is.
 */
public record Organizer(Services services, String user) {

  /** The clone is theirs alone, and they trust it only if they trust the note. */
  public NoteId cloneNote(NoteId noteId, NotePath path) {
    NoteId clone = copy(services.notebook().owner(noteId).note(), path);
    if (services.permissions().trust.isGiven(noteId, user)) {
      services.permissions().trust.writtenBy(clone, user);
    }
    return clone;
  }

  /** A new note like this one, with nothing running, which nobody trusts yet. */
  public NoteId copy(Note note, NotePath path) {
    return services.importNote(NoteJson.copy(note, path), user);
  }

  /** The notes that they can read in the folder, at any depth. */
  public List<NoteId> notesIn(NotePath folder) {
    List<NoteId> ids =
        services.notebook().list(folder).stream()
            .map(NoteSummary::id)
            .filter(id -> services.permissions().level(user, id).includes(Level.READ))
            .toList();
    if (ids.isEmpty()) {
      throw FOLDER_NOT_FOUND.because("No such folder: " + folder);
    }
    return ids;
  }

  /** Into a folder that exists too, unless two notes would then share a path. */
  public void moveFolder(NotePath folder, NotePath to) {
    Map<NoteId, NotePath> paths = new LinkedHashMap<>();
    owned(notesIn(folder)).forEach(note -> paths.put(note.id(), note.path().moved(folder, to)));
    services.notebook().move(paths);
  }

  /** How many notes got another format, and why each of the others that needed it did not. */
  public record Converted(int count, List<String> failures) {}

  /** A note that cannot be converted, such as a damaged one, does not hold up the others. */
  public Converted convert(List<NoteId> ids, NoteFormat format) {
    List<NoteSummary> due = owned(ids).stream().filter(note -> note.format() != format).toList();
    List<String> failures = new ArrayList<>();
    for (NoteSummary note : due) {
      try {
        services.notebook().convert(note.id(), format);
      } catch (ApiException failure) {
        if (ids.size() == 1) {
          throw failure;
        }
        failures.add(note.path() + ": " + failure.getMessage());
      }
    }
    return new Converted(due.size() - failures.size(), failures);
  }

  public void trash(List<NoteId> ids) {
    owned(ids);
    services.notebook().trash(ids);
  }

  public void restore(List<NoteId> ids) {
    owned(ids);
    services.notebook().restore(ids);
  }

  /** For good, and so only notes that are still in the trash. */
  public void delete(List<NoteId> ids) {
    owned(ids);
    services.eraser().deleteAll(ids, Organizer::checkInTrash);
  }

  private static void checkInTrash(NoteSummary note) {
    if (!note.path().isInTrash()) {
      throw CONFLICT.because("Nothing was deleted, since " + note.path() + " is not in the trash.");
    }
  }

  /** Whether deleting these notes would leave revisions in a repository that is not Aloft's. */
  public boolean wouldLeaveRevisions(List<NoteId> ids) {
    owned(ids);
    return services.revisions().wouldOutlast(ids);
  }

  private List<NoteSummary> owned(List<NoteId> ids) {
    ids.forEach(id -> services.permissions().check(user, new Access.OnNote(id, Level.READ)));
    List<NoteSummary> notes =
        ids.stream().distinct().map(id -> services.notebook().owner(id).summary()).toList();
    List<NoteSummary> others =
        notes.stream()
            .filter(note -> services.permissions().level(user, note.id()) != Level.OWN)
            .toList();
    if (!others.isEmpty()) {
      NoteSummary first = others.get(0);
      throw NOTE_ACCESS_DENIED.because(
          "Nothing was changed, since you do not own %s%s. Ask one of its owners: %s."
              .formatted(
                  first.path(),
                  others.size() == 1 ? "" : " and " + (others.size() - 1) + " more",
                  String.join(", ", services.permissions().of(first.id()).owners())));
    }
    return notes;
  }
}
