package aloft.server.notes.files;

import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.platform.store.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/**
 * The write-ahead log that makes a move of several notes atomic. The whole move is stored before
 * the first file is renamed, and is removed in the transaction that records the new locations. A
 * start that finds one completes it, or undoes it if it cannot. Each step looks at where its file
 * is, so recovery can itself be interrupted and repeated.
 */
public final class MoveLog {
  /** The file is relative to the notes folder. It need not be named after the note's path. */
  private record Step(String id, String file, String from, String to) {}

  private record Move(List<Step> steps, boolean undoing) {}

  private static final StoredRecords<Move> STORED = new StoredRecords<>("note-move.v1", Move.class);

  /** The notebook's lock admits one move at a time. */
  private static final String KEY = "current";

  private final Database database;
  private final NoteFolder folder;
  private List<Step> steps = List.of();

  public MoveLog(Database database, NoteFolder folder) {
    this.database = database;
    this.folder = folder;
  }

  public void begin(Map<NoteFile, NotePath> targets) throws IOException {
    steps = targets.entrySet().stream().map(each -> step(each.getKey(), each.getValue())).toList();
    database.updateAndSync(List.of(STORED.put(KEY, new Move(steps, false))));
  }

  private Step step(NoteFile file, NotePath to) {
    String relative = folder.locations().relative(file.location());
    return new Step(file.id().value(), relative, file.path().value(), to.value());
  }

  /**
   * Records that the move has failed and is being undone. If even this cannot be stored, a crash
   * before the end has the move completed, which leaves the notes together too.
   */
  public void beginUndoing() {
    try {
      database.updateAndSync(List.of(STORED.put(KEY, new Move(steps, true))));
    } catch (IOException failure) {
      LoggerFactory.getLogger(MoveLog.class).warn("Cannot record a failed move: {}", failure + "");
    }
  }

  /** The files are those of the move, where they are now. */
  public void end(Collection<NoteFile> files) throws IOException {
    folder.syncFoldersOf(files);
    folder.locations().moved(files, STORED.remove(KEY));
    steps = List.of();
  }

  /** Settles the move that an earlier process left. It has to come before any scan. */
  public void recover() throws IOException {
    Move move = STORED.load(database).get(KEY);
    if (move == null) {
      return;
    }
    steps = move.steps;
    try {
      end(move.undoing ? undo() : completeOrUndo());
    } catch (IOException failure) {
      throw new IOException(
          "A move of notes in %s was interrupted, and can be neither completed nor undone (%s). Make that folder writable, and start again."
              .formatted(folder.root(), failure),
          failure);
    }
  }

  private List<NoteFile> completeOrUndo() throws IOException {
    try {
      return complete();
    } catch (IOException failure) {
      LoggerFactory.getLogger(MoveLog.class)
          .warn("An interrupted move cannot be completed, so it is undone: {}", failure + "");
      beginUndoing();
      return undo();
    }
  }

  private List<NoteFile> complete() throws IOException {
    List<NoteFile> files = new ArrayList<>();
    for (Step step : steps) {
      files.add(bring(origin(step), new NotePath(step.to)));
    }
    return files;
  }

  private List<NoteFile> undo() throws IOException {
    List<NoteFile> files = new ArrayList<>();
    for (Step step : steps) {
      NoteFile origin = origin(step);
      NoteFile target = folder.fileFor(origin, new NotePath(step.to));
      files.add(Files.exists(origin.location()) ? origin : bring(target, origin.path()));
    }
    return files;
  }

  /** A file that has been moved back is named after its note, whatever its name was before. */
  private NoteFile origin(Step step) {
    Path first = folder.root().resolve(step.file);
    NoteFile named =
        folder.fileFor(new NoteId(step.id), new NotePath(step.from), NoteFormat.of(first));
    return Files.exists(first) ? new NoteFile(named.id(), named.path(), first) : named;
  }

  private NoteFile bring(NoteFile file, NotePath path) throws IOException {
    NoteFile target = folder.fileFor(file, path);
    if (Files.exists(file.location()) && !Files.exists(target.location())) {
      return folder.move(file, path);
    }
    folder.removeEmptyFolders(file.location());
    return target;
  }
}
