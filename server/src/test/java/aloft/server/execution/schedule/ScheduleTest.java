package aloft.server.execution.schedule;

import static aloft.server.testing.Api.awaitExit;
import static aloft.server.testing.Api.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.api.socket.Request;
import aloft.server.notes.model.NoteId;
import aloft.server.platform.Json;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Browser;
import aloft.server.testing.Shell;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ScheduleTest extends WithSchedules {
  private JsonNode noteOf(TestNote note, JsonNode run) {
    return api.get(path(note) + "/runs/" + Json.text(run, "id") + "/note");
  }

  @Test
  void aCopyOfTheFileGetsNeitherTheRightsNorTheSchedule() throws Throwable {
    Api cat = api.addUser("cat");
    TestNote note = hourly(cat.note("%md old"));
    Shell shell = new Shell(folder.resolve("data/notebook"));
    String file = "'" + fileOf(note) + "'";
    restartServerKeepingWorkers(() -> shell.run("mkdir archive; cp -a " + file + " archive"));
    note.as(new Api(api.server(), cat.token())).write(0, "%md new");
    restartServer();

    assertThat(note.as(api).all("text")).containsExactly("%md new");
    assertThat(state(note)).startsWith("ON");
    assertThat(new Api(api.server(), cat.token()).get("/notebook").findValuesAsString("path"))
        .noneMatch(path -> path.contains("archive"));

    restartServerKeepingWorkers(
        () -> shell.run("mkdir a b; cp %s a; cp %1$s b; rm %1$s".formatted(file)));
    assertThat(state(note)).startsWith("HELD").contains("may be a copy");
    shell.run("rm -r archive");
  }

  @Test
  void aRunIsItsSchedulersInFreshWorkersAndKeepsItsOutputsAndCharts() throws Exception {
    Api ann = api.addUser("ann");
    String setting = api.addSetting(Map.of(), Map.of());
    TestNote note = ann.noteFor(setting, "", "user\nget", "fail late", "%md never");
    note.run("set interactive");
    note.write(0, "pid");
    Map<String, Object> pie =
        Map.of(
            "results",
            Map.of(
                "0",
                Map.of(
                    "graph",
                    Map.of(
                        "mode",
                        "pieChart",
                        "keys",
                        List.of(Map.of("name", "kind", "index", 1)),
                        "values",
                        List.of(Map.of("name", "n", "index", 0, "aggr", "count"))))));
    Map<String, Object> charted = Map.of("text", "numbers 3000", "index", 2, "config", pie);
    ann.call("POST", "/notebook/" + note.id() + "/paragraph", charted).body();
    note.run(4);
    hourly(note);

    clock.toTheNextHour();

    JsonNode run = awaitHistory(note, "FAILED").get(0);
    assertThat(Json.text(run, "message")).isEqualTo("Paragraph 4 failed: late");
    assertThat(note.output(1)).isEqualTo("annnull");
    assertThat(ProcessHandle.of(Long.parseLong(note.output(0)))).isEmpty();
    ann.call("PUT", "/notebook/" + note.id() + "/clear").body();
    JsonNode then = noteOf(note, run).path("paragraphs");
    assertThat(then.at("/1/outputs/0/text").asString()).isEqualTo("annnull");
    assertThat(then.at("/2/outputs/0/chart/data/table/rows").toString())
        .isEqualTo("[[\"a\",\"1000\"],[\"b\",\"2000\"]]");
    assertThat(then.at("/4/outputs")).isEmpty();
    Api stranger = api.addUser("stranger");
    assertThat(stranger.call("GET", path(note) + "/runs").status()).isEqualTo(404);
    assertThat(stranger.get("/v1/schedules")).isEmpty();

    ann.call("DELETE", "/notebook/" + note.id()).body();
    assertThat(folder.resolve("data/scheduled-runs/" + Json.text(run, "id") + ".zpln.gz"))
        .doesNotExist();
  }

  @Test
  void aHungRunSkipsOnlyItsOwnFiringsAndEndsAtItsLimit() {
    TestNote hung = api.noteFor(api.addSetting(Map.of(), Map.of()), "print begun\nhang");
    api.call("PUT", path(hung), Map.of("cron", HOURLY, "zone", "UTC", "limitSeconds", 9000)).body();
    TestNote other = hourly(api.note("%md fine"));

    clock.toTheNextHour();
    eventually().until(() -> !hung.output(0).isEmpty());
    awaitHistory(other, "FINISHED");
    clock.toTheNextHour();
    awaitHistory(hung, "SKIPPED", "RUNNING");
    awaitHistory(other, "FINISHED", "FINISHED");
    assertThat(api.call("POST", path(hung) + "/runs").status()).isEqualTo(409);
    clock.toTheNextHour();
    eventually().until(() -> api.get(path(hung) + "/runs").at("/0/firings").asInt() == 2);
    assertThat(api.get(path(hung)).at("/last/status").asString()).isEqualTo("RUNNING");
    clock.advance(Duration.ofMinutes(31));

    JsonNode late = awaitHistory(hung, "SKIPPED", "TIMED_OUT").get(1);
    assertThat(noteOf(hung, late).at("/paragraphs/0/outputs/0/text").asString())
        .isEqualTo("begun\n");
  }

  @Test
  void theServersLogRecordsTheRunsThatDoNotFinish() throws Throwable {
    TestNote failing = hourly(api.addUser("cleo").note("fail no such table"));
    TestNote fine = hourly(api.note("%md fine"));
    TestNote hung = api.noteFor(api.addSetting(Map.of(), Map.of()), "hang");
    api.call("PUT", path(hung), Map.of("cron", HOURLY, "zone", "UTC", "limitSeconds", 4000)).body();
    PrintStream standardError = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      clock.toTheNextHour();
      awaitHistory(failing, "FAILED");
      awaitHistory(fine, "FINISHED");
      api.call("DELETE", path(failing)).body();
      api.call("DELETE", path(fine)).body();
      clock.toTheNextHour();
      awaitHistory(hung, "SKIPPED", "RUNNING");
      clock.advance(Duration.ofMinutes(10));
      awaitHistory(hung, "SKIPPED", "TIMED_OUT");
      restartServerKeepingWorkers(() -> clock.advance(Duration.ofHours(2)));
      eventually().until(() -> log.toString(UTF_8).contains("MISSED"));
    } finally {
      System.setErr(standardError);
    }

    String line = "Scheduled run %s: /.* \\(%s\\), as %s, at .*%s";
    assertThat(log.toString(UTF_8))
        .containsPattern(line.formatted("FAILED", failing.id(), "cleo", "failed: no such table"))
        .containsPattern(line.formatted("SKIPPED", hung.id(), "admin", "has not ended"))
        .containsPattern(line.formatted("TIMED_OUT", hung.id(), "admin", "its time limit"))
        .containsPattern(line.formatted("MISSED", hung.id(), "admin", "1 more.*not running"))
        .doesNotContain(fine.id());
  }

  @Test
  void aRestartCutsTheRunCountsWhatItMissedAndGoesOn() throws Throwable {
    TestNote note = hourly(api.noteFor(api.addSetting(Map.of(), Map.of()), "pid", "print a\nhang"));
    clock.toTheNextHour();
    eventually().until(() -> !note.output(1).isEmpty());
    ProcessHandle worker = ProcessHandle.of(Long.parseLong(note.output(0))).orElseThrow();

    restartServerKeepingWorkers(() -> clock.advance(Duration.ofMinutes(3 * 60 + 10)));

    awaitExit(worker);
    assertThat(awaitHistory(note, "MISSED", "INTERRUPTED").at("/0/firings").asInt()).isEqualTo(3);
    note.as(api).write(0, "");
    note.as(api).write(1, "%md back");
    // A firing that a short restart has only delayed still runs.
    restartServerKeepingWorkers(() -> clock.advance(Duration.ofSeconds(50 * 60 + 20)));
    awaitHistory(note, "FINISHED", "MISSED", "INTERRUPTED");
  }

  @Test
  void nobodyElseDecidesWhatRunsAsItsUser() {
    Api bea = api.addUser("bea");
    TestNote note = api.note("%md ${word=a}");
    note.share("writers", "bea");
    note.run(0);
    hourly(note).write(0, "%md ${word=b}");
    bea.call("PUT", note.paragraphPath(0), Map.of("title", "only looks")).body();
    note.as(bea).runWith(0, Map.of("word", "**bold**"));
    assertThat(note.output(0)).contains("<strong>");

    clock.toTheNextHour();
    awaitHistory(note, "FINISHED");
    assertThat(note.output(0)).contains("**bold**");

    note.as(bea).write(0, "%md hers");
    assertThat(state(note)).isEqualTo("HELD bea changed the note's code since admin turned it on.");
    assertThat(Json.text(bea.call("POST", path(note) + "/runs").body(), "user")).isEqualTo("bea");
    awaitHistory(note, "FINISHED", "FINISHED");

    bea.call("POST", path(note) + "/resume").body();
    note.share("readers", "bea");
    assertThat(bea.call("POST", path(note) + "/pause").status()).isEqualTo(403);
    assertThat(state(note)).isEqualTo("HELD It ran as bea, who may no longer run the note.");

    note.share("runners", "bea");
    bea.call("POST", path(note) + "/resume").body();
    api.call("DELETE", "/v1/users/bea").body();
    assertThat(state(note)).isEqualTo("HELD It ran as bea, who has been removed.");
  }

  @Test
  void whatArrivesOrIsChangedOutsideOrPausedOrTrashedDoesNotFire() throws Exception {
    Map<String, Object> config = Map.of("cron", HOURLY, "cronExecutingUser", "mallory");
    Map<String, Object> file =
        Map.of("name", "moved", "config", config, "paragraphs", List.of(Map.of("text", "%md a")));
    TestNote imported =
        new TestNote(api, api.call("POST", "/notebook/import", file).body().asString());
    TestNote original = hourly(api.note("%md b"));
    TestNote clone =
        new TestNote(
            api, api.call("POST", "/notebook/" + original.id(), Map.of()).body().asString());
    TestNote paused = hourly(api.note("%md c"));
    api.call("POST", path(paused) + "/pause").body();
    TestNote trashed = hourly(api.note("%md d"));
    try (Browser browser = new Browser(api)) {
      browser.send(new Request.OpenNote(new NoteId(trashed.id()), null));
      assertThat(browser.next("NoteSchedule").at("/schedule/standing").asString()).isEqualTo("ON");
      api.call("PUT", "/notebook/" + trashed.id() + "/rename", Map.of("name", "/~Trash/d")).body();
      assertThat(browser.next("NoteSchedule").at("/schedule/reason").asString()).contains("trash");
    }
    TestNote changed = hourly(api.note("%md e"));
    Path location = fileOf(changed);
    eventually().until(() -> Files.readString(location).contains(HOURLY));
    Files.writeString(location, Files.readString(location).replace(HOURLY, "* * * * * ?"));
    eventually().until(() -> state(changed).startsWith("HELD It was changed in the note's file"));
    // The list has them without anyone opening their notes.
    eventually()
        .until(() -> api.get("/v1/schedules").findValuesAsString("noteId").contains(imported.id()));
    assertThat(state(imported)).startsWith("HELD It came with the note");
    assertThat(state(clone)).startsWith("HELD It came with the note");

    clock.toTheNextHour();

    awaitHistory(original, "FINISHED");
    Stream.of(imported, clone, paused, trashed, changed).forEach(this::awaitHistory);
    api.call("POST", path(imported) + "/resume").body();
    assertThat(Json.text(api.get(path(imported)), "user")).isEqualTo("admin");
  }

  @Test
  void aHistoryIsBounded() throws Exception {
    TestNote note = api.note("%md a");
    JsonNode first = api.call("POST", path(note) + "/runs").body();
    for (int count = 0; count < RunHistory.MAX_ENTRIES; count++) {
      eventually().until(() -> api.call("POST", path(note) + "/runs").status() == 200);
    }
    assertThat(api.get(path(note) + "/runs")).hasSize(RunHistory.MAX_ENTRIES);
    assertThat(folder.resolve("data/scheduled-runs/" + Json.text(first, "id") + ".zpln.gz"))
        .doesNotExist();
  }

  @Test
  void zeppelinsCallsOnTheRealClock() throws Exception {
    alarm = AlarmClock.SYSTEM;
    restartServer();
    try {
      TestNote note = api.note("%md tick");
      String cron = "/notebook/cron/" + note.id();
      assertThat(api.get(cron)).isEmpty();
      for (String faulty : List.of("nonsense", "", "0 0 0 1 1 ? 2001")) {
        assertThat(api.call("POST", cron, Map.of("cron", faulty)).status()).isEqualTo(400);
      }
      api.call("POST", cron, Map.of("cron", "* * * * * ?", "releaseResource", true)).body();
      assertThat(api.get(cron).toString())
          .isEqualTo("{\"cron\":\"* * * * * ?\",\"releaseResource\":true}");
      eventually()
          .until(
              () ->
                  api.get(path(note) + "/runs").findValuesAsString("status").stream()
                          .filter("FINISHED"::equals)
                          .count()
                      >= 2);
      api.call("DELETE", cron).body();
      assertThat(api.get(cron)).isEmpty();
    } finally {
      alarm = clock;
      restartServer();
    }
  }
}
