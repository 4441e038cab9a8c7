package aloft.server.format;

import aloft.server.common.Json;
import aloft.server.note.View;
import aloft.server.note.View.Aggregate;
import aloft.server.note.View.Field;
import aloft.server.note.View.Measure;
import aloft.server.note.View.Mode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Views as Zeppelin's chart settings, which stand at {@code config.results.<index>.graph}. */
final class ViewJson {
  private static final int DEFAULT_HEIGHT = 300;

  private ViewJson() {}

  static Map<Integer, View> read(JsonNode config) {
    Map<Integer, View> views = new HashMap<>();
    for (Map.Entry<String, JsonNode> result : byIndex(config.path("results")).properties()) {
      if (result.getKey().matches("\\d{1,9}") && result.getValue().path("graph").isObject()) {
        views.put(Integer.valueOf(result.getKey()), readGraph(result.getValue().path("graph")));
      }
    }
    return Map.copyOf(views);
  }

  /** The settings are an object keyed by index in some files, and an array in others. */
  private static ObjectNode byIndex(JsonNode results) {
    if (results instanceof ObjectNode object) {
      return object;
    }
    ObjectNode object = Json.object();
    for (int index = 0; index < results.size(); index++) {
      object.set(Integer.toString(index), results.get(index));
    }
    return object;
  }

  private static View readGraph(JsonNode graph) {
    JsonNode options = graph.path("setting");
    JsonNode scatter =
        options.has(name(Mode.SCATTER)) ? options.path(name(Mode.SCATTER)) : graph.path("scatter");
    return new View(
        Arrays.stream(Mode.values())
            .filter(mode -> name(mode).equals(Json.text(graph, "mode")))
            .findFirst()
            .orElse(Mode.TABLE),
        graph.path("keys").valueStream().map(ViewJson::readField).toList(),
        graph.path("groups").valueStream().map(ViewJson::readField).toList(),
        graph.path("values").valueStream().map(ViewJson::readMeasure).toList(),
        new View.Scatter(
            readOptionalField(scatter.path("xAxis")),
            readOptionalField(scatter.path("yAxis")),
            readOptionalField(scatter.path("group")),
            readOptionalField(scatter.path("size"))),
        options.path(name(Mode.BAR)).path("stacked").asBoolean(false),
        graph.path("height").asInt(DEFAULT_HEIGHT));
  }

  private static Field readField(JsonNode column) {
    return new Field(Json.text(column, "name"), column.path("index").asInt(0));
  }

  private static @Nullable Field readOptionalField(JsonNode column) {
    return column.has("name") ? readField(column) : null;
  }

  private static Measure readMeasure(JsonNode column) {
    return new Measure(
        readField(column),
        Arrays.stream(Aggregate.values())
            .filter(aggregate -> aggregate.name().equalsIgnoreCase(Json.text(column, "aggr")))
            .findFirst()
            .orElse(Aggregate.SUM));
  }

  /** A view that nobody has changed is left as it is, with whatever else its settings hold. */
  static void write(Map<Integer, View> views, ObjectNode config) {
    Map<Integer, View> stored = read(config);
    new TreeMap<>(views)
        .forEach(
            (index, view) -> {
              if (!view.equals(stored.get(index))) {
                ObjectNode results = byIndex(config.path("results"));
                config.set("results", results);
                writeGraph(view, Json.child(Json.child(results, index.toString()), "graph"));
              }
            });
  }

  private static void writeGraph(View view, ObjectNode graph) {
    graph.put("mode", name(view.mode())).put("height", view.height());
    writeFields(view.keys(), graph.putArray("keys"));
    writeFields(view.groups(), graph.putArray("groups"));
    ArrayNode values = graph.putArray("values");
    view.values().forEach(measure -> values.add(column(measure.field(), measure.aggregate())));
    ObjectNode options = Json.child(graph, "setting");
    Json.child(options, name(Mode.BAR)).put("stacked", view.stacked());
    ObjectNode scatter = options.putObject(name(Mode.SCATTER));
    writeOptionalField(scatter, "xAxis", view.scatter().x());
    writeOptionalField(scatter, "yAxis", view.scatter().y());
    writeOptionalField(scatter, "group", view.scatter().group());
    writeOptionalField(scatter, "size", view.scatter().size());
  }

  private static void writeFields(List<Field> fields, ArrayNode columns) {
    fields.forEach(field -> columns.add(column(field, Aggregate.SUM)));
  }

  private static void writeOptionalField(ObjectNode options, String key, @Nullable Field field) {
    if (field != null) {
      options.set(key, column(field, Aggregate.SUM));
    }
  }

  private static ObjectNode column(Field field, Aggregate aggregate) {
    return Json.object()
        .put("name", field.name())
        .put("index", field.index())
        .put("aggr", aggregate.name().toLowerCase(Locale.ROOT));
  }

  private static String name(Mode mode) {
    return switch (mode) {
      case TABLE -> "table";
      case BAR -> "multiBarChart";
      case PIE -> "pieChart";
      case AREA -> "stackedAreaChart";
      case LINE -> "lineChart";
      case SCATTER -> "scatterChart";
    };
  }
}
