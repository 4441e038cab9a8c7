package aloft.server.launch;

import static aloft.server.testing.Api.eventually;
import static aloft.server.testing.Api.text;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api.TestNote;
import aloft.server.testing.WithServer;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WorkerLifeTest extends WithServer {
  private ProcessHandle process(String verb) {
    return ProcessHandle.of(Long.parseLong(api.output(verb))).orElseThrow();
  }

  @Test
  void aWorkerIsAProcessOfItsOwn() {
    assertThat(process("pid").parent()).contains(ProcessHandle.current());
  }

  @Test
  void aWorkerThatCannotStartSaysWhyEachTime() {
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(api.output("%broken print hello"))
          .contains("did not start", "exit status was 1", "the engine has no fuel");
    }
  }

  @Test
  void aWorkerThatDiesFailsItsRunsAndIsReplaced() {
    ProcessHandle first = process("pid");
    TestNote note = api.note("wait\ndie last words", "print never");
    api.call("POST", note.jobPath(0)).body();
    api.call("POST", note.jobPath(1)).body();
    note.awaitStatuses("RUNNING", "PENDING");

    api.output("%side release");

    note.awaitStatuses("ERROR", "ERROR");
    assertThat(note.output(0)).contains("exit status was 43").endsWith("last words");
    assertThat(process("pid")).isNotEqualTo(first);
  }

  @Test
  void aKilledWorkerIsExplained() {
    ProcessHandle worker = process("pid");
    TestNote note = api.note("hang");
    CompletableFuture<JsonNode> result = note.startRun(0);
    note.awaitStatuses("RUNNING");

    worker.destroyForcibly();

    assertThat(text(result.join())).contains("it was killed");
    assertThat(api.output("print back")).isEqualTo("back\n");
  }

  @Test
  void aRestartEndsCodeThatIgnoresACancel() {
    ProcessHandle worker = process("pid");
    ProcessHandle child = process("child");
    TestNote note = api.note("ignore");
    api.call("POST", note.jobPath(0)).body();
    note.awaitStatuses("RUNNING");
    api.call("DELETE", note.jobPath(0)).body();

    api.call("PUT", "/interpreter/setting/restart/script").body();

    note.awaitStatuses("ABORT");
    assertThat(process("pid")).isNotEqualTo(worker);
    eventually().until(() -> !worker.isAlive() && !child.isAlive());
  }

  @Test
  void stoppingTheServerStopsItsWorkersAndSavesTheirOutput() throws IOException {
    ProcessHandle worker = process("pid");
    TestNote note = api.note("print so far\nhang");
    api.call("POST", note.jobPath(0)).body();
    eventually().until(() -> !note.output(0).isEmpty());

    restartServer();

    assertThat(worker.isAlive()).isFalse();
    TestNote reopened = new TestNote(api, note.id());
    assertThat(reopened.all("status")).containsExactly("ABORT");
    assertThat(reopened.output(0)).isEqualTo("so far\nThe server was stopped.");
  }
}
