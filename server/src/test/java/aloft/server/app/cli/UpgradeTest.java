package aloft.server.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.platform.store.Database;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Client;
import aloft.server.testing.FirstReleaseDatabase;
import aloft.server.testing.ReleasedFolder;
import aloft.server.testing.Rows;
import aloft.server.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Finds all that a released Aloft stored. ReleasedFolderTest adds what needs real interpreters. */
class UpgradeTest {
  @TempDir Path folder;

  @Test
  void theFirstStartAndTheNextFindEverything() throws IOException {
    ReleasedFolder.unpackInto(folder);
    for (int start = 0; start < 2; start++) {
      try (Server server = TestServer.start(folder)) {
        Api admin = new Api(server.link());
        assertNotes(admin);
        assertAccess(admin);
        assertSchedule(admin);
      }
    }
  }

  @Test
  void aHistoryOfRunsKeepsItsOrderAndItsFailuresCanBeRepeated() throws IOException {
    Path notes = Files.createDirectories(folder.resolve("data/notebook"));
    Files.writeString(
        notes.resolve("Old_2ABCDEFGH.zpln"),
        "{\"id\": \"2ABCDEFGH\", \"paragraphs\": [{\"text\": \"%md a\"}]}");
    String run =
        """
        {"id": "%s", "status": "FAILED", "user": "admin", "byHand": false, "startedAt": %d,
         "endedAt": 0, "firings": 1, "message": "", "hasOutputs": false}""";
    String runs =
        "{\"runs\": [%s, %s]}"
            .formatted(run.formatted("b", 1_800_000_000_000L), run.formatted("a", 1));
    FirstReleaseDatabase.write(
        folder.resolve("data"),
        List.of(
            Database.Sql.of(
                "INSERT INTO document VALUES ('scheduledRuns', '2ABCDEFGH', ?)", runs)));

    try (Server server = TestServer.start(folder)) {
      Api admin = new Api(server.link());
      String path = "/v1/notes/2ABCDEFGH/schedule/runs";
      assertThat(admin.get(path).findValuesAsString("id")).containsExactly("b", "a");
      assertThat(admin.call("POST", path + "/b/repeat").body().at("/input/scheduledAt").asLong())
          .isEqualTo(1_800_000_000_000L);
    }
  }

  private static void assertNotes(Api admin) {
    assertThat(admin.get("/notebook").findValuesAsString("path"))
        .containsExactlyInAnyOrder("/Tables", "/team/Report");
    TestNote report = admin.noteAt("/team/Report");
    assertThat(report.all("text")).containsExactly("%sh echo second", "%md In the journal");
    assertThat(report.output(0)).isEqualTo("second\n");
    assertThat(new Rows(admin.noteAt("/Tables")).csv()).hasLineCount(3001).endsWith("\n2999\r\n");

    String revisions = "/notebook/" + report.id() + "/revision";
    assertThat(admin.get(revisions).findValuesAsString("message"))
        .containsExactly("The first draft");
    JsonNode draft = admin.get(revisions + "/" + admin.get(revisions).at("/0/id").asString());
    assertThat(Api.text(draft.at("/paragraphs/0/results"))).isEqualTo("first\n");
  }

  private void assertAccess(Api admin) throws IOException {
    Client client = new Client(admin.server());
    Api ada = client.as("ada", "password of ada");
    Api ben = client.as("ben", "password of ben");
    Api cyd = client.as("cyd", "password of cyd");
    TestNote report = admin.noteAt("/team/Report");
    Map<String, String> title = Map.of("title", "A title");

    assertThat(ada.call("PUT", report.paragraphPath(0), title).status()).isEqualTo(200);
    assertThat(report.as(ben).output(0)).isEqualTo("second\n");
    assertThat(ben.call("PUT", report.paragraphPath(0), title).status()).isEqualTo(403);
    assertThat(cyd.get("/notebook")).isEmpty();
    assertThat(ada.get("/credential").at("/userCredentials/warehouse/username").asString())
        .isEqualTo("ada");
    Api program = new Api(admin.server(), Files.readString(folder.resolve("api-token")));
    assertThat(program.get("/v1/me").path("user").asString()).isEqualTo("ada");
  }

  private static void assertSchedule(Api admin) {
    JsonNode schedule = admin.get("/v1/notes/" + admin.noteAt("/team/Report").id() + "/schedule");
    assertThat(schedule.path("standing").asString()).isEqualTo("ON");
    assertThat(schedule.path("user").asString()).isEqualTo("ada");
    assertThat(schedule.at("/timing/cron").asString()).isEqualTo("0 0 6 1 1 ? 2099");
    assertThat(schedule.at("/timing/zone").asString()).isEqualTo("Europe/Oslo");
  }
}
