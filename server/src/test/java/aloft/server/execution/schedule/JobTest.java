package aloft.server.execution.schedule;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.api.socket.Request;
import aloft.server.platform.Json;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Browser;
import aloft.server.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Parameters, retries, notes that follow others, and repeated runs. */
class JobTest extends WithSchedules {
  private static String runPath(TestNote note, JsonNode run) {
    return path(note) + "/runs/" + Json.text(run, "id");
  }

  private String now(String zone) {
    return Instant.ofEpochMilli(clock.now())
        .atZone(ZoneId.of(zone))
        .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME);
  }

  @Test
  void formsGetTheParametersAndTheScheduledTimeWhichARepeatKeeps() throws Exception {
    TestNote note =
        api.note("%md ${day=none} ${n=0} ${scheduledTime} ${kept=saved}", "%absent code");
    Map<String, Object> params = Map.of("day", "{{scheduledDate - 1}}", "n", 1.5);
    hourly(note, Map.of("zone", "Asia/Tokyo", "params", params));
    restartServer();
    note = note.as(api);
    JsonNode saved = api.get(path(note));
    assertThat(saved.path("params").toString()).contains("\"n\":1.5", "{{scheduledDate - 1}}");
    assertThat(api.call("PUT", path(note), saved.path("timing")).body()).isEqualTo(saved);

    clock.toTheNextHour();

    JsonNode failed = awaitHistory(note, "FAILED").get(0);
    String time = now("Asia/Tokyo");
    String expected =
        "%s 1.5 %s saved".formatted(LocalDate.parse(time.substring(0, 10)).minusDays(1), time);
    assertThat(note.output(0).replace("&#43;", "+")).contains(expected);
    assertThat(Api.text(note.run(0))).contains("none 0");

    note.write(1, "%md fine");
    hourly(note, Map.of("cron", "0 0 0 1 1 ? 2090", "params", Map.of("n", 2)));
    clock.advance(Duration.ofDays(2));
    api.call("POST", runPath(note, failed) + "/repeat").body();
    JsonNode repeated = awaitHistory(note, "FINISHED", "FAILED").get(0);
    assertThat(repeated.path("input")).isEqualTo(failed.path("input"));
    assertThat(note.output(0).replace("&#43;", "+")).contains(expected);

    api.call("POST", path(note) + "/runs", Map.of("params", Map.of("day", "today"))).body();
    awaitHistory(note, "FINISHED", "FINISHED", "FAILED");
    assertThat(note.output(0)).contains("today 2 " + now("UTC"));
  }

  @Test
  void aNoteInMarkdownKeepsItsScheduleExactly() throws Exception {
    TestServer.configure(folder, Map.of("aloft.properties", "notes.format=text"));
    restartServer();
    Map<String, Object> params =
        Map.of("day", "{{scheduledDate}}", "zip", "007", "n", 1.5, "on", true, "all", List.of("a"));
    String first = api.note("%md first").id();
    TestNote note =
        hourly(api.note("%md ${zip}"), Map.of("cron", "", "after", first, "params", params));
    JsonNode saved = api.get(path(note));

    TestServer.configure(folder, Map.of("aloft.properties", ""));
    restartServer();

    try (Stream<Path> files = Files.walk(folder.resolve("data/notebook/tests"))) {
      assertThat(files).anyMatch(file -> file.toString().endsWith(".md"));
    }
    assertThat(api.get(path(note))).isEqualTo(saved);
  }

  @Test
  void aRunnersParametersStayTextWhoeverRunsThem() {
    TestNote note = api.note("%md ${word}");
    Api rita = api.addUser("rita");
    note.share("runners", "rita");
    Map<String, Object> bold = Map.of("params", Map.of("word", "**bold**"));
    hourly(note.as(rita), bold);

    api.call("POST", path(note) + "/resume").body();
    clock.toTheNextHour();
    awaitHistory(note, "FINISHED");
    assertThat(note.output(0)).contains("**bold**");
    api.call("POST", path(note) + "/runs").body();
    awaitHistory(note, "FINISHED", "FINISHED");
    assertThat(note.output(0)).contains("**bold**");

    hourly(note, bold);
    api.call("POST", path(note) + "/runs").body();
    awaitHistory(note, "FINISHED", "FINISHED", "FINISHED");
    assertThat(note.output(0)).contains("<strong>");
  }

  @Test
  void faultySettingsAreRefusedWithTheirCause() {
    TestNote note = api.note("%md ${password:pin}");
    note.run(0);
    Map.of(
            "from 0 to 20", Map.of("retries", 21),
            "whole number", Map.of("retries", "2"),
            "86400", Map.of("retryDelaySeconds", -1),
            "an object", Map.of("params", List.of()),
            "placeholder", Map.of("params", Map.of("day", "{{scheduledDay}}")),
            "server sets", Map.of("params", Map.of("scheduledDate", "x")),
            "10,000", Map.of("params", Map.of("a", "x".repeat(10_001))),
            "credential", Map.of("params", Map.of("pin", "1234")),
            "may read", Map.of("after", "NOSUCH"),
            "\"retry\"", Map.of("retry", 1))
        .forEach(
            (cause, fields) -> {
              Api.Reply reply = trySetting(note, fields);
              assertThat(reply.status() + " " + reply.message()).startsWith("400").contains(cause);
            });
    assertThat(api.call("GET", path(note)).status()).isEqualTo(404);
  }

  @Test
  void aReplyThatIsSentBackWholeLosesNothing() {
    TestNote note = hourly(api.note("%md a"), Map.of("limitSeconds", 60, "retries", 2));
    ObjectNode reply = (ObjectNode) api.get(path(note));

    assertThat(api.call("PUT", path(note), reply).body()).isEqualTo(reply);
    assertThat(api.call("PUT", path(note), reply.put("cron", "0 5 * * * ?")).body().path("timing"))
        .isEqualTo(reply.withObject("timing").put("cron", "0 5 * * * ?"));
    assertThat(api.call("PUT", path(note), reply.put("retries", 3)).message()).contains("differ");
  }

  @Test
  void aShellParagraphThatWouldMissAParameterIsRefused() {
    Map<String, ?> day = Map.of("params", Map.of("day", "{{scheduledDate}}"));
    for (String code : List.of("%sh ls /stage/day=${day}", "%sh\necho day=${scheduledDate}")) {
      assertThat(trySetting(api.note(code), day).message()).contains("%sh(form=simple)");
    }
    for (String code :
        List.of(
            "%sh(form=simple) ls ${day}",
            "%sh day=1; ls ${day}",
            "%sh\nset -e\nexport day=1\nls ${day}",
            "%sh for day in 1 2; do ls ${day}; done",
            "%sh ls ${HOME}")) {
      TestNote accepted = api.note(code);
      assertThat(trySetting(accepted, day).status()).as(code).isEqualTo(200);
      api.call("DELETE", path(accepted)).body();
    }

    TestNote edited = hourly(api.note("%md a"), day);
    edited.write(0, "%sh ls ${day}");
    clock.toTheNextHour();
    assertThat(awaitHistory(edited, "FAILED").at("/0/message").asString()).contains("'day'");
  }

  @Test
  void retriesWaitOutlastARestartAndKeepOtherFiringsAway() throws Exception {
    TestNote note = hourly(failing(), Map.of("retries", 2, "retryDelaySeconds", 4000));
    clock.toTheNextHour();
    long first = clock.now();
    assertThat(awaitHistory(note, "FAILED").at("/0/attempt/retryAt").asLong())
        .isEqualTo(first + 4_000_000);
    assertThat(api.get(path(note)).path("failure").isNull()).isTrue();

    restartServer();
    clock.toTheNextHour();
    assertThat(awaitHistory(note, "SKIPPED", "FAILED").at("/0/message").asString())
        .contains("retry");
    assertThat(api.get(path(note)).at("/last/status").asString()).isEqualTo("FAILED");
    clock.advance(Duration.ofSeconds(400));
    awaitHistory(note, "FAILED", "SKIPPED", "FAILED");
    clock.toTheNextHour();
    awaitHistory(note, "SKIPPED", "FAILED", "SKIPPED", "FAILED");
    clock.advance(Duration.ofSeconds(800));

    JsonNode last = awaitHistory(note, "FAILED", "SKIPPED", "FAILED", "SKIPPED", "FAILED").get(0);
    assertThat(last.at("/attempt/number").asInt()).isEqualTo(3);
    assertThat(last.at("/attempt/retryAt").asLong()).isZero();
    assertThat(last.at("/input/scheduledAt").asLong()).isEqualTo(first);
    assertThat(api.get(path(note)).path("failure")).isEqualTo(last);
  }

  @Test
  void aRunThatTheServerInterruptedIsRetried() throws Exception {
    Path gate = folder.resolve("gate");
    TestNote note = api.noteFor(api.addSetting(Map.of(), Map.of()), "print begun\nuntil " + gate);
    hourly(note, Map.of("retries", 1));
    clock.toTheNextHour();
    eventually().until(() -> !note.output(0).isEmpty());

    restartServer();
    Files.createFile(gate);
    clock.advance(Duration.ofSeconds(10));

    awaitHistory(note, "FINISHED", "INTERRUPTED");
  }

  @Test
  void aRetryIsDroppedByACancelAPauseOrAnotherPersonsCode() {
    Api will = api.addUser("will");
    List<TestNote> notes =
        Stream.generate(() -> hourly(failing(), Map.of("retries", 1))).limit(3).toList();
    notes.get(2).share("writers", "will");
    clock.toTheNextHour();
    notes.forEach(note -> awaitHistory(note, "FAILED"));

    api.call("POST", runPath(notes.get(0), awaitHistory(notes.get(0), "FAILED").get(0)) + "/cancel")
        .body();
    api.call("POST", path(notes.get(1)) + "/pause").body();
    notes.get(2).as(will).write(0, "%md his");
    clock.advance(Duration.ofMinutes(1));

    for (TestNote note : notes) {
      eventually().until(() -> !api.get(path(note)).path("failure").isNull());
      awaitHistory(note, "FAILED");
    }
  }

  @Test
  void aNoteRunsAfterAnotherSucceedsAndForTheSameTime() {
    TestNote load = hourly(failing());
    TestNote sum = hourly(api.note("%md sum"), Map.of("cron", "", "after", load.id()));
    TestNote mail = api.note("%md ${scheduledTime}");
    api.call("PUT", path(mail), Map.of("after", sum.id(), "zone", "UTC")).body();
    assertThat(trySetting(load, Map.of("after", mail.id())).message()).contains("cycle");
    assertThat(trySetting(load, Map.of("after", load.id())).message()).contains("cycle");
    assertThat(api.get("/notebook/cron/" + sum.id())).isEmpty();

    clock.toTheNextHour();
    String time = now("UTC");
    JsonNode failed = awaitHistory(load, "FAILED").get(0);
    repair(load);
    clock.advance(Duration.ofMinutes(5));
    api.call("POST", runPath(load, failed) + "/repeat").body();

    awaitHistory(mail, "FINISHED");
    awaitHistory(sum, "FINISHED");
    assertThat(mail.output(0)).contains(time);
    api.call("DELETE", "/notebook/" + load.id()).body();
    assertThat(state(sum)).isEqualTo("HELD The note that it runs after has been deleted.");
  }

  @Test
  void followingANoteNeedsTheRightToReadIt() {
    Api fay = api.addUser("fay");
    TestNote first = api.note("%md private");
    TestNote second = fay.note("%md hers");
    assertThat(trySetting(second, Map.of("after", first.id())).status()).isEqualTo(400);

    first.share("readers", "fay");
    hourly(second, Map.of("after", first.id()));
    assertThat(fay.get(path(second)).path("afterPath").asString()).startsWith("/tests/");
    first.share("readers");

    assertThat(state(second)).startsWith("HELD").contains("may no longer read");
    assertThat(fay.get(path(second)).path("afterPath").isNull()).isTrue();
  }

  @Test
  void aFailingScheduleIsOnTheHomePageAndInTheMetricsUntilItRecovers() throws Exception {
    restartServer();
    TestNote note = hourly(failing());
    try (Browser home = new Browser(api)) {
      home.send(new Request.WatchNotes());
      clock.toTheNextHour();

      assertThat(home.next("ScheduleProblems").at("/schedules/0/noteId").asString())
          .isEqualTo(note.id());
      assertThat(api.metrics())
          .contains(
              "aloft_schedules_failing 1.0", "aloft_schedule_runs_total{status=\"failed\"} 1.0");

      repair(note);
      clock.toTheNextHour();
      home.next(
          message ->
              Json.text(message, "kind").equals("ScheduleProblems")
                  && message.path("schedules").isEmpty());
      assertThat(api.metrics()).contains("aloft_schedules_failing 0.0");
    }
  }
}
