package aloft.server.testing;

import aloft.server.notes.blob.BlobStore;
import aloft.server.notes.files.Journal;
import aloft.server.notes.files.NoteFolder;
import aloft.server.notes.files.NoteLocations;
import aloft.server.notes.files.Sidecars;
import aloft.server.notes.model.NoteDefaults;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.ByteWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** For tests that use the notes' files without a server. */
public final class TestNotes {
  private TestNotes() {}

  public static byte[] bytes(ByteWriter content) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      content.writeTo(bytes);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return bytes.toByteArray();
  }

  /** It is a hidden folder, which is not searched for notes. */
  public static BlobStore blobs(Path notes) {
    return new BlobStore(notes.resolve(".blobs"));
  }

  public static NoteFolder folder(Path notes) {
    return new NoteFolder(
        notes,
        blobs(notes),
        sidecars(notes),
        NoteFormat.ZPLN,
        (from, to) -> {},
        NoteDefaults.NONE,
        new NoteLocations(notes));
  }

  private static Sidecars sidecars(Path notes) {
    return new Sidecars(notes.resolve(".sidecars"));
  }

  public static Notebook open(Path notes, Journal journal) throws IOException {
    return Notebook.open(
        notes,
        blobs(notes),
        sidecars(notes),
        NoteFormat.ZPLN,
        journal,
        (from, to) -> {},
        NoteDefaults.NONE);
  }
}
