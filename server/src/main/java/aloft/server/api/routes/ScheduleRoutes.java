package aloft.server.api.routes;

import static aloft.server.api.http.Routes.READER;
import static aloft.server.api.http.Routes.RUNNER;
import static aloft.server.api.http.Routes.USER;
import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.SCHEDULE_NOT_FOUND;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;

import aloft.server.api.http.BodyFields;
import aloft.server.api.http.Call;
import aloft.server.api.http.Routes;
import aloft.server.execution.alert.Subscription;
import aloft.server.execution.schedule.ScheduleInfo;
import aloft.server.execution.schedule.Schedules;
import aloft.server.notes.format.TimingJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteSummary;
import aloft.server.notes.model.Timing;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.ApiException;
import aloft.server.results.table.Tables;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The calls about schedules and their runs. */
public record ScheduleRoutes(Notebook notebook, Schedules schedules, Tables tables) {
  private static final String SCHEDULE = "/api/v1/notes/{note}/schedule";
  private static final String RUNS = SCHEDULE + "/runs";
  private static final BodyFields TIMING = BodyFields.of(Timing.class).orReply(ScheduleInfo.class);

  public void addTo(Routes routes) {
    routes.query(GET, "/api/v1/schedules", USER, call -> schedules.all(call.user()));
    routes.query(POST, "/api/v1/schedules/preview", USER, TIMING, this::preview);
    routes.query(GET, SCHEDULE, READER, this::info);
    routes.query(PUT, SCHEDULE, RUNNER, TIMING, this::set);
    routes.command(DELETE, SCHEDULE, RUNNER, call -> schedules.remove(call.noteId(), call.user()));
    routes.command(
        POST, SCHEDULE + "/pause", RUNNER, call -> schedules.pause(call.noteId(), call.user()));
    routes.command(
        POST, SCHEDULE + "/resume", RUNNER, call -> schedules.resume(call.noteId(), call.user()));
    routes.query(
        PUT, SCHEDULE + "/alerts", RUNNER, BodyFields.of(Subscription.class), this::subscribe);
    routes.query(GET, RUNS, READER, call -> schedules.history.of(note(call).id()));
    routes.query(
        POST,
        RUNS,
        RUNNER,
        BodyFields.named("params"),
        call -> schedules.runNow(call.noteId(), call.user(), params(call.body())));
    routes.query(
        POST,
        RUNS + "/{run}/repeat",
        RUNNER,
        call -> schedules.repeat(call.noteId(), call.inPath("run"), call.user()));
    routes.query(
        GET,
        RUNS + "/{run}",
        READER,
        call -> schedules.history.get(note(call).id(), call.inPath("run")));
    routes.query(GET, RUNS + "/{run}/note", READER, this::outputs);
    routes.query(
        GET,
        RUNS + "/{run}/outputs/{output}",
        READER,
        call -> outputs(call).storedOutput(call.inPath("output")));
    routes.query(
        POST,
        RUNS + "/{run}/paragraphs/{paragraph}/outputs/{index}/rows",
        READER,
        TableRoutes.QUERY_FIELDS,
        call -> TableRoutes.queryPast(tables, outputs(call), call));
    routes.command(
        POST,
        RUNS + "/{run}/cancel",
        RUNNER,
        call -> schedules.cancel(call.noteId(), call.inPath("run"), call.user()));
  }

  private NoteSummary note(Call call) {
    return notebook.owner(call.noteId()).summary();
  }

  private Note outputs(Call call) {
    return schedules.history.outputs(notebook.owner(call.noteId()), call.inPath("run"));
  }

  private ScheduleInfo info(Call call) {
    return schedules
        .of(call.noteId(), call.user())
        .orElseThrow(() -> SCHEDULE_NOT_FOUND.because("The note has no schedule."));
  }

  private ScheduleInfo set(Call call) {
    schedules.set(call.noteId(), timing(call.body()), call.user());
    return info(call);
  }

  private Subscription subscribe(Call call) {
    JsonNode body = call.body();
    Subscription wanted =
        new Subscription(Call.texts(body, "alertsTo"), Call.texts(body, "reportTo"));
    schedules.subscribe(call.noteId(), wanted, call.user());
    return wanted;
  }

  /** A problem is an answer here, since an expression that is being typed mostly has one. */
  private Object preview(Call call) {
    Timing timing = timing(call.body());
    String zone = ZoneId.systemDefault().getId();
    try {
      return Map.of("serverZone", zone, "firings", schedules.upcoming(timing), "problem", "");
    } catch (ApiException invalid) {
      return Map.of("serverZone", zone, "firings", List.of(), "problem", invalid.getMessage());
    }
  }

  /**
   * A reply that is sent back whole has the fields under {@code timing}. Those beside it count
   * first, but the two that the reply has in both places must agree, or an edit would be lost.
   */
  private static JsonNode timingFields(JsonNode body) {
    if (!(body.path("timing") instanceof ObjectNode nested)) {
      return body;
    }
    for (String name : List.of("retries", "params")) {
      if (nested.has(name) && !nested.path(name).equals(body.path(name))) {
        throw BAD_REQUEST.because(
            "\"%s\" and \"timing.%1$s\" differ. Send only what \"timing\" holds.".formatted(name));
      }
    }
    return nested.deepCopy().setAll((ObjectNode) body);
  }

  private static Timing timing(JsonNode request) {
    JsonNode body = timingFields(request);
    String after = Call.text(body, "after").orElse("").strip();
    String cron =
        after.isEmpty() ? Call.requiredText(body, "cron") : Call.text(body, "cron").orElse("");
    return new Timing(
        cron.strip(),
        Call.text(body, "zone").orElse("").strip(),
        wholeNumber(body, "limitSeconds", 0),
        after,
        params(body),
        wholeNumber(body, "retries", 0),
        wholeNumber(body, "retryDelaySeconds", Timing.DEFAULT_RETRY_DELAY_SECONDS));
  }

  private static int wholeNumber(JsonNode body, String key, int fallback) {
    if (!body.hasNonNull(key)) {
      return fallback;
    } else if (!body.path(key).isInt()) {
      throw BAD_REQUEST.because("\"" + key + "\" has to be a whole number.");
    }
    return body.path(key).asInt();
  }

  private static Map<String, JsonNode> params(JsonNode body) {
    if (body.hasNonNull("params") && !body.path("params").isObject()) {
      throw BAD_REQUEST.because(
          "\"params\" has to be an object, such as {\"day\": \"2027-01-31\"}.");
    }
    return TimingJson.readParams(body.path("params"));
  }
}
