package aloft.server.notes.files;

import aloft.server.notes.blob.Blob;
import aloft.server.notes.blob.BlobFolder;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.platform.ApiException;
import aloft.server.platform.HeapGuard;
import aloft.server.platform.Json;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Database.Sql;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds each change from before it is acknowledged until it is in the note's file.
 *
 * <p>It keeps the latest state of each changed {@linkplain NoteParts part}, and not a log of steps.
 * So it stays small, and replaying it is right wherever a crash fell. It also keeps the stamps of
 * the files that the parts belong on, to notice a file that changed while the server was down.
 */
public class Journal {
  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

  private record Base(FileStamp stamp, NotePath path) {}

  private final Database database;
  private final AtomicLong sequence = new AtomicLong();

  /** The notes whose changes from an earlier process could not be put into their files yet. */
  private final Set<NoteId> unrecovered = ConcurrentHashMap.newKeySet();

  public Journal(Database database) {
    this.database = database;
  }

  public Database database() {
    return database;
  }

  public void record(Note before, Note after, FileStamp base) throws IOException {
    record(before, after, base, List.of());
  }

  /** The other statements are carried out in the same transaction. */
  public void record(Note before, Note after, FileStamp base, List<Sql> others) throws IOException {
    List<Sql> statements = new ArrayList<>();
    NoteParts.changed(before, after)
        .forEach(
            (part, json) ->
                statements.add(
                    Sql.of(
                        "REPLACE INTO journal VALUES (?, ?, ?, ?)",
                        after.id().value(),
                        part,
                        sequence.incrementAndGet(),
                        Blob.AS_REFERENCES.writeValueAsBytes(json))));
    if (!statements.isEmpty()) {
      statements.add(addBase(after, base));
    }
    statements.addAll(others);
    if (!statements.isEmpty()) {
      database.update(statements);
    }
  }

  /** Covers everything recorded so far. */
  public long mark() {
    return sequence.get();
  }

  /** Called before a new file takes the old one's place, so that a crash may leave either. */
  public void expect(Note note, FileStamp next) throws IOException {
    database.update(List.of(addBase(note, next)));
  }

  private static Sql addBase(Note note, FileStamp base) {
    return Sql.of(
        "INSERT OR IGNORE INTO journal_base VALUES (?, ?, ?, ?)",
        note.id().value(),
        base.modifiedNanos(),
        base.size(),
        note.path().value());
  }

  /** The file with this stamp holds all that the mark covers. */
  public void saved(NoteId id, long mark, FileStamp stamp) throws IOException {
    database.update(
        List.of(
            Sql.of("DELETE FROM journal WHERE note = ? AND sequence <= ?", id.value(), mark),
            Sql.of(
                """
                DELETE FROM journal_base WHERE note = ?1 AND
                  (modified != ?2 OR NOT EXISTS (SELECT 1 FROM journal WHERE note = ?1))
                """,
                id.value(),
                stamp.modifiedNanos())));
    unrecovered.remove(id);
  }

  public void forget(NoteId id) throws IOException {
    saved(id, Long.MAX_VALUE, FileStamp.MISSING);
  }

  /**
   * Puts into the files whatever an earlier process acknowledged and did not save. Where that
   * fails, as in a read-only folder, the changes stay here until {@link #replay} is asked for them.
   */
  public void recover(NoteFolder folder) throws IOException {
    sequence.set(
        database.query(Sql.of("SELECT max(sequence) FROM journal"), row -> row.getLong(1)).get(0));
    List<String> ids =
        database.query(Sql.of("SELECT DISTINCT note FROM journal_base"), row -> row.getString(1));
    Map<NoteId, NoteFile> files = ids.isEmpty() ? Map.of() : folder.scan();
    for (String value : ids) {
      NoteId id = new NoteId(value);
      try {
        recover(id, files.get(id), folder);
        forget(id);
      } catch (IOException | RuntimeException | OutOfMemoryError failure) {
        unrecovered.add(id);
        LOG.warn(
            "Cannot write the latest edits of {} to its file ({}). They stay in the journal, and"
                + " are saved once the notes folder can be written.",
            bases(id).get(0).path(),
            failure.toString());
      }
    }
  }

  private void recover(NoteId id, @Nullable NoteFile file, NoteFolder folder) throws IOException {
    List<Base> bases = bases(id);
    NoteFile place =
        file == null ? folder.fileFor(id, bases.get(0).path(), folder.newFormat()) : file;
    Map<String, ObjectNode> parts = parts(id, folder.blobsOf(place));
    if (parts.isEmpty()) {
      return;
    }
    Optional<Note> saved =
        Optional.ofNullable(file).flatMap(found -> readIfComplete(folder, found));
    Note empty = Note.of(id, bases.get(0).path(), Interpreters.DEFAULT, List.of());
    Note note = NoteParts.overlay(saved.orElse(empty), parts);
    NoteStorage storage = folder.storage(place);
    if (saved.isPresent()
        && (belongsOn(id, FileStamp.of(place.location()))
            || !storage.differInFile(saved.get(), note))) {
      try (PendingSave save = new PendingSave()) {
        storage.stage(note, save);
        save.sync();
        expect(note, save.stamp());
        save.commit();
        save.cleanUp();
      }
    } else {
      folder.saveBeside(note, place.format());
    }
  }

  public boolean isUnrecovered(NoteId id) {
    return unrecovered.contains(id);
  }

  /** Returns the note from a file with this stamp, plus any changes that were not recovered. */
  public Note replay(
      Note saved, NoteFormat format, FileStamp stamp, NoteFolder folder, BlobFolder blobs)
      throws IOException {
    if (!isUnrecovered(saved.id())) {
      return saved;
    }
    Note note = NoteParts.overlay(saved, parts(saved.id(), blobs));
    if (belongsOn(saved.id(), stamp)) {
      return note;
    }
    folder.saveBeside(note, format);
    forget(saved.id());
    return saved;
  }

  private boolean belongsOn(NoteId id, FileStamp file) throws IOException {
    return bases(id).stream().map(Base::stamp).anyMatch(file::equals);
  }

  private List<Base> bases(NoteId id) throws IOException {
    return database.query(
        Sql.of("SELECT modified, size, path FROM journal_base WHERE note = ?", id.value()),
        row ->
            new Base(
                new FileStamp(row.getLong(1), row.getLong(2)), new NotePath(row.getString(3))));
  }

  private static Optional<Note> readIfComplete(NoteFolder folder, NoteFile file) {
    try {
      return Optional.of(folder.read(file));
    } catch (ApiException unreadable) {
      if (HeapGuard.isShortage(unreadable)) {
        throw unreadable;
      }
      return Optional.empty();
    }
  }

  private Map<String, ObjectNode> parts(NoteId id, BlobFolder blobs) throws IOException {
    Map<String, ObjectNode> parts = new HashMap<>();
    database.query(
        Sql.of("SELECT part, json FROM journal WHERE note = ?", id.value()),
        row -> parts.put(row.getString(1), Json.parseFile(row.getBytes(2), "The journal")));
    parts.values().forEach(blobs::resolve);
    return parts;
  }
}
