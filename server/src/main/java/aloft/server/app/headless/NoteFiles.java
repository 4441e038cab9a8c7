package aloft.server.app.headless;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.execution.launch.machine.Installation;
import aloft.server.notes.blob.Blob;
import aloft.server.notes.blob.BlobStore;
import aloft.server.notes.format.Engine;
import aloft.server.notes.format.ImportedNote;
import aloft.server.notes.format.Ipynb;
import aloft.server.notes.format.NoteImport;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.platform.ByteWriter;
import aloft.server.platform.Json;
import aloft.server.results.table.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The file that is run, which is only ever read, and the one that is written. */
public record NoteFiles(Path input, Optional<Path> output, Optional<Engine> engine) {
  private static final List<String> FORMATS = List.of("zpln", "json", "ipynb", "html", "htm");

  /**
   * Returns the note without the outputs of whatever is to be run, so that no old one passes for
   * new. The listener hears what could not be carried over from the file.
   */
  public Note read(Consumer<String> warnings) {
    return withNote(
        imported -> {
          imported.warnings().forEach(warnings);
          return toRun(imported);
        });
  }

  /** Hands the file's note to the action. Its large outputs last only until that returns. */
  <T> T withNote(Function<ImportedNote, T> action) {
    if (Files.isDirectory(input) || !Files.isReadable(input)) {
      throw BAD_REQUEST.because("There is no note file to read at " + input + ".");
    }
    try (InputStream file = Files.newInputStream(input)) {
      Path scratch = Files.createTempDirectory("aloft-note");
      try {
        return NoteImport.read(
            String.valueOf(input.getFileName()),
            file,
            new NoteImport.Options(new BlobStore(scratch), input.toString(), engine),
            read -> action.apply(read.only()));
      } finally {
        Files.delete(scratch);
      }
    } catch (IOException unreadable) {
      throw BAD_REQUEST.because("Cannot read " + input + ": " + unreadable.getMessage());
    }
  }

  private static Note toRun(ImportedNote imported) {
    ObjectNode file = imported.file();
    for (JsonNode entry : file.path(NoteJson.PARAGRAPHS)) {
      if (!entry.path("config").path("enabled").asBoolean(true)) {
        // These outputs are kept, and the file's blobs are about to be deleted.
        ((ObjectNode) entry).setAll((ObjectNode) Blob.inline(entry, "A paragraph's output"));
      }
    }
    Note note = withOwnId(imported);
    return note.withParagraphs(
        note.paragraphs().stream()
            .map(each -> each.display().enabled() ? each.unrun() : each)
            .toList());
  }

  /** The note keeps the id in its file, since its code may name it. */
  static Note withOwnId(ImportedNote imported) {
    Note note = imported.toNote(imported.path());
    String id = Json.text(imported.file(), "id");
    return id.matches("[A-Za-z0-9-]{1,40}") ? note.at(new NoteId(id), note.path()) : note;
  }

  /** Refuses before the run what would otherwise lose its result. */
  public void checkOutput() {
    Path file = output.orElse(null);
    if (file == null) {
      return;
    } else if (!FORMATS.contains(format(file)) || Files.isDirectory(file)) {
      throw BAD_REQUEST.because("--output has to name a .zpln, .ipynb or .html file.");
    }
    checkWritable(file, input);
  }

  static void checkWritable(Path file, Path input) {
    try {
      if (Files.exists(file) && Files.isSameFile(file, input)) {
        throw BAD_REQUEST.because(
            "The file to write is the note that is read. Choose another file.");
      }
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
      Files.delete(Files.createFile(staged(file)));
    } catch (IOException failure) {
      throw BAD_REQUEST.because("Cannot write " + file + ": " + failure);
    }
  }

  static String format(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return name.substring(name.lastIndexOf('.') + 1);
  }

  private static Path staged(Path file) {
    return file.resolveSibling("." + UUID.randomUUID() + ".tmp");
  }

  /** The file appears whole or not at all. */
  public void write(Note executed, Tables tables, Installation installation) throws IOException {
    Path file = output.orElse(null);
    if (file == null) {
      return;
    }
    ByteWriter content =
        switch (format(file)) {
          case "html", "htm" ->
              out -> out.write(HtmlPage.of(tables.withCharts(executed), installation));
          case "ipynb" -> Ipynb.toFile(tables.withCharts(executed));
          // Read as a copy, so a truncated table says that its other rows need a new run.
          default ->
              NoteJson.toFile(
                  NoteJson.copy(executed, executed.path()).at(executed.id(), executed.path()));
        };
    replace(file, content);
  }

  static void replace(Path file, ByteWriter content) throws IOException {
    Path staged = staged(file);
    try {
      try (OutputStream out = Files.newOutputStream(staged)) {
        content.writeTo(out);
      }
      Files.move(staged, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(staged);
    }
  }
}
