package aloft.server.notes.format;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.notes.blob.BlobStore;
import aloft.server.notes.model.NotePath;
import aloft.server.platform.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** Reads a file of any kind that can be imported into notes. It needs no server. */
public final class NoteImport {
  /**
   * How to read a file.
   *
   * @param blobs where a large file's outputs are kept while it is read
   * @param subject what error messages call the file, such as "The file"
   * @param engine the user's answer for a notebook that does not say what runs it
   */
  public record Options(BlobStore blobs, String subject, Optional<Engine> engine) {}

  /**
   * What a file held.
   *
   * @param skipped sentences about the files of an archive that gave no note
   */
  public record Result(List<ImportedNote> notes, List<String> skipped) {
    static Result of(ImportedNote note) {
      return new Result(List.of(note), List.of());
    }

    /** Refuses an archive of several notes. */
    public ImportedNote only() {
      if (notes.size() != 1) {
        throw BAD_REQUEST.because(
            "This archive has %d notebooks. Import it into a server, or export one of them alone."
                .formatted(notes.size()));
      }
      return notes.get(0);
    }
  }

  private NoteImport() {}

  /**
   * Hands the file's notes to the action. Their large outputs last only until it returns. The
   * name's extension says what kind of file it is, and a file of no known kind is read as JSON.
   */
  public static <T> T read(
      String fileName, InputStream content, Options options, Function<Result, T> action)
      throws IOException {
    return switch (extension(fileName)) {
      default ->
          options
              .blobs()
              .withUpload(
                  content,
                  options.subject(),
                  tree -> action.apply(Result.of(fromJson(fileName, tree, options))));
    };
  }

  /** Reads the tree of a Zeppelin note or of a Jupyter notebook. */
  static ImportedNote fromJson(String fileName, ObjectNode tree, Options options) {
    String name = Json.text(tree, "name");
    NotePath path = NotePath.tidied(name.isBlank() ? stem(fileName) : name).outOfTrash();
    return new ImportedNote(path, Ipynb.isOne(tree) ? Ipynb.toNoteFile(tree) : tree, List.of());
  }

  static String extension(String fileName) {
    int dot = fileName.lastIndexOf('.');
    return dot < 0 ? "" : fileName.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  static String stem(String fileName) {
    return fileName.replaceFirst("(?i)\\.(ipynb|zpln|json|md|py|python|scala|sql|r|dbc)$", "");
  }
}
