package aloft.server.notes.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import aloft.server.platform.ApiException;
import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * The JSON of a {@code %%configure} cell, which is Livy's request for a session, as Spark's
 * properties.
 *
 * @param properties in the syntax of a conf paragraph
 */
record SessionConf(String properties, List<String> warnings) {
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "driverMemory", "spark.driver.memory",
          "driverCores", "spark.driver.cores",
          "executorMemory", "spark.executor.memory",
          "executorCores", "spark.executor.cores",
          "numExecutors", "spark.executor.instances",
          "jars", "spark.jars",
          "pyFiles", "spark.submit.pyFiles",
          "files", "spark.files",
          "archives", "spark.archives",
          "queue", "spark.yarn.queue");

  /** Reads what follows the magic's name. The result is empty if that holds no JSON object. */
  static Optional<SessionConf> parse(String text) {
    JsonNode request;
    try {
      request = Json.parseFile(text.replaceFirst("^[^{\"]*+", "").getBytes(UTF_8), "The cell");
    } catch (ApiException malformed) {
      return Optional.empty();
    }
    List<String> lines = new ArrayList<>();
    List<String> dropped = new ArrayList<>();
    request.forEachEntry(
        (key, value) -> {
          if (key.equals("conf") && value.isObject()) {
            value.forEachEntry((name, given) -> add(name, given, lines, dropped));
          } else if (PROPERTIES.containsKey(key) || key.startsWith("spark.")) {
            add(PROPERTIES.getOrDefault(key, key), value, lines, dropped);
          } else {
            dropped.add(key);
          }
        });
    String warning = "These keys of %%configure were left out: " + String.join(", ", dropped) + ".";
    return Optional.of(
        new SessionConf(
            String.join("\n", lines), dropped.isEmpty() ? List.of() : List.of(warning)));
  }

  /** Synapse lets a pipeline's parameter stand for a value, as an object with a default. */
  private static void add(String name, JsonNode given, List<String> lines, List<String> dropped) {
    JsonNode value = given.isObject() ? given.path("defaultValue") : given;
    if (value.isMissingNode() || value.isNull() || !name.matches("[\\w.-]+")) {
      dropped.add(name);
      return;
    }
    String text =
        value.isArray()
            ? value.valueStream().map(FormsJson::text).collect(joining(","))
            : FormsJson.text(value);
    lines.add(name + "=" + text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r"));
  }
}
