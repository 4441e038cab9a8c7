package aloft.server.notes.notebook;

import static aloft.server.platform.ApiException.Reason.NOTE_ALREADY_EXISTS;

import aloft.server.notes.files.MoveLog;
import aloft.server.notes.files.NoteFile;
import aloft.server.notes.files.NoteFolder;
import aloft.server.notes.model.NotePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Moves notes so that no two outside the trash share a path. It is called under the notebook's
 * lock.
 */
final class NoteMover {
  private final NoteCatalog catalog;
  private final NoteFolder folder;
  private final MoveLog log;

  /** Where the notes of the current move came from. It stays filled if they cannot go back. */
  private final Map<NoteOwner, NotePath> origins = new LinkedHashMap<>();

  NoteMover(NoteCatalog catalog, NoteFolder folder, MoveLog log) {
    this.catalog = catalog;
    this.folder = folder;
    this.log = log;
  }

  /** If one cannot be moved, those before it are moved back. */
  void all(Map<NoteOwner, NotePath> targets) throws IOException {
    undoFailedMove();
    Map<NoteOwner, NotePath> due = new LinkedHashMap<>(targets);
    due.entrySet().removeIf(move -> move.getKey().file().path().equals(move.getValue()));
    due.values().forEach(path -> checkFree(path, due.keySet()));
    if (!due.isEmpty()) {
      move(due);
    }
  }

  /** Leaves the note's path as it is. */
  void nameFileAfterId(NoteOwner owner) throws IOException {
    undoFailedMove();
    move(Map.of(owner, owner.file().path()));
  }

  private void move(Map<NoteOwner, NotePath> targets) throws IOException {
    Map<NoteFile, NotePath> files = new LinkedHashMap<>();
    targets.forEach((owner, path) -> files.put(owner.file(), path));
    files.forEach(this::checkNoCopyAt);
    log.begin(files);
    targets.keySet().forEach(owner -> origins.put(owner, owner.file().path()));
    try {
      for (Map.Entry<NoteOwner, NotePath> move : targets.entrySet()) {
        one(move.getKey(), move.getValue());
      }
      end();
    } catch (IOException | RuntimeException failure) {
      undoFailedMove();
      throw failure;
    }
  }

  private void checkNoCopyAt(NoteFile file, NotePath path) {
    Path target = folder.fileFor(file, path).location();
    if (Files.exists(target) && !target.equals(file.location()) && !differsInCase(file, target)) {
      throw NOTE_ALREADY_EXISTS.because(
          "A copy of the file of %s is in the way at %s. Rename that copy, or choose another name."
              .formatted(file.path(), path));
    }
  }

  /** Some file systems take both spellings for the same file. */
  private boolean differsInCase(NoteFile file, Path target) {
    return target.toString().equalsIgnoreCase(file.location().toString())
        && catalog.find(target).isEmpty();
  }

  /** The log holds one move, so no other begins until this has succeeded. */
  void undoFailedMove() throws IOException {
    if (origins.isEmpty()) {
      return;
    }
    log.beginUndoing();
    for (Map.Entry<NoteOwner, NotePath> back : origins.entrySet()) {
      NoteFile file = back.getKey().file();
      if (!file.path().equals(back.getValue()) && Files.exists(file.location())) {
        one(back.getKey(), back.getValue());
      }
    }
    end();
  }

  private void end() throws IOException {
    log.end(origins.keySet().stream().map(NoteOwner::file).toList());
    origins.clear();
  }

  private void one(NoteOwner owner, NotePath path) throws IOException {
    try {
      owner.move(path);
    } finally {
      catalog.place(owner);
    }
  }

  void outOfTrash(List<NoteOwner> owners) throws IOException {
    Map<NoteOwner, NotePath> targets = new LinkedHashMap<>();
    Set<NotePath> reserved = new HashSet<>();
    for (NoteOwner owner : owners) {
      NotePath path = owner.file().path();
      if (path.isInTrash()) {
        NotePath free = freePathLike(path.outOfTrash(), reserved);
        reserved.add(free);
        targets.put(owner, free);
      }
    }
    all(targets);
  }

  NotePath freePathLike(NotePath path, Set<NotePath> reserved) {
    NotePath free = path;
    for (int number = 2; reserved.contains(free) || !catalog.at(free).isEmpty(); number++) {
      free = path.withSuffix(" " + number);
    }
    return free;
  }

  void checkFree(NotePath path, Set<NoteOwner> leaving) {
    if (!path.isInTrash() && !leaving.containsAll(catalog.at(path))) {
      throw NOTE_ALREADY_EXISTS.because(
          "There is already a note at " + path + ". Choose another name.");
    }
  }
}
