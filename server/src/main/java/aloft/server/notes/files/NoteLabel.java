package aloft.server.notes.files;

import aloft.server.notes.blob.Outline;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.text.TextLabel;
import aloft.server.platform.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** The name and the id that a note's file gives itself. Either is empty if it gives none. */
public record NoteLabel(String name, String id) {
  private static final NoteLabel NONE = new NoteLabel("", "");

  static NoteLabel of(Path file) {
    if (!Files.isRegularFile(file) || FileStamp.of(file).size() > Outline.MAX_FILE_BYTES) {
      return NONE;
    }
    try (InputStream content = Files.newInputStream(file)) {
      return of(NoteFormat.of(file), content);
    } catch (IOException unreadable) {
      return NONE;
    }
  }

  /** Returns nothing if the Markdown file is not a note. A text note's name is only its file's. */
  static Optional<NoteLabel> ofText(Path file) {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try (InputStream content = Files.newInputStream(file)) {
      return ofText(content);
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  private static Optional<NoteLabel> ofText(InputStream content) throws IOException {
    return TextLabel.read(content).map(id -> new NoteLabel("", id));
  }

  public static NoteLabel of(NoteFormat format, InputStream content) throws IOException {
    return format == NoteFormat.TEXT ? ofText(content).orElse(NONE) : ofJson(content);
  }

  /** Passes over the paragraphs without keeping them, and stops once it has both. */
  private static NoteLabel ofJson(InputStream content) {
    String name = "";
    String id = "";
    try (JsonParser parser = Json.scanner(content)) {
      parser.nextToken();
      while ((name.isEmpty() || id.isEmpty()) && parser.nextToken() == JsonToken.PROPERTY_NAME) {
        String key = parser.currentName();
        boolean text = parser.nextToken() == JsonToken.VALUE_STRING;
        name = text && key.equals("name") ? parser.getString() : name;
        id = text && key.equals("id") ? parser.getString() : id;
        parser.skipChildren();
      }
    } catch (JacksonException damaged) {
      // It is listed all the same, and reading it says what is wrong.
    }
    return new NoteLabel(name, id);
  }
}
