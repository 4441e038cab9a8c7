package aloft.server.notes.format;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteDefaults;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.Paragraphs;
import aloft.server.platform.ByteWriter;
import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A note as a {@code .zpln} file. Zeppelin can open what this writes: whatever is Aloft's alone
 * stands under keys named {@code aloft}.
 */
public final class NoteJson {
  public static final String PARAGRAPHS = "paragraphs";
  static final String EXTENSION = "aloft";
  private static final int FORMAT_VERSION = 1;

  /** One value to a line, so that files compare well in git. */
  static final ObjectWriter FILE_WRITER =
      Json.MAPPER
          .writer()
          .with(
              new DefaultPrettyPrinter(
                      Separators.createDefaultInstance()
                          .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                          .withObjectEmptySeparator("")
                          .withArrayEmptySeparator(""))
                  .withArrayIndenter(new DefaultIndenter("  ", "\n")));

  private NoteJson() {}

  public static Note read(NoteId id, NotePath path, ObjectNode file) {
    int version = file.path(EXTENSION).path("formatVersion").asInt(FORMAT_VERSION);
    if (version > FORMAT_VERSION) {
      throw BAD_REQUEST.because(
          "A newer Aloft saved this note, in format %d. Upgrade to open it.".formatted(version));
    }
    if (!file.path(PARAGRAPHS).isArray()) {
      throw BAD_REQUEST.because("This is not a Zeppelin note: it has no list of \"paragraphs\".");
    }
    List<Paragraph> paragraphs = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    for (JsonNode entry : file.path(PARAGRAPHS)) {
      if (!(entry instanceof ObjectNode object)) {
        throw BAD_REQUEST.because("Paragraph " + (paragraphs.size() + 1) + " is not an object.");
      }
      // A made-up id is the same at every reading, since the journal may refer to it.
      String paragraphId = Json.text(entry, "id");
      while (paragraphId.isEmpty() || !ids.add(paragraphId)) {
        paragraphId += "paragraph_" + paragraphs.size();
      }
      ShellForms.keep(object, file);
      paragraphs.add(ParagraphJson.read(new ParagraphId(paragraphId), object));
    }
    ObjectNode stored = Json.object().setAll(file).putNull(PARAGRAPHS);
    return new Note(
        id,
        path,
        readInterpreters(file),
        Paragraphs.of(paragraphs),
        FormsJson.NOTE.read(file),
        BindingsJson.read(file),
        // A report gives each viewer their own results, as Zeppelin's personalized mode does.
        Json.text(file.path("config"), "looknfeel").equals("report")
            || Json.text(file.path("config"), "personalizedMode").equals("true"),
        stored);
  }

  /** A new note from a file that another has saved, which may be Jupyter's. */
  public static Note readCopy(NotePath path, ObjectNode given) {
    ObjectNode file =
        Ipynb.isOne(given)
            ? Ipynb.toNoteFile(given, Optional.empty(), new Warnings()).file()
            : given;
    FullResultJson.markGone(file);
    return read(NoteId.random(), path, file);
  }

  /** A new note that is what this one's file would be. */
  public static Note copy(Note note, NotePath path) {
    return readCopy(path, write(note).deepCopy());
  }

  public static boolean wasSavedByAloft(Note note) {
    return note.stored().has(EXTENSION);
  }

  /** A note whose file names no default setting gets the settings that are usual for it. */
  public static Note withDefaults(Note note, NoteDefaults defaults) {
    boolean unnamed =
        note.stored().has(PARAGRAPHS)
            && Json.text(note.stored(), "defaultInterpreterGroup").isBlank();
    return unnamed ? defaults.applyTo(note) : note;
  }

  private static Interpreters readInterpreters(JsonNode file) {
    String setting = Json.text(file, "defaultInterpreterGroup");
    Map<String, String> aliases = new TreeMap<>();
    file.path(EXTENSION)
        .path("aliases")
        .forEachEntry((name, meant) -> aliases.put(name, meant.asString("")));
    return new Interpreters(
        setting.isBlank() ? Interpreters.DEFAULT.defaultSetting() : setting, aliases);
  }

  public static ObjectNode write(Note note) {
    ObjectNode file = writeHeader(note);
    ArrayNode paragraphs = file.putArray(PARAGRAPHS);
    note.paragraphs().forEach(paragraph -> paragraphs.add(ParagraphJson.write(paragraph)));
    return file;
  }

  /** Everything but the paragraphs. */
  public static ObjectNode writeHeader(Note note) {
    ObjectNode file = Json.object().putNull(PARAGRAPHS).setAll(note.stored().deepCopy());
    file.put("name", note.path().name())
        .put("id", note.id().value())
        .put("defaultInterpreterGroup", note.interpreters().defaultSetting());
    if (file.path("path").isString()) {
      // Only some of Zeppelin's files have this key.
      file.put("path", note.path().value());
    }
    FormsJson.NOTE.write(note.forms(), file);
    BindingsJson.write(note, file);
    List.of("config", "info").forEach(key -> Json.child(file, key));
    ObjectNode extension = Json.child(file, EXTENSION).put("formatVersion", FORMAT_VERSION);
    new TreeMap<>(note.interpreters().aliases()).forEach(extension.putObject("aliases")::put);
    return file;
  }

  /** Returns the note's file. */
  public static ByteWriter toFile(Note note) {
    return toFile(write(note));
  }

  public static ByteWriter toFile(ObjectNode file) {
    return out -> Json.write(FILE_WRITER, file, out);
  }
}
