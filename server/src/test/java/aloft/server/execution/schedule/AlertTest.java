package aloft.server.execution.schedule;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.execution.launch.machine.LocalMachine;
import aloft.server.execution.launch.machine.WorkerLog;
import aloft.server.platform.Json;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.WebhookReceiver;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import jakarta.mail.Multipart;
import jakarta.mail.internet.MimeMessage;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AlertTest extends WithSchedules {
  private static final String DESTINATIONS = "/v1/alert-destinations";

  private final WebhookReceiver everything = new WebhookReceiver();
  private final WebhookReceiver team = new WebhookReceiver();
  private final GreenMail smtp =
      new GreenMail(new ServerSetup(0, "127.0.0.1", "smtp").dynamicPort());

  @Override
  protected Map<String, String> conf() {
    smtp.start();
    return Map.of(
        "aloft.properties",
        """
        alerts.webhook=%s
        mail.host=127.0.0.1
        mail.port=%d
        mail.security=none
        mail.from=aloft@example.com
        """
            .formatted(everything.url(), smtp.getSmtp().getPort()));
  }

  @AfterAll
  void stopReceivers() {
    smtp.stop();
    everything.close();
    team.close();
  }

  private void define(String name, Map<String, String> fields) {
    api.call("PUT", DESTINATIONS + "/" + name, fields).body();
  }

  private Api.Reply subscribe(TestNote note, String list, String... names) {
    return note.api().call("PUT", path(note) + "/alerts", Map.of(list, List.of(names)));
  }

  private List<MimeMessage> mailsTo(String address) throws Exception {
    List<MimeMessage> mails = new ArrayList<>();
    for (MimeMessage mail : smtp.getReceivedMessages()) {
      if (mail.getHeader("To", ",").equals(address)) {
        mails.add(mail);
      }
    }
    return mails;
  }

  private void awaitEmptyOutbox() {
    eventually().until(() -> api.metrics().contains("aloft_alerts_waiting 0.0"));
  }

  @Test
  void theLastFailureTheRecoveryAndAPauseByTheServerAreEachHeardOnce() throws Exception {
    define("team", Map.of("url", team.url()));
    define("oncall", Map.of("address", "oncall@example.com"));
    TestNote note = hourly(failing(), Map.of("retries", 1, "retryDelaySeconds", 0));
    subscribe(note, "alertsTo", "team", "oncall").body();

    clock.toTheNextHour();
    String runId = Json.text(awaitHistory(note, "FAILED", "FAILED").get(0), "id");
    repair(note);
    clock.toTheNextHour();
    awaitHistory(note, "FINISHED", "FAILED", "FAILED");
    clock.toTheNextHour();
    awaitHistory(note, "FINISHED", "FINISHED", "FAILED", "FAILED");
    api.call("POST", path(note) + "/pause").body();
    Api gus = api.addUser("gus");
    note.share("runners", "gus");
    gus.call("POST", path(note) + "/resume").body();
    note.share("readers", "gus");

    List<JsonNode> heard = everything.await(note.id(), "FAILED", "RECOVERED", "PAUSED");
    assertThat(team.await(note.id(), "FAILED", "RECOVERED", "PAUSED")).isEqualTo(heard);
    assertThat(Json.text(heard.get(0), "text"))
        .startsWith("Failed: /tests/")
        .contains("attempt 2", "Paragraph 1 failed")
        .endsWith(api.server().resolve("/") + "#/schedules/" + note.id() + "/" + runId);
    assertThat(Json.text(heard.get(2), "text")).contains("gus, who may no longer run");
    eventually().until(() -> mailsTo("oncall@example.com").size() == 3);
    MimeMessage first = mailsTo("oncall@example.com").get(0);
    assertThat(first.getSubject()).startsWith("Failed: /tests/");
    assertThat(first.getContent().toString()).contains("Paragraph 1 failed", runId);
  }

  @Test
  void aTimeOutIsHeard() {
    TestNote note = api.noteFor(api.addSetting(Map.of(), Map.of()), "hang");
    hourly(note, Map.of("limitSeconds", 60));
    clock.toTheNextHour();
    awaitHistory(note, "RUNNING");

    clock.advance(Duration.ofMinutes(1));

    everything.await(note.id(), "TIMED_OUT");
  }

  @Test
  void firingsThatTheServerMissedAreHeard() throws Throwable {
    TestNote note = hourly(api.note("%md a"));
    clock.toTheNextHour();
    awaitHistory(note, "FINISHED");

    restartServerKeepingWorkers(() -> clock.advance(Duration.ofMinutes(3 * 60 + 10)));

    assertThat(Json.text(everything.await(note.id(), "MISSED").get(0), "text"))
        .contains("2 later ones", "not running");
  }

  @Test
  void aNoteThatCannotFollowAnotherIsHeard() {
    TestNote load = hourly(api.note("%md load"));
    TestNote sum =
        hourly(
            failing(),
            Map.of("cron", "", "after", load.id(), "retries", 1, "retryDelaySeconds", 86_400));
    clock.toTheNextHour();
    awaitHistory(sum, "FAILED");

    clock.toTheNextHour();

    everything.await(sum.id(), "SKIPPED");
    api.call("PUT", "/notebook/" + load.id() + "/rename", Map.of("name", "/~Trash/load")).body();
    assertThat(state(sum)).startsWith("ON The note that it runs after is in the trash");
  }

  /** Returns the file of a note that has been saved with its schedule. */
  private Path savedFileOf(TestNote note) throws Exception {
    Path file = fileOf(note);
    eventually().until(() -> Files.readString(file).contains(HOURLY));
    return file;
  }

  @Test
  void aScheduleThatStopsBecauseOfItsFileIsHeard() throws Exception {
    TestNote damaged = hourly(api.note("%md a"));
    TestNote gone = hourly(api.note("%md b"));
    TestNote unscheduled = hourly(api.note("%md c"));
    Path damagedFile = savedFileOf(damaged);
    String whole = Files.readString(damagedFile);
    Files.writeString(damagedFile, "<<<<<<< HEAD\n" + whole);
    Files.delete(savedFileOf(gone));
    Path edited = savedFileOf(unscheduled);
    Files.writeString(edited, Files.readString(edited).replace(HOURLY, ""));
    api.get("/notebook-repositories/reload");

    clock.toTheNextHour();

    everything.await(damaged.id(), "SKIPPED");
    assertThat(api.get("/v1/schedules").toString()).contains("file cannot be read");
    assertThat(everything.await(gone.id(), "SKIPPED").toString())
        .contains("no longer in the notes");
    assertThat(everything.await(unscheduled.id(), "PAUSED").toString()).contains("was removed");
    Files.writeString(damagedFile, whole);
    api.get("/notebook-repositories/reload");
    assertThat(state(damaged)).isEqualTo("ON ");
  }

  @Test
  void usersTextStaysTextAndSecretsAreMasked() {
    Map<String, String> credential =
        Map.of("entity", "db", "username", "me", "password", "hunter2!");
    api.call("PUT", "/credential", credential).body();
    String error =
        "<!channel> @here <https://example.com|click> [a](b) hunter2! db?password=opensesame key-1234 ";
    TestNote note =
        api.noteFor(api.addSetting(Map.of(), Map.of()), "fail " + error + everything.url());
    api.call("PUT", "/notebook/" + note.id() + "/rename", Map.of("name", "/<@U1> & co")).body();
    hourly(note, Map.of("params", Map.of("apiKey", "key-1234")));

    clock.toTheNextHour();

    JsonNode body = everything.await(note.id(), "FAILED").get(0);
    assertThat(body.toString())
        .contains("&lt;!channel&gt;", "&amp; co", "password=********")
        .doesNotContain("<", "@here", "https://example", "](", "hunter2", "opensesame", "key-1234")
        .doesNotContain(WebhookReceiver.SECRET, "#token");
    assertThat(api.get(path(note) + "/runs").at("/0/message").asString())
        .doesNotContain("hunter2", "opensesame", "key-1234");
    assertThat(body.at("/blocks/1/text/type").asString()).isEqualTo("plain_text");
  }

  @Test
  void alertsArriveInOrderAfterAnOutageAndARestart() throws Exception {
    define("down", Map.of("url", team.url()));
    TestNote note = hourly(failing());
    subscribe(note, "alertsTo", "down").body();
    team.status = 503;
    clock.toTheNextHour();
    awaitHistory(note, "FAILED");
    repair(note);
    clock.toTheNextHour();
    everything.await(note.id(), "FAILED", "RECOVERED");
    eventually().until(() -> api.get(DESTINATIONS).toString().contains("status 503"));

    try {
      restartServer();
      int refusedBefore = team.refused.get();
      eventually().until(() -> team.refused.get() > refusedBefore);
    } finally {
      team.status = 200;
    }

    team.await(note.id(), "FAILED", "RECOVERED");
    awaitEmptyOutbox();
    everything.await(note.id(), "FAILED", "RECOVERED");
  }

  @Test
  void onlyAdminsDefineDestinationsAndNobodyIsToldAUrl() throws Exception {
    Api uma = api.addUser("uma");
    TestNote note = hourly(uma.note("%md a"));
    assertThat(uma.call("PUT", DESTINATIONS + "/mine", Map.of("url", team.url())).status())
        .isEqualTo(403);
    assertThat(subscribe(note, "alertsTo", team.url()).status()).isEqualTo(400);
    for (Map<String, String> faulty :
        List.of(
            Map.<String, String>of(),
            Map.of("url", "not a URL " + WebhookReceiver.SECRET),
            Map.of("url", team.url(), "user", "uma"),
            Map.of("address", "a@example.com\r\nBcc: b@example.com"),
            Map.of("address", "a@example.com", "user", "nobody"))) {
      Api.Reply reply = api.call("PUT", DESTINATIONS + "/faulty", faulty);
      assertThat(reply.status() + reply.message())
          .startsWith("400")
          .doesNotContain(WebhookReceiver.SECRET);
    }

    define("chat", Map.of("url", team.url()));
    define("list", Map.of("address", "list@example.com"));
    api.call("POST", DESTINATIONS + "/chat/test").body();
    team.await("", "TEST");
    subscribe(note, "alertsTo", "chat", "list").body();

    assertThat(uma.get(DESTINATIONS).toString()).contains("chat").doesNotContain("example.com");
    assertThat(api.get(DESTINATIONS) + " " + api.get("/configurations/all"))
        .doesNotContain(WebhookReceiver.SECRET);
    for (String file : List.of("aloft.db", "aloft.db-wal")) {
      assertThat(Files.readString(folder.resolve("data/" + file), StandardCharsets.ISO_8859_1))
          .doesNotContain(team.url());
    }
    api.call("DELETE", DESTINATIONS + "/chat").body();
    assertThat(Json.texts(uma.get(path(note)).path("alerts"), "alertsTo")).containsExactly("list");
  }

  @Test
  void workersDoNotInheritTheServersWebhook() {
    Map<String, String> variables = Map.of("ALOFT_ALERTS_WEBHOOK", team.url(), "OTHER", "kept");

    assertThat(new LocalMachine(new WorkerLog(folder.resolve("log")), variables).environment())
        .containsEntry("OTHER", "kept")
        .doesNotContainKey("ALOFT_ALERTS_WEBHOOK");
  }

  @Test
  void aReportIsMailedWithoutItsCodeToThoseWhoMayReadTheNoteWhenItIsSent() throws Exception {
    Path viewer =
        Files.createDirectories(folder.resolve("installation/viewer")).resolve("viewer.js");
    Files.writeString(viewer, "draw()");
    for (String user : List.of("ann", "bob", "eve")) {
      api.addUser(user);
      define(user, Map.of("address", user + "@example.com", "user", user));
    }
    define("all", Map.of("address", "all@example.com"));
    TestNote note =
        api.noteFor(
            api.addSetting(Map.of(), Map.of()), "%md # Größe", "set private code\nrow <b>cell");
    hourly(note, Map.of("params", Map.of("apiKey", "key-1234"))).share("readers", "ann", "bob");
    assertThat(subscribe(note, "reportTo", "all").message()).contains("user's own");
    assertThat(subscribe(note, "reportTo", "eve").message()).contains("may not read");
    subscribe(note, "reportTo", "ann", "bob").body();
    note.share("readers", "ann");

    clock.toTheNextHour();
    awaitHistory(note, "FINISHED");
    awaitEmptyOutbox();

    assertThat(mailsTo("bob@example.com")).isEmpty();
    assertThat(mailsTo("ann@example.com")).hasSize(1);
    Multipart parts = (Multipart) mailsTo("ann@example.com").get(0).getContent();
    assertThat(
            ((Multipart) parts.getBodyPart(0).getContent()).getBodyPart(1).getContent().toString())
        .contains("<h1>Größe</h1>", "&lt;b&gt;cell</td>");
    assertThat(parts.getBodyPart(1).getFileName()).endsWith(".html");
    assertThat(parts.getBodyPart(1).getContent().toString())
        .contains("Größe", "draw()")
        .doesNotContain("private code", "key-1234");
    everything.await(note.id());

    api.call("DELETE", "/v1/users/ann").body();
    assertThat(api.get(DESTINATIONS).findValuesAsString("name")).doesNotContain("ann");
  }
}
