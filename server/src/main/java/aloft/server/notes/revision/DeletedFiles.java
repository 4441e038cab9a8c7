package aloft.server.notes.revision;

import aloft.server.notes.files.NoteFile;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.notebook.Notebook;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.ObjectId;

/** Recognizes the versions of deleted notes' files in git, under any path that they have had. */
final class DeletedFiles {
  private static final Pattern GENERATED_ID = Pattern.compile("(?=.*[A-Z])[0-9A-Z]{9}");

  private final Notebook notebook;
  private final WorkTree tree;
  private final Set<NoteId> ids = new HashSet<>();
  private final Set<Path> lastLocations = new HashSet<>();
  private final Map<ObjectId, NoteId> innerIds = new HashMap<>();

  DeletedFiles(List<NoteFile> notes, Notebook notebook, WorkTree tree) throws IOException {
    this.notebook = notebook;
    this.tree = tree;
    notes.forEach(note -> ids.add(note.id()));
    notes.forEach(note -> lastLocations.add(note.location()));
    notebook
        .locations()
        .formerFiles(ids)
        .forEach(former -> lastLocations.add(notebook.root().resolve(former.file())));
  }

  boolean includes(Path file, ObjectId blob) throws IOException {
    if (!FileId.isNote(file)) {
      return false;
    }
    Optional<NoteId> resident = notebook.find(file).map(owner -> owner.summary().id());
    List<NoteId> named = FileId.candidates(file);
    if (named.stream().anyMatch(id -> notebook.find(id).isPresent())) {
      return false;
    } else if (named.stream().anyMatch(ids::contains)) {
      // A copy keeps the name of its original, but saves its own id inside.
      return resident.isEmpty() || !resident.get().equals(innerId(file, blob));
    } else if (resident.isPresent()) {
      return !resident.get().isMadeUp() && ids.contains(innerId(file, blob));
    }
    // A file that came without an id in its name got one only when its note was moved.
    return lastLocations.contains(file)
        || ids.contains(NoteId.madeUp(("/" + tree.nameOf(file)).hashCode()))
        || (!GENERATED_ID.matcher(FileId.keyOf(file)).matches()
            && ids.contains(innerId(file, blob)));
  }

  private NoteId innerId(Path file, ObjectId blob) throws IOException {
    NoteId id = innerIds.get(blob);
    if (id == null) {
      id = FileId.inside(file, blob, tree);
      innerIds.put(blob, id);
    }
    return id;
  }
}
