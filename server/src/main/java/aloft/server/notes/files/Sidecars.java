package aloft.server.notes.files;

import aloft.server.notes.blob.BlobStore;
import aloft.server.notes.model.NoteId;
import aloft.server.platform.ApiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** The folder that has the outputs of text notes and of their revisions, in a folder for each. */
public record Sidecars(Path root) {
  Path folderOf(NoteId id) {
    return root.resolve(BlobStore.nameFor(id));
  }

  public Path revisionsOf(NoteId id) {
    return folderOf(id).resolve("revisions");
  }

  /**
   * Deletes all of a note's. Only deleting the note does, since its file may be on another branch.
   */
  public void delete(NoteId id) {
    if (Files.notExists(folderOf(id))) {
      return;
    }
    try (Stream<Path> tree = Files.walk(folderOf(id))) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException failure) {
      throw ApiException.cannotStore(failure);
    }
  }
}
