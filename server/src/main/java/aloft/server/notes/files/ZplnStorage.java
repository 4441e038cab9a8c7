package aloft.server.notes.files;

import aloft.server.notes.blob.BlobFolder;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Note;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Stores a note in one JSON file, with its outputs. */
final class ZplnStorage extends NoteStorage {
  ZplnStorage(NoteFile file) {
    super(file);
  }

  @Override
  public Path outputsFile() {
    return file.location();
  }

  @Override
  Note parse(BlobFolder blobs) throws IOException {
    return parseJson(file.location(), blobs);
  }

  @Override
  public void stage(Note note, PendingSave save) throws IOException {
    // An old file's name is its whole path, and a note that moves leaves such a file.
    String name =
        FileNames.isOld(file.location())
            ? NoteLabel.of(file.location()).name()
            : file.path().name();
    save.addNoteFile(file, NoteJson.toFile(NoteJson.write(note).put("name", name)));
  }

  @Override
  void stageCopy(NoteStorage original, byte[] version, PendingSave save) throws IOException {
    save.addNoteFile(file, out -> out.write(version));
  }

  @Override
  public void keepOutputs(Note note) {
    // The file that has replaced this one has outputs of its own.
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean differInFile(Note one, Note other) {
    return one != other;
  }

  @Override
  public Optional<Note> carryOver(Note running) {
    return Optional.empty();
  }
}
