package aloft.server.notes.format;

import static aloft.server.notes.format.Ipynb.METADATA;

import aloft.api.Table;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Gives a notebook from a {@code .dbc} archive the shape that Databricks exports for Jupyter. */
final class DatabricksJson {
  private static final String COMMANDS = "commands";
  private static final String DATA = "data";
  private static final Pattern IMAGE = Pattern.compile("data:(image/(?:png|jpeg|gif));base64,");

  private DatabricksJson() {}

  static boolean isOne(JsonNode file) {
    return Json.text(file, "version").startsWith("NotebookV") && file.path(COMMANDS).isArray();
  }

  /** Adds to the warnings what a notebook for Jupyter has no place for. */
  static ObjectNode toNotebook(JsonNode file, Warnings warnings) {
    NotebookTree tree = NotebookTree.ofDatabricks(file.path("language").asString("python"));
    ObjectNode own = Json.child(tree.metadata, Platform.DATABRICKS_NOTEBOOK);
    own.put("notebookName", Json.text(file, "name"));
    own.set("widgets", file.get("inputWidgets")).set("dashboards", file.get("dashboards"));
    List<JsonNode> commands =
        file.path(COMMANDS)
            .valueStream()
            .filter(command -> command.path("subtype").asString("command").equals("command"))
            .sorted(Comparator.comparingDouble(command -> command.path("position").asDouble(0)))
            .toList();
    for (int index = 0; index < commands.size(); index++) {
      JsonNode command = commands.get(index);
      ObjectNode cell =
          tree.addDatabricksCell(
              Paragraph.withLineFeeds(Json.text(command, "command")),
              Json.text(command, "commandTitle"),
              command.path("showCommandTitle").asBoolean(false));
      Json.child(Json.child(cell, METADATA), "jupyter")
          .put("source_hidden", command.path("hideCommandCode").asBoolean(false))
          .put("outputs_hidden", command.path("hideCommandResult").asBoolean(false));
      ArrayNode outputs = cell.putArray("outputs");
      if (!addResult(command.path("results"), outputs)) {
        warnings.add(index, "A saved result was left out. Run the paragraph to get it again.");
      }
      addError(command, outputs);
      if (!command.path("displayType").asString("table").matches("table|html.*|image|raw")
          || !command.path("subcommandOptions").isEmpty()) {
        warnings.add(index, "The chart was not carried over. Choose one above the table.");
      }
      if (!command.path("commentThread").isEmpty()) {
        warnings.add(index, "The comments were left out.");
      }
    }
    if (commands.size() < file.path(COMMANDS).size()) {
      warnings.add("Its visualizations were left out. Choose a chart above each table.");
    }
    return tree.notebook;
  }

  /** Returns whether all of the result could be read. */
  private static boolean addResult(JsonNode result, ArrayNode outputs) {
    JsonNode data = result.path(DATA);
    switch (Json.text(result, "type")) {
      case "" -> {}
      case "listResults" -> {
        return data.valueStream().filter(part -> !addResult(part, outputs)).toList().isEmpty();
      }
      case "table" -> {
        if (!result.path("schema").isEmpty()) {
          bundle(outputs).set(IpynbOutputs.OURS, OutputJson.writeOne(table(result)));
        }
      }
      case "raw", "ansi" ->
          outputs
              .addObject()
              .put("output_type", "stream")
              .put("name", "stdout")
              .put("text", data.asString(""));
      case "html", "htmlSandbox" -> {
        if (!data.asString("").equals("<div class=\"ansiout\"></div>")) {
          bundle(outputs).put(Bundles.HTML, data.asString(""));
        }
      }
      case "mimeBundle" -> {
        if (data instanceof ObjectNode forms) {
          bundle(outputs).setAll(forms);
        }
      }
      case "image" -> {
        // An image may also be the address of a file that stayed in the workspace.
        Matcher image = IMAGE.matcher(data.asString(""));
        if (!image.lookingAt()) {
          return false;
        }
        bundle(outputs).put(image.group(1), data.asString("").substring(image.end()));
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private static void addError(JsonNode command, ArrayNode outputs) {
    String summary = Json.text(command, "errorSummary");
    if (Json.text(command, "state").equals("error") && !summary.isEmpty()) {
      outputs
          .addObject()
          .put("output_type", "error")
          .put("ename", "")
          .put("evalue", summary.replaceAll("</?(?:span|div)\\b[^<>]*+>", ""))
          .putArray("traceback");
    }
  }

  private static ObjectNode bundle(ArrayNode outputs) {
    ObjectNode output = outputs.addObject().put("output_type", "display_data");
    output.putObject(METADATA);
    return output.putObject(DATA);
  }

  private static Output table(JsonNode result) {
    List<Table.Column> columns = new ArrayList<>();
    for (JsonNode field : result.path("schema")) {
      // The type is itself JSON, so a simple one is in quotes.
      String type = Json.text(field, "type").replaceAll("^\"|\"$", "");
      boolean numeric = type.matches("byte|short|integer|int|long|bigint|float|double|decimal.*");
      columns.add(
          new Table.Column(
              Json.text(field, "name"),
              numeric ? Table.Kind.NUMBER : Table.Kind.TEXT,
              type.startsWith("{") ? "string" : type));
    }
    List<List<String>> rows = new ArrayList<>();
    for (JsonNode row : result.path(DATA)) {
      rows.add(
          IntStream.range(0, columns.size())
              .mapToObj(at -> row.hasNonNull(at) ? FormsJson.text(row.get(at)) : null)
              .toList());
    }
    return new Output.Rows(new Table(columns, rows, result.path("overflow").asBoolean(false)));
  }
}
