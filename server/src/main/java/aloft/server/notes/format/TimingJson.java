package aloft.server.notes.format;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.Operation;
import aloft.server.notes.model.SetStored;
import aloft.server.notes.model.Timing;
import aloft.server.platform.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads and writes a schedule in a note's file. The cron expression is under Zeppelin's key, and
 * the other settings are under Aloft's.
 */
public final class TimingJson {
  private static final String CONFIG = "config";
  private static final String CRON = "cron";
  private static final String SCHEDULE_KEY = "schedule";
  private static final String AFTER = "after";
  private static final String PARAMS = "params";
  private static final String RETRIES = "retries";
  private static final String RETRY_DELAY = "retryDelaySeconds";

  private TimingJson() {}

  public static Optional<Timing> read(Note note) {
    String cron = Json.text(note.stored().path(CONFIG), CRON).strip();
    JsonNode extension = note.stored().path(NoteJson.EXTENSION).path(SCHEDULE_KEY);
    String after = Json.text(extension, AFTER);
    return cron.isEmpty() && after.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Timing(
                cron,
                Json.text(extension, "zone"),
                extension.path("limitSeconds").asInt(0),
                after,
                readParams(extension.path(PARAMS)),
                extension.path(RETRIES).asInt(0),
                extension.path(RETRY_DELAY).asInt(Timing.DEFAULT_RETRY_DELAY_SECONDS)));
  }

  /** A null counts as no value. Each value is as it will be once it has been stored and read. */
  public static Map<String, JsonNode> readParams(JsonNode object) {
    Map<String, JsonNode> params = new LinkedHashMap<>();
    object.forEachEntry(
        (name, value) -> {
          if (!value.isNull()) {
            params.put(name, Json.parseValue(Json.MAPPER.writeValueAsBytes(value), "A parameter"));
          }
        });
    return params;
  }

  /** Holds only what differs from the defaults. */
  private static ObjectNode job(Timing timing) {
    ObjectNode job = Json.object();
    if (!timing.after().isEmpty()) {
      job.put(AFTER, timing.after());
    }
    if (!timing.params().isEmpty()) {
      job.putObject(PARAMS).setAll(timing.params());
    }
    if (timing.retries() != 0) {
      job.put(RETRIES, timing.retries());
    }
    if (timing.retryDelaySeconds() != Timing.DEFAULT_RETRY_DELAY_SECONDS) {
      job.put(RETRY_DELAY, timing.retryDelaySeconds());
    }
    return job;
  }

  public static Operation write(Timing timing) {
    return new SetStored(
        file -> {
          Json.child(file, CONFIG).put(CRON, timing.cron());
          ObjectNode extension = Json.child(file, NoteJson.EXTENSION).putObject(SCHEDULE_KEY);
          extension
              .put("zone", timing.zone())
              .put("limitSeconds", timing.limitSeconds())
              .setAll(job(timing));
        });
  }

  public static Operation remove() {
    return new SetStored(
        file -> {
          Json.child(file, CONFIG).remove(CRON);
          Json.child(file, CONFIG).remove("releaseresource");
          Json.child(file, NoteJson.EXTENSION).remove(SCHEDULE_KEY);
        });
  }
}
