package aloft.server.notes.format;

import static java.util.stream.Collectors.joining;

import aloft.server.platform.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the source files in which Databricks and Fabric save a notebook. Comments part the cells,
 * and a cell in another language has {@code MAGIC} in a comment before each of its lines.
 */
final class SourceNotebook {
  /** By a file's extension. */
  static final Map<String, String> LANGUAGES =
      Map.of("py", "python", "python", "python", "scala", "scala", "sql", "sql", "r", "r");

  private static final String COMMENT = "(?:#|//|--)\\h?";
  private static final Pattern DATABRICKS =
      Pattern.compile("\\s*+" + COMMENT + "Databricks\\hnotebook\\hsource.*+");
  private static final Pattern COMMAND =
      Pattern.compile("(?md)^" + COMMENT + "COMMAND\\h-{5,}+\\h*+$");
  private static final Pattern TITLE = Pattern.compile("(?d)" + COMMENT + "DBTITLE\\h(\\d),(.*+)");
  private static final Pattern MAGIC = Pattern.compile("^" + COMMENT + "MAGIC(?:\\h|$)");

  private static final Pattern FABRIC =
      Pattern.compile("\\s*+" + COMMENT + "(?:Fabric|Synapse Analytics) notebook source");
  private static final Pattern SECTION =
      Pattern.compile(
          "(?md)^" + COMMENT + "(CELL|PARAMETERS CELL|MARKDOWN|METADATA) \\*{5,}+[ \\t]*+$");

  private SourceNotebook() {}

  /** Returns the text as a Jupyter notebook, or nothing if it is neither product's. */
  static Optional<ObjectNode> read(String text, String language) {
    Matcher header = DATABRICKS.matcher(text);
    if (header.lookingAt()) {
      return Optional.of(ofDatabricks(text.substring(header.end()), language));
    } else if (FABRIC.matcher(text).lookingAt()) {
      return Optional.of(ofFabric(text, language));
    }
    return COMMAND.matcher(text).find()
        ? Optional.of(ofDatabricks(text, language))
        : Optional.empty();
  }

  private static ObjectNode ofDatabricks(String text, String language) {
    NotebookTree tree = NotebookTree.ofDatabricks(language);
    for (String section : COMMAND.split(text, -1)) {
      String cell = trimmed(section);
      Matcher title = TITLE.matcher(cell);
      if (title.lookingAt()) {
        tree.addDatabricksCell(
            code(cell.substring(title.end())), title.group(2).strip(), !title.group(1).equals("0"));
      } else if (!cell.isEmpty()) {
        tree.addDatabricksCell(code(cell), "", false);
      }
    }
    return tree.notebook;
  }

  private static ObjectNode ofFabric(String text, String language) {
    NotebookTree tree = new NotebookTree();
    boolean withoutSpark = text.contains("\"jupyter_python\"");
    boolean warehouse = text.contains("\"sqldatawarehouse\"");
    tree.metadata
        .putObject("kernel_info")
        .put("name", withoutSpark || warehouse ? "jupyter" : "synapse_pyspark");
    tree.metadata.putObject("language_info").put("name", language);
    List<String> kinds = SECTION.matcher(text).results().map(found -> found.group(1)).toList();
    String[] sections = SECTION.split(text, -1);
    for (int index = 0; index < kinds.size(); index++) {
      String section = sections[index + 1];
      switch (kinds.get(index)) {
        case "CELL" -> tree.addCell("code", code(section));
        case "MARKDOWN" ->
            tree.addCell("markdown", trimmed(section).replaceAll("(?md)^" + COMMENT, ""));
        case "PARAMETERS CELL" ->
            Json.child(tree.addCell("code", code(section)), Ipynb.METADATA)
                .putArray("tags")
                .add("parameters");
        default -> {}
      }
    }
    return tree.notebook;
  }

  private static String code(String section) {
    String cell = trimmed(section);
    return MAGIC.matcher(cell.lines().findFirst().orElse("")).find()
        ? trimmed(
            cell.lines().map(line -> MAGIC.matcher(line).replaceFirst("")).collect(joining("\n")))
        : cell;
  }

  /** Drops the blank lines at both ends, and keeps the first line's indentation. */
  private static String trimmed(String section) {
    return section.stripTrailing().lines().dropWhile(String::isBlank).collect(joining("\n"));
  }
}
