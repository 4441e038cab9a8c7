package aloft.server.notes.format;

import static aloft.server.notes.format.Bundles.GIF;
import static aloft.server.notes.format.Bundles.HTML;
import static aloft.server.notes.format.Bundles.JPEG;
import static aloft.server.notes.format.Bundles.JSON;
import static aloft.server.notes.format.Bundles.LATEX;
import static aloft.server.notes.format.Bundles.MARKDOWN;
import static aloft.server.notes.format.Bundles.PNG;
import static aloft.server.notes.format.Bundles.SVG;
import static aloft.server.notes.format.Ipynb.KEPT;
import static aloft.server.notes.format.Ipynb.METADATA;
import static java.util.stream.Collectors.joining;

import aloft.api.Bundle;
import aloft.api.Table;
import aloft.server.notes.markdown.Markdown;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.View;
import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.jetty.util.StringUtil;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A cell's outputs as a paragraph's results, and back. */
final class IpynbOutputs {
  private static final String TYPE = "output_type";
  private static final String DATA = "data";
  private static final String PLAIN = Bundle.PLAIN_TEXT;
  private static final String TABLE = "application/vnd.dataresource+json";

  /** A result as a note file has it, beside the forms of it that Jupyter can show. */
  static final String OURS = "application/vnd.aloft.result+json";

  /** Of what a result keeps of its output: which form it shows, and so need not keep twice. */
  private static final String SHOWN = "shown";

  /** An image comes before HTML, which often needs the scripts of Jupyter's page. */
  private static final List<String> PREFERRED =
      List.of(TABLE, PNG, JPEG, SVG, GIF, HTML, MARKDOWN, LATEX, JSON, PLAIN);

  private static final Map<String, String> AS_THEY_ARE =
      Map.of(PNG, "IMG", JPEG, "IMG", SVG, "SVG", HTML, "HTML", PLAIN, "TEXT");

  /** The name of an error that had none. */
  private static final String UNNAMED = "Failure";

  private IpynbOutputs() {}

  static ObjectNode read(JsonNode output) {
    ObjectNode kept = output instanceof ObjectNode object ? object.deepCopy() : Json.object();
    if (kept.path(DATA).get(OURS) instanceof ObjectNode result) {
      return result;
    }
    ObjectNode result =
        switch (Json.text(output, TYPE)) {
          case "stream" -> OutputJson.result("TEXT", Ipynb.text(output.path("text")));
          case "error" -> OutputJson.writeOne(readError(output));
          default -> readBundle(kept);
        };
    return result.set(KEPT, kept.without("text"));
  }

  static ObjectNode rendered(String markdown) {
    return OutputJson.writeOne(new Output.Markdown(Markdown.toSafeHtml(markdown)));
  }

  static boolean isFailure(JsonNode result) {
    return result.path(NoteJson.EXTENSION).has("failure");
  }

  private static Output.Failure readError(JsonNode error) {
    String name = Json.text(error, "ename");
    String value = Json.text(error, "evalue");
    List<String> trace = Json.texts(error, "traceback");
    return name.equals(UNNAMED) || name.isEmpty()
        ? new Output.Failure(
            value, trace.stream().dropWhile(value::equals).collect(joining("\n")), null)
        : new Output.Failure(
            value.isEmpty() ? name : name + ": " + value, String.join("\n", trace), null);
  }

  private static ObjectNode readBundle(ObjectNode output) {
    ObjectNode bundle = Json.child(output, DATA);
    String type =
        Stream.concat(PREFERRED.stream().filter(bundle::has), bundle.propertyNames().stream())
            .findFirst()
            .orElse(PLAIN);
    JsonNode content = bundle.path(type);
    String text = type.endsWith("json") ? content.toPrettyString() : Ipynb.text(content);
    if (AS_THEY_ARE.containsKey(type)) {
      bundle.remove(type);
      output.put(SHOWN, type);
      return OutputJson.result(AS_THEY_ARE.get(type), text);
    }
    return switch (type) {
      case TABLE -> OutputJson.writeOne(new Output.Rows(readTable(content, bundle)));
      case GIF, MARKDOWN, LATEX -> OutputJson.writeOne(Bundles.convert(type, text));
      case JSON -> OutputJson.result("TEXT", text);
      default -> OutputJson.result(type, text);
    };
  }

  /** Only pandas's text says that it has left rows out. */
  private static Table readTable(JsonNode resource, JsonNode bundle) {
    List<Table.Column> columns = new ArrayList<>();
    for (JsonNode field : resource.path("schema").path("fields")) {
      String type = field.path("type").asString("string");
      Table.Kind kind = type.matches("integer|number") ? Table.Kind.NUMBER : Table.Kind.TEXT;
      columns.add(new Table.Column(Json.text(field, "name"), kind, type));
    }
    List<List<String>> rows = new ArrayList<>();
    for (JsonNode row : resource.path(DATA)) {
      rows.add(
          columns.stream()
              .map(
                  column ->
                      row.hasNonNull(column.name()) ? FormsJson.text(row.get(column.name())) : null)
              .toList());
    }
    String totalRows =
        Ipynb.text(bundle.path(PLAIN)).replaceFirst("(?s).*\\[(\\d+) rows x .*|.*", "$1");
    return new Table(columns, rows, !totalRows.isEmpty() && !totalRows.equals("" + rows.size()));
  }

  /** Those of a paragraph's entry. */
  static ArrayNode write(JsonNode entry) {
    ArrayNode written = Json.MAPPER.createArrayNode();
    List<Output> outputs = OutputJson.read(entry);
    Map<Integer, View> views = ViewJson.read(entry.path("config"));
    for (int index = 0; index < outputs.size(); index++) {
      JsonNode result = entry.path("results").path("msg").path(index);
      written.add(
          result.get(KEPT) instanceof ObjectNode kept && kept.has(TYPE)
              ? restore(kept.deepCopy(), Json.text(result, DATA))
              : writeOne(outputs.get(index), result, views.get(index)));
    }
    return written;
  }

  private static ObjectNode restore(ObjectNode output, String data) {
    String type = Json.text(output, SHOWN);
    if (!type.isEmpty()) {
      boolean encoded = type.equals(PNG) || type.equals(JPEG);
      Json.child(output, DATA).set(type, encoded ? output.stringNode(data) : Ipynb.lines(data));
    } else if (Json.text(output, TYPE).equals("stream")) {
      output.set("text", Ipynb.lines(data));
    }
    return output.without(SHOWN);
  }

  private static ObjectNode writeOne(Output output, JsonNode result, @Nullable View view) {
    ObjectNode written = Json.object();
    if (output instanceof Output.Text text) {
      return written
          .put(TYPE, "stream")
          .put("name", "stdout")
          .set("text", Ipynb.lines(text.text()));
    } else if (output instanceof Output.Failure failure) {
      written.put(TYPE, "error").put("ename", UNNAMED).put("evalue", failure.message());
      written.putArray("traceback").add(failure.message()).add(failure.detail());
      return written;
    }
    if (output instanceof Output.Bundle several) {
      return BundleJson.toNotebook(several.source(), written.put(TYPE, "display_data"));
    }
    ObjectNode bundle =
        written.put(TYPE, "display_data").set(METADATA, Json.object()).putObject(DATA);
    if (output instanceof Output.Image image) {
      bundle.put(image.base64().startsWith("/9j/") ? JPEG : PNG, image.base64());
    } else if (output instanceof Output.Html html) {
      bundle.set(HTML, Ipynb.lines(html.html()));
    } else if (output instanceof Output.Rows rows) {
      bundle.set(HTML, Ipynb.lines(html(rows.table())));
      bundle.set(PLAIN, Ipynb.lines(Json.text(result, DATA)));
      VegaLiteChart.of(rows, view).ifPresent(chart -> bundle.set(VegaLiteChart.TYPE, chart));
      // Written anew, since only the next result may say that a table of Zeppelin's was cut.
      bundle.set(OURS, OutputJson.writeOne(rows));
    } else {
      bundle.set(
          output instanceof Output.Foreign ? PLAIN : HTML, Ipynb.lines(Json.text(result, DATA)));
      bundle.set(OURS, result);
    }
    return written;
  }

  private static String html(Table table) {
    StringBuilder html = new StringBuilder("<table>\n");
    appendRow(html, "th", table.columns().stream().map(Table.Column::name).toList());
    table.rows().forEach(row -> appendRow(html, "td", row));
    html.append("</table>\n");
    return html
        + (table.truncated() ? "<p>Only the first " + table.rows().size() + " rows.</p>" : "");
  }

  private static void appendRow(StringBuilder html, String tag, List<String> cells) {
    html.append("<tr>");
    for (String cell : cells) {
      html.append(
          "<%s>%s</%1$s>"
              .formatted(tag, cell == null ? "<i>null</i>" : StringUtil.sanitizeXmlString(cell)));
    }
    html.append("</tr>\n");
  }
}
