package aloft.server.notes.format;

import static java.util.stream.Collectors.joining;

import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.text.ParagraphAttributes;
import aloft.server.notes.text.Yaml;
import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a script whose cells start with {@code # %%}, as jupytext, VS Code and Spyder write it. */
final class PercentScriptReader {
  /** The key, under a cell's own metadata, of the attributes that a text note would give it. */
  static final String ATTRIBUTES = "attributes";

  private static final Pattern TYPE = Pattern.compile("\\[(markdown|md|raw)]");
  private static final Pattern KEY = Pattern.compile("(?:^|\\s)([\\w.-]++)=");
  private static final Pattern QUOTED =
      Pattern.compile("(?s)\\s*+[rR]?(\"\"\"|" + "'".repeat(3) + ")\\n?(.*?)\\n?\\1\\s*");

  private final ScriptLanguage language;
  private final Pattern marker;
  private final NotebookTree tree = new NotebookTree();
  private final List<String> lines;
  private final ScriptMagics magics;

  private PercentScriptReader(String text, ScriptLanguage language) {
    this.language = language;
    marker =
        Pattern.compile(
            "(?s)\\s*+" + language.comment + "\\s*+(?:%%++(\\s.*)?|In\\[[\\d ]*+]:?\\s*+)");
    List<String> all = text.lines().toList();
    int headerEnd = readHeader(all);
    lines = all.subList(headerEnd, all.size());
    magics = language.magics(headerEnd > 0);
  }

  /** Returns the script as a Jupyter notebook, or nothing if it has no cells. */
  static Optional<ObjectNode> read(String text, ScriptLanguage language) {
    return new PercentScriptReader(text, language).readCells();
  }

  /** Returns the number of lines up to the end of the header, or 0 if there is none. */
  private int readHeader(List<String> all) {
    tree.metadata.set("kernelspec", language.kernelSpec());
    String rule = language.comment + " ---";
    int start = all.indexOf(rule);
    int length = all.subList(start + 1, all.size()).indexOf(rule);
    // A line for the shell and one for the encoding may come before it.
    if (start < 0 || start > 2 || length < 0) {
      return 0;
    }
    List<String> yaml =
        all.subList(start + 1, start + 1 + length).stream()
            .map(language.magics(true)::uncomment)
            .toList();
    if (!yaml.contains("jupyter:")) {
      return 0;
    }
    if (Yaml.read(yaml).get("jupyter") instanceof ObjectNode metadata) {
      tree.metadata.setAll(metadata.without("jupytext"));
    }
    return start + length + 2;
  }

  private Optional<ObjectNode> readCells() {
    List<Integer> starts = new ArrayList<>();
    String quote = "";
    for (int index = 0; index < lines.size(); index++) {
      if (quote.isEmpty() && marker.matcher(lines.get(index)).matches()) {
        starts.add(index);
      }
      quote = magics.quoteAfter(lines.get(index), quote);
    }
    if (starts.isEmpty()) {
      return Optional.empty();
    }
    List<String> above =
        lines.subList(0, starts.get(0)).stream().dropWhile(String::isBlank).toList();
    if (!above.isEmpty()) {
      addCell("", above);
    }
    starts.add(lines.size());
    for (int cell = 0; cell < starts.size() - 1; cell++) {
      String options = marker.matcher(lines.get(starts.get(cell))).replaceFirst("$1");
      addCell(options.strip(), lines.subList(starts.get(cell) + 1, starts.get(cell + 1)));
    }
    return Optional.of(tree.notebook);
  }

  private void addCell(String options, List<String> content) {
    ObjectNode metadata = Json.object();
    Matcher type = TYPE.matcher(readMetadata(options, metadata));
    String kind = !type.find() ? "code" : type.group(1).equals("raw") ? "raw" : "markdown";
    String title = type.replaceFirst("").strip();
    if (metadata.path(NoteJson.EXTENSION).has(ATTRIBUTES)) {
      ObjectNode own = Json.child(metadata, NoteJson.EXTENSION);
      Paragraph paragraph =
          ParagraphAttributes.applyTo(
              ParagraphId.random(),
              kind.equals("code") ? "" : "%md\n",
              own.remove(ATTRIBUTES).asString(""));
      own.setAll(ParagraphJson.writeSource(paragraph).retain("title", "config", "settings"));
    }
    if (!title.isEmpty()) {
      ObjectNode own = Json.child(metadata, NoteJson.EXTENSION).put("title", title);
      Json.child(own, "config").put("title", true);
      if (!kind.equals("code")) {
        Json.child(own, "config").putIfAbsent("editorHide", own.booleanNode(true));
      }
    }
    List<String> body = withoutSeparator(content);
    String other = Json.text(metadata, "language");
    String source;
    if (!kind.equals("code")) {
      Matcher quoted = QUOTED.matcher(String.join("\n", body));
      source = quoted.matches() ? quoted.group(2) : uncommented(body);
    } else if (other.isEmpty()
        && metadata.has("active")
        && !Json.text(metadata, "active").matches("(.*,)?\\.?" + language.extension + "(,.*)?")) {
      source = uncommented(body);
    } else if (other.isEmpty() || other.equalsIgnoreCase(language.inJupyter)) {
      source = String.join("\n", magics.uncomment(body));
    } else {
      String magic = "%%" + other + " " + Json.text(metadata, "magic_args");
      source = magic.strip() + "\n" + uncommented(body);
    }
    tree.addCell(kind, source)
        .set(Ipynb.METADATA, metadata.without(List.of("language", "magic_args")));
  }

  private String uncommented(List<String> body) {
    return body.stream().map(magics::uncomment).collect(joining("\n"));
  }

  /** One blank line separates two cells, or two do, as Python's style asks after a function. */
  private static List<String> withoutSeparator(List<String> content) {
    int blank = 0;
    while (blank < content.size() && content.get(content.size() - 1 - blank).isBlank()) {
      blank++;
    }
    return content.subList(0, content.size() - (blank == 2 ? 2 : Math.min(blank, 1)));
  }

  /**
   * Reads the {@code key=JSON} pairs at the end of a marker line, and returns what is before them.
   */
  private static String readMetadata(String options, ObjectNode metadata) {
    List<MatchResult> keys = KEY.matcher(options).results().toList();
    int end = options.length();
    for (int index = keys.size() - 1; index >= 0; index--) {
      MatchResult key = keys.get(index);
      try {
        JsonNode value = Json.MAPPER.readTree(options.substring(key.end(), end));
        if (!value.isMissingNode()) {
          metadata.set(key.group(1), value);
          end = key.start();
        }
      } catch (JacksonException insideAString) {
        // What looked like a key is part of an earlier key's value, or of the title.
      }
    }
    return options.substring(0, end);
  }
}
