package aloft.server.notes.format;

import static aloft.server.notes.format.Ipynb.KEPT;
import static aloft.server.notes.format.Ipynb.METADATA;
import static aloft.server.notes.format.NoteJson.EXTENSION;

import aloft.server.notes.format.Kernel.CellStart;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.platform.Json;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A Jupyter cell as a paragraph's entry, and back. */
final class IpynbCells {
  private static final String TYPE = "cell_type";
  private static final String CODE = "code";
  private static final String MARKDOWN = "markdown";
  private static final String RAW = "raw";
  private static final String START = "start";
  private static final String COUNT = "execution_count";
  private static final String ATTACHMENTS = "attachments";
  private static final CellStart PROSE = new CellStart("%md\n", "");

  /** Of an entry: the keys that the cell itself gives, so what is done in Jupyter counts. */
  private static final Set<String> FROM_THE_CELL = Set.of("text", "results", OldResults.KEY, KEPT);

  private IpynbCells() {}

  static ObjectNode read(ObjectNode cell, Kernel kernel) {
    String type = Json.text(cell, TYPE);
    String source = source(cell);
    CellTranslation translation = CellTranslation.of(source, kernel);
    ObjectNode kept =
        Json.object().setAll(cell).without(List.of("id", "source", "outputs")).deepCopy();
    JsonNode ours = Json.child(kept, METADATA).remove(EXTENSION);
    ours = ours == null ? Json.object() : ours;
    CellStart start =
        startIn(ours)
            .filter(given -> source.startsWith(given.inJupyter()))
            // The cell's type may have been changed in Jupyter.
            .filter(given -> type.equals(CODE) != isProse(given) || isDatabricksProse(given))
            .orElseGet(
                () -> type.equals(CODE) ? translation.start() : startOfProse(source, kernel));
    putStart(kept, start);

    ObjectNode entry = Json.object();
    entry.put("id", cell.path("id").asString(ParagraphId.random().value()));
    ObjectNode config = entry.putObject("config");
    entry.putObject("settings").set("params", Json.object()).set("forms", Json.object());
    JsonNode hidden = kept.path(METADATA).path("jupyter");
    if (type.equals(MARKDOWN) || hidden.path("source_hidden").asBoolean(false)) {
      config.put("editorHide", true);
    }
    if (hidden.path("outputs_hidden").asBoolean(false)) {
      config.put("tableHide", true);
    }
    JsonNode databricks = kept.path(METADATA).path(Platform.DATABRICKS_CELL);
    if (!Json.text(databricks, "title").isEmpty()) {
      entry.put("title", Json.text(databricks, "title"));
      config.put("title", databricks.path("showTitle").asBoolean(true));
    }
    if (type.equals(CODE) && !translation.enabled()) {
      config.put("enabled", false);
    }
    String text = start.toNote(source);
    ArrayNode results = Json.MAPPER.createArrayNode();
    if (type.equals(CODE) && !(isDatabricksProse(start) && cell.path("outputs").isEmpty())) {
      cell.path("outputs").forEach(output -> results.add(IpynbOutputs.read(output)));
    } else if (!type.equals(RAW)) {
      text = replace(text, attachments(kept), true);
      results.add(IpynbOutputs.rendered(text.substring(start.inNote().length())));
    } else {
      config.put("enabled", false);
    }
    boolean failed = results.valueStream().anyMatch(IpynbOutputs::isFailure);
    boolean ran = !results.isEmpty() || cell.path(COUNT).isNumber();
    entry.put("text", text).put("status", failed ? "ERROR" : ran ? "FINISHED" : "READY");
    if (ran) {
      entry.putObject("results").put("code", failed ? "ERROR" : "SUCCESS").set("msg", results);
    }
    ours.properties().stream()
        .filter(field -> !FROM_THE_CELL.contains(field.getKey()) && !field.getKey().equals(START))
        .forEach(field -> entry.set(field.getKey(), field.getValue()));
    return entry.set(KEPT, kept);
  }

  static String source(JsonNode cell) {
    return Paragraph.withLineFeeds(Ipynb.text(cell.path("source")));
  }

  /** Gives an entry another text. An export still gives the cell's own until that is edited. */
  static void rewrite(JsonNode entry, JsonNode cell, String text) {
    if (entry instanceof ObjectNode changed && !Json.text(entry, "text").equals(text)) {
      putStart(Json.child(changed.put("text", text), KEPT), new CellStart(text, source(cell)));
    }
  }

  /** Databricks sometimes leaves its magic in a Markdown cell. */
  private static CellStart startOfProse(String source, Kernel kernel) {
    Matcher magic = NotebookTree.MARKDOWN_MAGIC.matcher(source);
    return kernel.platform() == Platform.DATABRICKS && magic.lookingAt()
        ? new CellStart(PROSE.inNote(), magic.group())
        : PROSE;
  }

  private static boolean isDatabricksProse(CellStart start) {
    return NotebookTree.MARKDOWN_MAGIC.matcher(start.inJupyter()).matches();
  }

  private static Optional<CellStart> startIn(JsonNode parent) {
    JsonNode start = parent.path(START);
    return start.isObject()
        ? Optional.of(new CellStart(Json.text(start, "inNote"), Json.text(start, "inJupyter")))
        : Optional.empty();
  }

  private static boolean isProse(CellStart start) {
    return start.inJupyter().isEmpty() && Kernel.isMarkdown(start.inNote());
  }

  private static void putStart(ObjectNode parent, CellStart start) {
    parent.putObject(START).put("inNote", start.inNote()).put("inJupyter", start.inJupyter());
  }

  /** Each attachment's address in Jupyter, with the one that holds the image itself. */
  private static Map<String, String> attachments(JsonNode cell) {
    Map<String, String> addresses = new HashMap<>();
    cell.path(ATTACHMENTS)
        .forEachEntry(
            (name, bundle) ->
                bundle.forEachEntry(
                    (type, content) ->
                        addresses.putIfAbsent(
                            "attachment:" + name.replace(" ", "%20"),
                            "data:%s;base64,%s"
                                .formatted(type, Ipynb.text(content).replaceAll("\\s", "")))));
    return addresses;
  }

  private static String replace(String text, Map<String, String> addresses, boolean inline) {
    // One name may be the start of another.
    Comparator<String> longestFirst = Comparator.comparing(String::length).reversed();
    String replaced = text;
    for (String name : addresses.keySet().stream().sorted(longestFirst).toList()) {
      String image = addresses.get(name);
      replaced = inline ? replaced.replace(name, image) : replaced.replace(image, name);
    }
    return replaced;
  }

  static ObjectNode write(ObjectNode entry, Kernel kernel, String defaultSetting) {
    String text = Paragraph.withLineFeeds(Json.text(entry, "text"));
    JsonNode kept = entry.path(KEPT);
    Optional<CellStart> known = startIn(kept).filter(start -> text.startsWith(start.inNote()));
    CellStart start = known.orElseGet(() -> kernel.startOfParagraph(text, defaultSetting));
    String type =
        known.isPresent() && List.of(CODE, MARKDOWN, RAW).contains(Json.text(kept, TYPE))
            ? Json.text(kept, TYPE)
            : Kernel.isMarkdown(text) ? MARKDOWN : CODE;
    ObjectNode cell = Json.object().put(TYPE, type);
    cell.set(
        METADATA, kept.get(METADATA) instanceof ObjectNode own ? own.deepCopy() : Json.object());
    putStart(Json.child(Json.child(cell, METADATA), EXTENSION), start);
    String source = start.toJupyter(text);
    if (type.equals(CODE)) {
      cell.set(COUNT, kept.path(COUNT).isIntegralNumber() ? kept.get(COUNT) : cell.nullNode());
      cell.set("outputs", IpynbOutputs.write(entry));
    } else if (kept.path(ATTACHMENTS).isObject()) {
      cell.set(ATTACHMENTS, kept.get(ATTACHMENTS));
      source = replace(source, attachments(kept), false);
    }
    return cell.set("source", Ipynb.lines(source));
  }

  /** Leaves in the cell's metadata just what reading the cell alone would not give back. */
  static void addWhatWouldBeLost(ObjectNode cell, ObjectNode entry, Kernel kernel) {
    ObjectNode metadata = Json.child(cell, METADATA);
    ObjectNode ours = (ObjectNode) metadata.remove(EXTENSION);
    ObjectNode again = read(cell, kernel);
    if (again.path(KEPT).path(START).equals(ours.path(START))) {
      ours.remove(START);
    }
    entry.forEachEntry(
        (key, value) -> {
          if (!FROM_THE_CELL.contains(key) && !value.equals(again.get(key))) {
            ours.set(key, value);
          }
        });
    if (!ours.isEmpty()) {
      metadata.set(EXTENSION, ours);
    }
  }
}
