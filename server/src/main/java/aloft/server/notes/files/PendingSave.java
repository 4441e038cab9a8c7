package aloft.server.notes.files;

import aloft.server.platform.ByteWriter;
import aloft.server.platform.PrivateFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A save whose files are written, but are not in place yet. Closing it discards what is left. */
public final class PendingSave implements Closeable {
  private final List<NextContent> files = new ArrayList<>();
  private final List<Path> outdated = new ArrayList<>();
  private FileStamp stamp = FileStamp.MISSING;

  /** Files are put in place in the order in which they are added. */
  void add(Path staged, Path target, ByteWriter content) throws IOException {
    files.add(NextContent.write(staged, target, content));
  }

  void addNoteFile(NoteFile file, ByteWriter content) throws IOException {
    add(file.staged(), file.location(), content);
    stamp = FileStamp.of(file.staged());
  }

  void keepNoteFile(FileStamp present) {
    stamp = present;
  }

  void deleteAfterwards(Path file) {
    outdated.add(file);
  }

  /** Returns the stamp that the note's file has after the save. */
  public FileStamp stamp() {
    return stamp;
  }

  /** Waits until the disk has the new content. */
  public void sync() throws IOException {
    for (NextContent file : files) {
      file.sync();
    }
  }

  /** Puts the files in place, and waits until the disk has their names. */
  public void commit() throws IOException {
    for (NextContent file : files) {
      file.moveIntoPlace();
      PrivateFiles.sync(file.target().resolveSibling(""));
    }
  }

  /** The same without waiting, for a new note, which replaces nothing. */
  void commitUnsynced() throws IOException {
    for (NextContent file : files) {
      file.moveIntoPlace();
    }
  }

  /** Deletes the files that only the earlier save needed. */
  public void cleanUp() throws IOException {
    for (Path file : outdated) {
      Files.deleteIfExists(file);
    }
  }

  public void discard() throws IOException {
    for (NextContent file : files) {
      file.discard();
    }
  }

  @Override
  public void close() throws IOException {
    discard();
  }
}
