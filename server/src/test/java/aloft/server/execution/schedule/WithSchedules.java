package aloft.server.execution.schedule;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.platform.Json;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.WithServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import tools.jackson.databind.JsonNode;

/** A server with a clock that the test moves, and no schedule left over from an earlier test. */
abstract class WithSchedules extends WithServer {
  static final String HOURLY = "0 0 * * * ?";
  final ManualAlarmClock clock = new ManualAlarmClock();

  WithSchedules() {
    alarm = clock;
  }

  @AfterEach
  void removeSchedules() {
    for (JsonNode schedule : api.get("/v1/schedules")) {
      api.call("DELETE", "/notebook/" + Json.text(schedule, "noteId")).body();
    }
  }

  static String path(TestNote note) {
    return "/v1/notes/" + note.id() + "/schedule";
  }

  static TestNote hourly(TestNote note) {
    return hourly(note, Map.of());
  }

  static TestNote hourly(TestNote note, Map<String, ?> more) {
    trySetting(note, more).body();
    return note;
  }

  static Api.Reply trySetting(TestNote note, Map<String, ?> more) {
    Map<String, Object> timing = new HashMap<>(Map.of("cron", HOURLY, "zone", "UTC"));
    timing.putAll(more);
    return note.api().call("PUT", path(note), timing);
  }

  Path fileOf(TestNote note) throws Exception {
    try (Stream<Path> files = Files.walk(folder.resolve("data/notebook"))) {
      return files.filter(file -> file.toString().endsWith(note.id() + ".zpln")).findAny().get();
    }
  }

  String state(TestNote note) {
    JsonNode schedule = api.get(path(note));
    return Json.text(schedule, "standing") + " " + Json.text(schedule, "reason");
  }

  JsonNode awaitHistory(TestNote note, String... statuses) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(api.get(path(note) + "/runs").findValuesAsString("status"))
                    .containsExactly(statuses));
    return api.get(path(note) + "/runs");
  }

  /** A note whose runs fail at once, with no worker, until {@link #repair} is called. */
  TestNote failing() {
    return api.note("%absent code");
  }

  void repair(TestNote note) {
    note.as(api).write(0, "%md fine");
  }
}
