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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What code reaches through {@code z}. */
class NotebookCallsTest extends WithServer {
  private String inNewSetting(Map<String, ?> option) {
    return "%" + api.addSetting(option, Map.of()) + " ";
  }

  @Test
  void theLatestValueCrossesWorkersAndOutlivesTheServer() throws Throwable {
    String other = inNewSetting(Map.of());
    TestNote note = api.note("");
    assertThat(note.run("put a 1\ntake a\ntake absent")).isEqualTo("StringBuilder 1 null ");
    assertThat(note.run(other + "take a\nput a 2")).isEqualTo("StringBuilder 1 ");
    assertThat(note.run("take a")).isEqualTo("StringBuilder 2 ");
    note.run("hold b\nput c 3");
    assertThat(note.run(other + "take b"))
        .contains("'b' is in another worker, and cannot be copied");
    Path gate = folder.resolve("gate");
    note.write(0, other + "print waiting\nuntil " + gate + "\ntake c\ntake a");
    api.call("POST", note.jobPath(0)).body();
    eventually().until(() -> note.output(0).contains("waiting"));
    restartServerKeepingWorkers(() -> Files.writeString(gate, ""));
    TestNote again = note.as(api);
    again.awaitStatuses("FINISHED");
    assertThat(again.output(0)).isEqualTo("waiting\nStringBuilder 3 StringBuilder 2 ");
    assertThat(again.run("unput a\ntake a")).isEqualTo("null ");
    assertThat(again.run(other + "take a")).isEqualTo("null ");
  }

  @Test
  void isolatedNotesKeepTheirOwnValueAndIsolatedUsersTheirSecret() {
    String byNote = inNewSetting(Map.of("perNote", "isolated"));
    TestNote first = api.note("");
    first.run(byNote + "put same first");
    api.output(byNote + "put same second");
    assertThat(first.run(byNote + "take same")).contains("first");
    api.output(inNewSetting(Map.of("perUser", "isolated")) + "put mine secret");
    assertThat(api.output("take mine")).contains("secret");
    assertThat(api.addUser("nosy").output("take mine")).isEqualTo("null ");
  }

  @Test
  void anotherUsersValueIsPlainAndNeverCodeAndScopedUsersHaveTheirOwn() {
    Api other = api.addUser("otto");
    other.output(inNewSetting(Map.of()) + "put planted a;b");
    assertThat(api.output("take planted")).isEqualTo("String a;b ");
    assertThat(api.output("%script(interpolate=true) print {planted}")).contains("only a number");
    String scoped = inNewSetting(Map.of("perUser", "scoped"));
    api.output(scoped + "put own admin's");
    assertThat(other.output(scoped + "take own\nput own otto's")).isEqualTo("null ");
    assertThat(api.output(scoped + "take own")).contains("admin's");
    TestNote note = api.note("ask any\nput passed a;b", "%script(interpolate=true) print {passed}");
    note.share("runners", "otto");
    note.as(other).run(0);
    assertThat(text(note.run(1))).isEqualTo("a;b\n");
    note.as(other).runWith(0, Map.of("any", "a;b"));
    assertThat(text(note.run(1))).contains("only a number");
  }

  @Test
  void savedResultsCanBeInterpolatedUnlessTheyAreCut() {
    TestNote note = api.note("");
    note.run("%script(saveAs=word) length four");
    assertThat(note.run("%script(interpolate=true) print {word} {{word}} {unknown} ${word} {1}"))
        .isEqualTo("4 {word} {unknown} ${word} {1}\n");
    assertThat(note.run("print {word}")).isEqualTo("{word}\n");
    assertThat(note.run("%script(saveAs=rows) row x") + note.run("take rows"))
        .contains("Table Table[");
    assertThat(note.run("%script(saveAs=long) flood 100000")).endsWith("write the data to a file.");
    note.awaitStatuses("ERROR");
  }

  @Test
  void codeRunsParagraphsWithItsUsersRights() {
    TestNote target = api.note("fail first", "user");
    TestNote note = api.note("queue " + target.id(), "%script.side runAt 1");
    assertThat(note.run(0).path("code").asString()).isEqualTo("SUCCESS");
    target.awaitStatuses("ERROR", "FINISHED");
    assertThat(text(note.run(1))).contains("runs itself");
    Api reader = api.addUser("reed");
    assertThat(reader.output("queue " + target.id())).contains("No such note");
    target.share("readers", "reed");
    assertThat(reader.output("queue " + target.id())).contains("needs the right to run");
  }

  @Test
  void hooksSurroundLaterParagraphsAndOneThatFailsIsRemoved() {
    TestNote note = api.noteFor(api.addSetting(Map.of(), Map.of()), "");
    assertThat(note.run("before print 1\nafter print 3")).isEmpty();
    assertThat(note.run("print 2\nbefore fail broken")).isEqualTo("1\n2\n3\n");
    assertThat(note.run("print 2"))
        .isEqualTo("A pre_exec hook failed, and has been removed:\nbroken");
    assertThat(note.run("print 2")).isEqualTo("2\n3\n");
  }

  @Test
  void bindingsGoBothWaysFillFormsAndAreSaved() throws Exception {
    TestNote note = api.note("bind city Oslo\nwatch city", "%angular(form=simple) ${city=none}");
    NoteId id = new NoteId(note.id());
    Api runner = api.addUser("wendy");
    note.share("runners", "wendy");
    note.run(0);
    note.run(0);
    assertThat(text(note.run(1))).isEqualTo("Oslo");
    assertThat(note.paragraphs().get(1).at("/settings/forms")).isEmpty();
    try (Browser browser = new Browser(runner)) {
      browser.send(new Request.OpenNote(id, null));
      browser.send(new Request.Bind(id, "", "city", "\"a b\""));
      assertThat(
              browser
                  .next(message -> message.at("/changes/0/name").asString("").equals("heard"))
                  .at("/changes/0/binding/json")
                  .asString())
          .isEqualTo("[\"wendy\",\"Oslo\",\"a b\"]");
      browser.send(new Request.Bind(id, "elsewhere", "city", "1"));
      assertThat(browser.next("Refused").path("message").asString()).contains("No such paragraph");
    }
    restartServer();
    assertThat(note.as(api).run("bound city")).isEqualTo("a b");
    assertThat(text(note.as(api).run(1))).contains("only a number, a plain name");
    assertThat(note.as(api).runWith(1, Map.of("city", "given"))).isEqualTo("given");
    assertThat(note.as(api).run("%angular(form=simple) _${city=hidden} ${city=a,a|b}"))
        .isEqualTo("hidden a");
  }

  @Test
  void completionAnswersWhileAParagraphRunsAndCountsFromTheTextsStart() throws Exception {
    TestNote note = api.note("print started\nhang");
    api.call("POST", note.jobPath(0)).body();
    eventually().until(() -> note.output(0).contains("started"));
    assertThat(note.completions("\n%script(a=b)  print wo▮rd").toString())
        .contains("\"from\":21", "\"text\":\"woof\"");
    assertThat(note.offered("%nosuch x▮")).isEmpty();
    api.call("DELETE", note.jobPath(0)).body();
  }

  @Test
  void aNoteIsTrustedByItsOnlyWriterUntilAnotherWrites() throws Exception {
    TestNote note = api.note("");
    Api writer = api.addUser("walt");
    note.share("writers", "walt");
    NoteId imported =
        new NoteId(
            api.call("POST", "/notebook/import", Map.of("paragraphs", List.of()))
                .body()
                .asString());
    try (Browser browser = new Browser(api)) {
      browser.send(new Request.OpenNote(imported, null));
      assertThat(browser.next("NoteRights").path("trusted").asBoolean()).isFalse();
      note.write(0, "mine");
      browser.send(new Request.OpenNote(new NoteId(note.id()), null));
      awaitTrust(browser, note, true);
      note.as(writer).write(0, "theirs");
      awaitTrust(browser, note, false);
      browser.send(new Request.TrustNote(new NoteId(note.id()), true));
      awaitTrust(browser, note, true);
    }
  }

  /** Any change of rights on the server has them sent again, so earlier ones may be repeated. */
  private static void awaitTrust(Browser browser, TestNote note, boolean trusted) {
    eventually()
        .until(
            () -> browser.next("NoteRights"),
            rights ->
                rights.path("noteId").asString().equals(note.id())
                    && rights.path("trusted").asBoolean() == trusted);
  }
}
