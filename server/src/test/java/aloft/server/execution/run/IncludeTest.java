package aloft.server.execution.run;

import static aloft.server.testing.Api.eventually;
import static aloft.server.testing.Api.text;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.api.socket.Request;
import aloft.server.notes.model.NoteId;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Browser;
import aloft.server.testing.WithServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Paragraphs that run other notes' code with {@code %run}. */
class IncludeTest extends WithServer {
  private TestNote at(String path, String... texts) {
    return api.addNote(path, "script", texts);
  }

  @Test
  void nestedNotesRunInTheCallersSessionsWithTheirArguments() {
    String other = api.addSetting(Map.of("perNote", "scoped"), Map.of());
    at("/one/lib/inner most", "ask day\nask city");
    TestNote library =
        at(
            "/one/lib/common",
            "%md not shown",
            "print first",
            "%" + other + " set kept",
            "%run 'inner most' $city=\"Os \\\"lo\"");
    TestNote note =
        at(
            "/one/jobs/main",
            "%run\n../lib/common $day=mon # why\n%run /one/lib/inner most // too",
            "%" + other + " get");
    assertThat(text(note.run(0))).isEqualTo("first\n[mon][Os \"lo][][]");
    assertThat(text(note.run(1))).isEqualTo("kept");
    assertThat(note.runWith(0, Map.of("city", "Rome"))).endsWith("[mon][Os \"lo][][Rome]");
    assertThat(library.all("status")).containsOnly("READY");
    assertThat(note.run("%run ../lib/inner most $day=\"${when=today}!\"")).startsWith("[today!]");
  }

  @Test
  void aFailureNamesItsPlaceAndStopsTheRest() {
    TestNote library = at("/two/lib", "print before", "fail broken", "print after");
    TestNote note = at("/two/main", "%run ./lib");
    assertThat(text(note.run(0)))
        .contains(
            "before",
            "In /two/lib, paragraph 2, line 1: broken",
            "#/notebook/" + library.id() + "?paragraph")
        .doesNotContain("after");
    note.awaitStatuses("ERROR");
    assertThat(note.run("%run")).contains("needs the path");
    assertThat(note.run("%run ./lib\n\nprint 1")).contains("Line 3 is no part");
    library.write(1, "%run ./main");
    assertThat(note.run("%run ./lib"))
        .contains("/two/main → /two/lib → /two/main")
        .doesNotContain("before");
  }

  @Test
  void aNoteThatMayNotBeReadIsLikeOneThatIsMissing() {
    Api reader = api.addUser("rita");
    TestNote note = reader.addNote("/three/main", "script", "%run ./lib");
    String missing = text(note.run(0));
    TestNote library = at("/three/lib", "user");
    assertThat(text(note.run(0))).isEqualTo(missing).contains("No such note: /three/lib");
    library.share("readers", "rita");
    assertThat(text(note.run(0))).isEqualTo("rita");
  }

  @Test
  void laterRunsWaitForItAndACancelEndsIt() {
    Path gate = folder.resolve("gate");
    String other = "%" + api.addSetting(Map.of(), Map.of());
    TestNote library = at("/four/lib", "print waiting\nuntil " + gate, other + " set late");
    TestNote note = at("/four/main", "%run ./lib", other + " get");
    api.call("POST", note.jobPath(0)).body();
    api.call("POST", note.jobPath(1)).body();
    eventually().until(() -> note.output(0).contains("waiting"));
    api.output("%script.side touch " + gate);
    note.awaitStatuses("FINISHED", "FINISHED");
    assertThat(note.output(1)).isEqualTo("late");

    library.write(0, "print hanging\nhang");
    api.call("POST", note.jobPath(0)).body();
    eventually().until(() -> note.output(0).contains("hanging"));
    api.call("DELETE", note.jobPath(0)).body();
    note.awaitStatuses("ABORT", "FINISHED");
    assertThat(text(note.run(1))).isEqualTo("late");
  }

  @Test
  void staleMarksFollowAnEditInAnySetting() throws Throwable {
    String other = "%" + api.addSetting(Map.of(), Map.of());
    TestNote inner = at("/five/inner", other + " define x:far");
    TestNote library = at("/five/lib", "%run ./inner", "define x:near", "%md words");
    TestNote first =
        at("/five/main", "%run ./lib", "use x:near", other + " use x:far", "print apart");
    first.runEach();
    restartServerKeepingWorkers(() -> {});
    TestNote note = first.as(api);
    library.as(api).write(2, "%md other words");
    assertThat(note.staleReasons()).isEmpty();
    try (Browser browser = new Browser(api)) {
      browser.send(new Request.OpenNote(new NoteId(note.id()), null));
      assertThat(browser.next("StaleMarks").path("marks")).isEmpty();
      inner.as(api).write(0, other + " define x:far\nprint new");
      assertThat(browser.next("StaleMarks").path("marks")).hasSize(3);
    }
    assertThat(note.staleReasons())
        .containsExactly(
            "A note that it includes has changed since it ran",
            "Uses `near` from paragraph 1, which is stale",
            "Uses `far` from paragraph 1, which is stale");
    assertThat(note.runStale()).hasSize(3);
    assertThat(note.staleReasons()).isEmpty();
    api.call("DELETE", "/notebook/" + inner.id()).body();
    assertThat(note.staleReasons()).hasSize(3);
  }

  @Test
  void aRestartOfTheServerRepeatsNoIncludedCode() throws Throwable {
    Path count = folder.resolve("count");
    at("/six/lib", "append " + count, "print hanging\nhang");
    TestNote note = at("/six/main", "%run ./lib", "print next");
    api.call("POST", note.jobPath() + "?blocking=false").body();
    eventually().until(() -> note.output(0).contains("hanging"));
    restartServerKeepingWorkers(() -> {});
    eventually().until(() -> note.as(api).output(0).contains("The server was restarted"));
    assertThat(count).hasContent("x");
    assertThat(note.as(api).output(1)).isEmpty();
  }

  @Test
  void anExitEndsTheRunOfTheWholeNoteWithSuccess() {
    at("/seven/lib", "exit", "print rest");
    TestNote note = at("/seven/main", "print first", "%run ./lib", "print never");
    for (String how : List.of("", "&isolated=true")) {
      api.call("POST", note.jobPath() + "?blocking=true" + how).body();
      note.awaitStatuses("FINISHED", "FINISHED", "READY");
      assertThat(note.output(1)).isEmpty();
    }
  }

  @Test
  void theEditorKnowsIncludedCodeBeforeItHasRun() throws InterruptedException {
    at("/eight/lib", "print shared", "%script.side print other");
    TestNote note = at("/eight/main", "%run ./lib", "print 1");
    note.run(1);
    assertThat(note.problems(1, "bad").findValuesAsString("message"))
        .containsExactly("[print shared, bad]");
  }
}
