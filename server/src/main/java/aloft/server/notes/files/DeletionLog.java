package aloft.server.notes.files;

import static java.util.stream.Collectors.toSet;

import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Database.Sql;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/**
 * The write-ahead log of notes that are being deleted for good. A note is entered before its file
 * is removed, and stays until all else that the server has of it is gone too. So the next start
 * finishes whatever a crash has interrupted.
 */
public final class DeletionLog {
  /** The file is relative to the notes folder. */
  private record Deletion(String file, String path, boolean fileRemoved) {}

  private static final StoredRecords<Deletion> STORED =
      new StoredRecords<>("note-deletion.v1", Deletion.class);

  /** Has a row while deleted text may be in the free pages of a database. It names no note. */
  private static final StoredRecords<Boolean> SCRUB =
      new StoredRecords<>("note-deletion-scrub.v1", Boolean.class);

  private static final String DUE = "due";

  private final Database database;
  private final NoteFolder folder;

  public DeletionLog(Database database, NoteFolder folder) {
    this.database = database;
    this.folder = folder;
  }

  public void begin(List<NoteFile> files) throws IOException {
    database.updateAndSync(files.stream().map(file -> put(file, false)).toList());
  }

  private Sql put(NoteFile file, boolean fileRemoved) {
    String relative = folder.locations().relative(file.location());
    return STORED.put(file.id().value(), new Deletion(relative, file.path().value(), fileRemoved));
  }

  /** The notes whose files could not be removed are not deleted after all. */
  public void filesRemoved(List<NoteFile> removed, List<NoteFile> kept) throws IOException {
    List<Sql> statements = new ArrayList<>();
    removed.forEach(file -> statements.add(put(file, true)));
    if (!removed.isEmpty()) {
      statements.add(SCRUB.put(DUE, true));
    }
    kept.forEach(file -> statements.add(STORED.remove(file.id().value())));
    folder.syncFoldersOf(removed);
    folder.locations().deleted(removed.stream().map(NoteFile::id).toList(), statements);
  }

  /** Removes the files that an earlier process had yet to. It has to come before any scan. */
  public void recover(Journal journal) throws IOException {
    List<NoteFile> removed = new ArrayList<>();
    List<NoteFile> kept = new ArrayList<>();
    for (NoteFile file : entries(false)) {
      try {
        folder.delete(file);
        removed.add(file);
      } catch (IOException failure) {
        LoggerFactory.getLogger(DeletionLog.class)
            .warn("Cannot finish deleting {}: {}. Delete it again.", file.path(), failure + "");
        kept.add(file);
      }
    }
    filesRemoved(removed, kept);
    for (NoteFile file : unfinished()) {
      // A file that has been put back since then has a location again.
      if (folder.locations().find(file.id()) == null) {
        journal.forget(file.id());
      }
    }
  }

  /** Returns the last files of the notes that are gone, but may have left something behind. */
  public List<NoteFile> unfinished() throws IOException {
    return entries(true);
  }

  private List<NoteFile> entries(boolean fileRemoved) throws IOException {
    List<NoteFile> files = new ArrayList<>();
    for (Map.Entry<String, Deletion> entry : STORED.load(database).entrySet()) {
      Deletion deletion = entry.getValue();
      if (deletion.fileRemoved == fileRemoved) {
        files.add(
            new NoteFile(
                new NoteId(entry.getKey()),
                new NotePath(deletion.path),
                folder.root().resolve(deletion.file)));
      }
    }
    return files;
  }

  /** Records that nothing is left of these notes, except in the databases' free pages. */
  public void finish(Collection<NoteFile> files) throws IOException {
    List<Sql> statements = new ArrayList<>(List.of(SCRUB.put(DUE, true)));
    files.forEach(file -> statements.add(STORED.remove(file.id().value())));
    files.forEach(file -> statements.add(EditReceipts.forget(file.id())));
    folder
        .locations()
        .formerFiles(files.stream().map(NoteFile::id).collect(toSet()))
        .forEach(former -> statements.add(FormerFile.STORED.remove(former.key())));
    database.update(statements);
  }

  public boolean isScrubDue() throws IOException {
    return !SCRUB.load(database).isEmpty();
  }

  public void scrubbed() throws IOException {
    database.update(List.of(SCRUB.remove(DUE)));
  }
}
