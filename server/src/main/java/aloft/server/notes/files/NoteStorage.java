package aloft.server.notes.files;

import static aloft.server.platform.ApiException.Reason.NOTE_UNREADABLE;

import aloft.server.notes.blob.BlobFolder;
import aloft.server.notes.blob.Outline;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Note;
import aloft.server.platform.ApiException;
import aloft.server.platform.HeapGuard;
import aloft.server.platform.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/** Reads and writes the files of one note, in its format. */
public abstract sealed class NoteStorage permits ZplnStorage, TextStorage {
  final NoteFile file;

  NoteStorage(NoteFile file) {
    this.file = file;
  }

  /** Returns the JSON file that holds the note's outputs, which may not exist. */
  public abstract Path outputsFile();

  abstract Note parse(BlobFolder blobs) throws IOException;

  /** Writes what has to change to hidden files. */
  public abstract void stage(Note note, PendingSave save) throws IOException;

  /** The same for a new note, whose file is a version of another note's. */
  abstract void stageCopy(NoteStorage original, byte[] version, PendingSave save)
      throws IOException;

  /**
   * Keeps the outputs of a note whose file another program has replaced, if the format stores them
   * apart from that file.
   */
  public abstract void keepOutputs(Note note) throws IOException;

  /** Whether saving one note in place of the other would change the note's own file. */
  public abstract boolean differInFile(Note one, Note other);

  /** Returns what the replaced file holds now, with the note's runs if they can go on in it. */
  public abstract Optional<Note> carryOver(Note running);

  final Note read(BlobFolder blobs) {
    try {
      return parse(blobs);
    } catch (IOException | RuntimeException cause) {
      if (cause instanceof ApiException refusal && HeapGuard.isShortage(refusal)) {
        throw refusal;
      }
      throw NOTE_UNREADABLE.because(
          "Cannot open %s, so it is left as it is. %s"
              .formatted(
                  file.location(), cause instanceof ApiException ? cause.getMessage() : cause));
    }
  }

  final Note parseJson(Path json, BlobFolder blobs) throws IOException {
    long size = Files.size(json);
    if (size > Outline.MAX_FILE_BYTES) {
      throw NOTE_UNREADABLE.because("The file is larger than 2 GiB.");
    } else if (size == 0) {
      throw NOTE_UNREADABLE.because("The file is empty.");
    }
    Outline outline = FileStamp.of(json).outline(blobs);
    outline.deleteIfOlderThan(json);
    return NoteJson.read(file.id(), file.path(), outline.read("The note " + file.path()));
  }

  public final FileStamp write(Note note) throws IOException {
    try (PendingSave save = new PendingSave()) {
      stage(note, save);
      save.sync();
      save.commit();
      save.cleanUp();
      return save.stamp();
    }
  }

  /** For a new note, which replaces nothing. It outlives the process, and once synced the power. */
  public final void create(Note note) throws IOException {
    NoteSize.of(NoteJson.write(note)).check();
    try (PendingSave save = new PendingSave()) {
      stage(note, save);
      save.commitUnsynced();
      save.cleanUp();
    }
  }

  public final void sync() throws IOException {
    for (Path written : new HashSet<>(List.of(file.location(), outputsFile()))) {
      PrivateFiles.sync(written);
      PrivateFiles.sync(written.resolveSibling(""));
    }
  }
}
