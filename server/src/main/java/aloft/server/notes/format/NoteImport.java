package aloft.server.notes.format;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.ENGINE_REQUIRED;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import aloft.server.notes.blob.BlobStore;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.text.TextDocument;
import aloft.server.notes.text.TextReader;
import aloft.server.platform.ApiException;
import aloft.server.platform.HeapGuard;
import aloft.server.platform.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Reads a file of any kind that can be imported into notes. It needs no server. */
public final class NoteImport {
  /**
   * How to read a file.
   *
   * @param blobs where a large file's outputs are kept while it is read
   * @param subject what error messages call the file, such as "The file"
   * @param engine the user's answer for a notebook that does not say what runs it
   * @param guesses whether, without an answer, such a notebook's SQL becomes {@code %jdbc} with a
   *     warning. Otherwise the notebook is refused.
   */
  public record Options(BlobStore blobs, String subject, Optional<Engine> engine, boolean guesses) {
    public Options(BlobStore blobs, String subject, Optional<Engine> engine) {
      this(blobs, subject, engine, false);
    }
  }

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

  private static final int MAX_SOURCE_BYTES = DatabricksArchive.MAX_BYTES;

  private NoteImport() {}

  /**
   * Hands the file's notes to the action. Their large outputs last only until it returns. The
   * name's extension says what kind of file it is, and a file of no known kind is read as JSON.
   */
  public static <T> T read(
      String fileName, InputStream content, Options options, Function<Result, T> action)
      throws IOException {
    return switch (extension(fileName)) {
      case "dbc" -> readArchive(content, options, action);
      case "md", "markdown", "py", "python", "scala", "sql", "r" -> {
        byte[] bytes = content.readNBytes(MAX_SOURCE_BYTES + 1);
        if (bytes.length > MAX_SOURCE_BYTES) {
          throw HeapGuard.tooLarge(options.subject());
        }
        yield HeapGuard.withRoomFor(
            bytes.length,
            options.subject(),
            () -> action.apply(Result.of(fromBytes(fileName, bytes, options))));
      }
      default ->
          options
              .blobs()
              .withUpload(
                  content,
                  options.subject(),
                  tree -> action.apply(Result.of(fromJson(fileName, tree, options))));
    };
  }

  /** A notebook that cannot be read does not keep the others out. */
  private static <T> T readArchive(InputStream content, Options options, Function<Result, T> action)
      throws IOException {
    List<DatabricksArchive.Entry> entries = DatabricksArchive.unpack(content, options.subject());
    return HeapGuard.withRoomFor(
        entries.stream().mapToLong(entry -> entry.content.length).sum(),
        options.subject(),
        () -> action.apply(readEntries(entries, options)));
  }

  private static Result readEntries(List<DatabricksArchive.Entry> entries, Options options) {
    List<ImportedNote> notes = new ArrayList<>();
    List<String> skipped = new ArrayList<>();
    for (DatabricksArchive.Entry entry : entries) {
      Options own = new Options(options.blobs(), entry.name, options.engine(), options.guesses());
      try {
        notes.add(fromBytes(entry.name, entry.content, own));
      } catch (ApiException refused) {
        if (refused.reason() == ENGINE_REQUIRED) {
          throw refused;
        }
        String cause = refused.getMessage();
        skipped.add(cause.startsWith(entry.name) ? cause : entry.name + ": " + cause);
      }
    }
    if (notes.isEmpty()) {
      throw BAD_REQUEST.because(
          (options.subject() + " holds no notebook. " + skipped.stream().findFirst().orElse(""))
              .strip());
    }
    return new Result(notes, skipped);
  }

  /** In an archive, and once it is unpacked, a file named for its language holds JSON. */
  private static ImportedNote fromBytes(String fileName, byte[] bytes, Options options) {
    if (extension(fileName).matches("md|markdown")) {
      return fromMarkdown(fileName, text(bytes, options.subject()));
    }
    String language = SourceNotebook.LANGUAGES.get(extension(fileName));
    if (language == null && !extension(fileName).equals("ipynb")) {
      throw BAD_REQUEST.because(options.subject() + " is not a notebook.");
    }
    String text = text(bytes, options.subject());
    if (language == null || text.stripLeading().startsWith("{")) {
      return fromJson(fileName, Json.parseFile(bytes, options.subject()), options);
    }
    ObjectNode notebook =
        SourceNotebook.read(text, language)
            .or(
                () ->
                    ScriptLanguage.ofExtension(extension(fileName))
                        .flatMap(script -> PercentScriptReader.read(text, script)))
            .orElseThrow(
                () ->
                    BAD_REQUEST.because(
                        options.subject()
                            + " is a plain script, and not a notebook. A Databricks source file"
                            + " starts with the comment \"Databricks notebook source\", and a cell of a percent script with the comment \"%%\"."));
    // Fabric gives each notebook a folder, and the same name to every file.
    String name = fileName.replaceFirst("(?i)\\.Notebook/notebook-content(?=\\.\\w+$)", "");
    return fromJson(name, notebook, options);
  }

  private static ImportedNote fromMarkdown(String fileName, String text) {
    TextDocument document = new TextDocument(text);
    String name =
        stem(fileName).replaceFirst("(?<=.)" + Pattern.quote("_" + document.id()) + "$", "");
    NotePath path = NotePath.tidied(name).outOfTrash();
    Note note = TextReader.read(document, new NoteId(document.id()), path);
    String foreign = document.foreign().stream().limit(20).collect(joining(", "));
    return new ImportedNote(
        path,
        NoteJson.write(note),
        foreign.isEmpty()
            ? List.of()
            : List.of(
                "These keys and attributes are not Aloft's, and are left out: " + foreign + "."));
  }

  /** Returns the text with no byte order mark, and with line feeds at its lines' ends. */
  static String text(byte[] bytes, String subject) {
    boolean utf16 = bytes.length > 1 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
    try {
      String text = (utf16 ? UTF_16 : UTF_8).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return Paragraph.withLineFeeds(text.startsWith("\uFEFF") ? text.substring(1) : text);
    } catch (CharacterCodingException malformed) {
      throw BAD_REQUEST.because(subject + " is not text in UTF-8. Save it in that encoding.");
    }
  }

  /** Reads the tree of a note of Zeppelin's, or of a notebook of Jupyter, Synapse or Databricks. */
  public static ImportedNote fromJson(String fileName, ObjectNode given, Options options) {
    Warnings warnings = new Warnings();
    ObjectNode tree =
        DatabricksJson.isOne(given)
            ? DatabricksJson.toNotebook(given, warnings)
            : Ipynb.unwrapped(given);
    String name =
        Stream.of(
                Json.text(tree, "name"),
                stem(fileName),
                Json.text(
                    tree.path(Ipynb.METADATA).path(Platform.DATABRICKS_NOTEBOOK), "notebookName"))
            .filter(each -> !each.isBlank())
            .findFirst()
            .orElse("");
    NotePath path = NotePath.tidied(name).outOfTrash();
    if (!Ipynb.isOne(tree)) {
      return new ImportedNote(path, tree, List.of());
    }
    Ipynb.Converted converted = Ipynb.toNoteFile(tree, options.engine(), warnings);
    if (converted.guessedSql() && !options.guesses()) {
      throw ENGINE_REQUIRED.because(
          options.subject()
              + " does not say which engine its SQL is for, and the dialects give different"
              + " results. Name the engine, spark or jdbc, with --engine on the command line or"
              + " engine= in the API.");
    } else if (converted.guessedSql()) {
      warnings.add(
          "The notebook does not say which engine its SQL is for. It became %jdbc, which is DuckDB"
              + " by default, and that dialect gives other results than Spark SQL. If it is Spark"
              + " SQL, import it again by POST /api/v1/notes with engine=spark.");
    }
    return new ImportedNote(path, converted.file(), warnings.list());
  }

  static String extension(String fileName) {
    int dot = fileName.lastIndexOf('.');
    return dot < 0 ? "" : fileName.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  static String stem(String fileName) {
    return fileName.replaceFirst(
        "(?i)\\.(ipynb|zpln|json|md|markdown|py|python|scala|sql|r|dbc)$", "");
  }
}
