package aloft.server.execution.run;

import static aloft.server.testing.Api.eventually;
import static aloft.server.testing.Api.text;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.WithServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Notes that call others, on a server with room for three workers. */
class CalledNotesTest extends WithServer {
  @Override
  protected Map<String, String> conf() {
    return Map.of("aloft.properties", "workers.max=3");
  }

  private TestNote at(String path, String... texts) {
    return api.addNote(path, "script", texts);
  }

  private static String callPath(String output) {
    Matcher link = Pattern.compile("#/calls/(\\w+)/([\\w-]+)").matcher(output);
    assertThat(link.find()).as(output).isTrue();
    return "/v1/notes/" + link.group(1) + "/calls/" + link.group(2);
  }

  private void awaitOnlyTheCallersWorker() {
    eventually().until(() -> api.workersOf("script").size() == 1);
  }

  @Test
  void callsOfOneNoteRunSideBySideAndKeepTheirOwnOutputs() {
    TestNote job = at("/one/job", "meet\nget", "exit day", "fail never");
    String both =
        "calls job day=mon mine=%1$s/a other=%1$s/b | /one/job day=tue mine=%1$s/b other=%1$s/a"
            .formatted(folder);
    TestNote note = at("/one/main", "set callers\n" + both);
    String output = text(note.run(0));
    assertThat(output).contains("/one/job</a>: finished after").endsWith("[mon, tue]");
    assertThat(job.all("status")).containsOnly("READY");

    String path = callPath(output);
    assertThat(api.get(path).path("status").asString()).isEqualTo("FINISHED");
    assertThat(api.get(path + "/note").findValuesAsString("text"))
        .contains("null")
        .anyMatch(each -> each.matches("Exited with: (mon|tue)\n"));
    assertThat(api.addUser("nosy").call("GET", path + "/note").status()).isEqualTo(404);
    api.call("DELETE", "/notebook/" + job.id()).body();
    try (Stream<Path> files = Files.walk(folder.resolve("data/calls"))) {
      assertThat(files.map(Path::toString))
          .noneMatch(file -> file.contains(path.substring(path.lastIndexOf('/'))));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Test
  void aFailureATimeOutAndACancelReachTheOtherSide() {
    TestNote job = at("/two/job", "fail broken");
    TestNote note = at("/two/main", "call ./job");
    assertThat(text(note.run(0)))
        .contains(
            "failed after", "The call of /two/job did not finish. Paragraph 1 failed: broken");
    job.write(0, "print hanging\nhang");
    assertThat(note.run("call ./job timeout=0.5")).contains("timed out after 0.5 s");
    awaitOnlyTheCallersWorker();

    note.write(0, "call ./job");
    api.call("POST", note.jobPath(0)).body();
    eventually().until(() -> note.output(0).contains(": running"));
    String path = callPath(note.output(0));
    eventually()
        .until(() -> api.get(path + "/note").findValuesAsString("text").contains("hanging\n"));
    api.call("DELETE", note.jobPath(0)).body();
    note.awaitStatuses("ABORT");
    eventually().until(() -> api.get(path).path("status").asString().equals("CANCELLED"));
    awaitOnlyTheCallersWorker();
  }

  @Test
  void nestedCallsPastTheCapacityEndAndACycleIsRefused() {
    at("/three/leaf", "exit n");
    at("/three/middle", "calls leaf n=1 | leaf n=2", "exit n");
    TestNote note = at("/three/main", "calls middle n=a | middle n=b | middle n=c");
    assertThat(text(note.run(0))).endsWith("[a, b, c]");
    assertThat(note.run("call main")).contains("nested at most 5 deep");
    awaitOnlyTheCallersWorker();
  }

  @Test
  void aCallNeedsTheRightToRunAndARunnersValueIsNeverCode() {
    Api runner = api.addUser("ruth");
    TestNote job = at("/four/job", "%script(form=simple) print ${word}");
    assertThat(runner.output("call /four/job")).contains("No such note: /four/job");
    job.share("readers", "ruth");
    assertThat(runner.output("call /four/job")).contains("needs the right to run");
    job.share("runners", "ruth");
    assertThat(runner.output("call /four/job word=a;b")).contains("only a number");
    runner.output("queue ../four/job");
    job.awaitStatuses("FINISHED");
  }
}
