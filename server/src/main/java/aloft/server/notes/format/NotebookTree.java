package aloft.server.notes.format;

import static aloft.server.notes.format.Ipynb.METADATA;

import aloft.server.platform.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds the Jupyter notebook that another format stands for, so that one reader serves all. */
final class NotebookTree {
  /** How a Markdown cell starts in Databricks. */
  static final Pattern MARKDOWN_MAGIC =
      Pattern.compile("(?i)\\s*+%md(?:-sandbox)?+(?!\\S)[ \\t]*+\\n?");

  final ObjectNode notebook = Json.object().put("nbformat", 4);
  final ObjectNode metadata = notebook.putObject(METADATA);
  private final ArrayNode cells = notebook.putArray("cells");

  static NotebookTree ofDatabricks(String language) {
    NotebookTree tree = new NotebookTree();
    tree.metadata.putObject(Platform.DATABRICKS_NOTEBOOK).put("language", language);
    tree.metadata.putObject("language_info").put("name", language);
    return tree;
  }

  ObjectNode addCell(String type, String source) {
    ObjectNode cell = cells.addObject().put("cell_type", type).put("source", source);
    cell.putObject(METADATA);
    return cell;
  }

  ObjectNode addDatabricksCell(String source, String title, boolean titleShown) {
    Matcher markdown = MARKDOWN_MAGIC.matcher(source);
    ObjectNode cell =
        markdown.lookingAt()
            ? addCell("markdown", source.substring(markdown.end()))
            : addCell("code", source);
    if (!title.isEmpty()) {
      Json.child(Json.child(cell, METADATA), Platform.DATABRICKS_CELL)
          .put("title", title)
          .put("showTitle", titleShown);
    }
    return cell;
  }
}
