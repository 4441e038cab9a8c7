package aloft.server.api.service;

import static java.util.stream.Collectors.joining;

import aloft.server.notes.format.Engine;
import aloft.server.notes.format.ImportedNote;
import aloft.server.notes.format.NoteImport;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds the notes of an uploaded file, each at a free path, and says what was not carried over. */
public record Importer(Services services, String user) {
  public record Added(NoteId id, NotePath path, List<String> warnings) {}

  /**
   * What an import did.
   *
   * @param skipped sentences about the files of an archive that gave no note
   */
  public record Report(List<Added> notes, List<String> skipped) {
    /** Returns all that it has to say, a line for each point. */
    public String message() {
      Stream<String> warnings =
          notes.stream()
              .flatMap(
                  note ->
                      note.warnings.stream()
                          .map(each -> notes.size() == 1 ? each : note.path + ": " + each));
      return Stream.concat(warnings, skipped.stream()).collect(joining("\n"));
    }
  }

  /** If it asks, a notebook whose engine is uncertain is refused so that the user can choose. */
  public Report importFile(
      String fileName, InputStream content, String folder, Optional<Engine> engine, boolean asks)
      throws IOException {
    DataImport.NoteReader notes = file -> importNotes(fileName, file, folder, engine, asks);
    // The other files in a folder of notebooks are not meant to become notes.
    return folder.isEmpty()
        ? new DataImport(services, user).importAny(fileName, content, notes)
        : notes.read(content);
  }

  private Report importNotes(
      String fileName, InputStream content, String folder, Optional<Engine> engine, boolean asks)
      throws IOException {
    return NoteImport.read(
        fileName,
        content,
        new NoteImport.Options(services.notebook().blobs(), "The file", engine, !asks),
        read -> {
          boolean oneOfMany = !folder.isEmpty() || read.notes().size() > 1;
          return new Report(
              read.notes().stream().map(note -> add(note, note.pathIn(folder), oneOfMany)).toList(),
              read.skipped());
        });
  }

  private Added add(ImportedNote note, NotePath wanted, boolean oneOfMany) {
    NoteId id =
        services
            .notebook()
            .atFreePath(wanted, free -> services.importNote(note.toNote(free), user));
    NotePath path = services.notebook().owner(id).summary().path();
    List<String> warnings = new ArrayList<>(note.warnings());
    if (oneOfMany && !wanted.equals(path)) {
      warnings.add(
          "The path %s was taken, so a %%run of that path still means the earlier note."
              .formatted(wanted));
    }
    return new Added(id, path, warnings);
  }
}
