package aloft.server.format;

import aloft.server.common.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Zeppelin 0.5 and 0.6 kept one result for each paragraph, and its chart's settings elsewhere. */
final class OldResults {
  private OldResults() {}

  static void upgrade(ObjectNode entry) {
    if (entry.has("results") || !(entry.get("result") instanceof ObjectNode result)) {
      return;
    }
    entry.remove("result");
    entry
        .putObject("results")
        .put("code", result.path("code").asString("SUCCESS"))
        .putArray("msg")
        .addObject()
        .put("type", result.path("type").asString("TEXT"))
        .put("data", Json.text(result, "msg"));
    JsonNode graph = entry.path("config").path("graph");
    if (graph.isObject()) {
      ObjectNode settings = Json.child(Json.child(entry, "config"), "results");
      Json.child(settings, "0").set("graph", graph.deepCopy());
    }
  }
}
