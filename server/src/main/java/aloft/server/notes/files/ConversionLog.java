package aloft.server.notes.files;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.platform.store.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/**
 * The write-ahead log of a change of format, which writes one file and deletes another. A start
 * that finds both deletes the new one, since it holds nothing that the old one lacks.
 */
public final class ConversionLog {
  /** The files are relative to the notes folder. */
  private record Conversion(String path, String from, String to) {}

  private static final StoredRecords<Conversion> STORED =
      new StoredRecords<>("note-conversion.v1", Conversion.class);

  private final Database database;
  private final NoteFolder folder;

  public ConversionLog(Database database, NoteFolder folder) {
    this.database = database;
    this.folder = folder;
  }

  /** Stores the note in the new file, and deletes the old one. */
  public void convert(Note note, NoteFile from, NoteFile to) throws IOException {
    begin(from, to);
    try {
      if (folder.storage(from) instanceof TextStorage text) {
        text.keepSpelling();
      }
      folder.storage(to).write(note);
      folder.delete(from);
    } finally {
      settle(from, to);
    }
  }

  void begin(NoteFile from, NoteFile to) throws IOException {
    NoteLocations locations = folder.locations();
    Conversion conversion =
        new Conversion(
            from.path().value(),
            locations.relative(from.location()),
            locations.relative(to.location()));
    database.updateAndSync(List.of(STORED.put(from.id().value(), conversion)));
  }

  private void settle(NoteFile from, NoteFile to) throws IOException {
    boolean done = Files.notExists(from.location());
    if (!done) {
      folder.delete(to);
    }
    NoteFile kept = done ? to : from;
    folder.syncFoldersOf(List.of(from, to));
    if (kept.format() != NoteFormat.TEXT) {
      new TextStorage(kept, folder.sidecars()).deleteSidecars();
    }
    folder.locations().moved(List.of(kept), STORED.remove(from.id().value()));
  }

  /** Settles the conversions that an earlier process left. It has to come before any scan. */
  public void recover() throws IOException {
    for (Map.Entry<String, Conversion> entry : STORED.load(database).entrySet()) {
      NoteId id = new NoteId(entry.getKey());
      Conversion left = entry.getValue();
      NotePath path = new NotePath(left.path);
      settle(
          new NoteFile(id, path, folder.root().resolve(left.from)),
          new NoteFile(id, path, folder.root().resolve(left.to)));
    }
  }
}
