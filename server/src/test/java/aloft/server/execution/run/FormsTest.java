package aloft.server.execution.run;

import static aloft.server.testing.Api.eventually;
import static aloft.server.testing.Api.text;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.api.socket.Request;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.ParagraphId;
import aloft.server.platform.Json;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Browser;
import aloft.server.testing.WithServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class FormsTest extends WithServer {
  private static final String ECHO = "%angular(form=simple) ";

  private static JsonNode settings(TestNote note) {
    return note.paragraphs().get(0).path("settings");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          [${a}]                                   ¦ []
          ${a=x y} ${a=z}                          ¦ x y z
          ${max age(Oldest (years))=30}            ¦ 30
          ${a=2,1(One)|2(Two)}                     ¦ 2
          ${checkbox:a=x|y,x|y|z}                  ¦ x,y
          ${checkbox( or ):a='x|y'|z,'x|y'|z}      ¦ 'x|y' or z
          t _${n=1} $${wide=2}                     ¦ t 1 2
          'sales_${year=2024}_${month=1}'          ¦ 'sales_2024_1'
          ${number:n=-2.5} ${date:d=2024-02-29}    ¦ -2.5 2024-02-29
          ${daterange:p=2024-01-01|2024-01-31}     ¦ '2024-01-01' and '2024-01-31'
          ${daterange(/):p=2024-01-01|2024-01-31}  ¦ 2024-01-01/2024-01-31
          ${number:n=1,000}                        ¦ Enter a number, such as 1000 or 2.5, for 'n'.
          ${date:d=2023-02-29}                     ¦ Enter a date, such as 2024-01-31, for 'd'.
          ${daterange:p=2024-02-01|2024-01-31}     ¦ Enter a first date, and a last that is no earlier, for 'p'.
          ${hivevar:x} ${env:HOME} ${X:-d} ${#a}   ¦ ${hivevar:x} ${env:HOME} ${X:-d} ${#a}
          \\${a} \\$${b} ${unclosed                ¦ ${a} $${b} ${unclosed
          $${a}^2$$ $${"k":1}$$                    ¦ $${a}^2$$ $${"k":1}$$
          """)
  void aTemplateGivesItsDefault(String template, String expected) {
    assertThat(api.output(ECHO + template)).isEqualTo(expected);
  }

  @Test
  void manyUnclosedTemplatesAreReadQuickly() {
    String code = "${a=(".repeat(400_000);
    assertThat(api.output(ECHO + code)).isEqualTo(code);
  }

  @Test
  void formsAreSavedAsZeppelinKeepsThemAndFollowTheText() throws IOException {
    TestNote note = api.note(ECHO + "${a(Label)=1,1(One)|2} ${checkbox:b=x,x|y} _${c=3} $${d=4}");
    assertThat(note.runWith(0, Map.of("a", 2, "b", List.of("y", "gone"), "c", "$1\\", "d", "no")))
        .isEqualTo("2 y $1\\ 4");
    restartServer();
    note = note.as(api);
    assertThat(settings(note).path("params")).hasToString("{\"a\":\"2\",\"b\":[\"y\",\"gone\"]}");
    assertThat(settings(note).path("forms").propertyNames()).containsExactly("a", "b");
    assertThat(settings(note).at("/forms/a"))
        .isEqualTo(
            Json.MAPPER.readTree(
                """
                {"type": "Select", "name": "a", "displayName": "Label", "hidden": false, "defaultValue": "1",
                 "options": [{"value": "1", "displayName": "One"}, {"value": "2", "displayName": "2"}]}
                """));
    assertThat(api.get("/notebook/" + note.id()).at("/noteForms/d/type").asString())
        .isEqualTo("TextBox");
    assertThat(note.run(ECHO + "${a}")).isEqualTo("2");
    assertThat(settings(note).path("forms").propertyNames()).containsExactly("a");
  }

  @Test
  void aNotesParamsLastOnlyForItsRun() {
    TestNote note = api.note("ask who");
    note.runWith(0, Map.of("who", "kept"));
    api.call("POST", note.jobPath() + "?blocking=true", Map.of("params", Map.of("who", "passing")))
        .body();
    assertThat(note.output(0)).isEqualTo("[passing]");
    assertThat(text(note.run(0))).isEqualTo("[kept]");
  }

  @Test
  void aNotesParamsFillTheFormsAtItsTopAndMayJoinTicksByCommas() {
    TestNote note = api.note(ECHO + "$${day=mon} ${checkbox(+):tick=a,a|b|c}");
    Map<String, String> params = Map.of("day", "tue", "tick", "b,gone,c");
    api.call("POST", note.jobPath() + "?blocking=true", Map.of("params", params)).body();
    assertThat(note.output(0)).isEqualTo("tue b+c");
    assertThat(text(note.run(0))).isEqualTo("mon a");
  }

  @Test
  void twentyCallersEachGetTheirOwnResult() {
    TestNote note = api.note("%script.side ask n");
    String path = "/notebook/run/" + note.id() + "/" + note.paragraphId(0);
    var replies =
        IntStream.range(0, 20)
            .mapToObj(n -> api.start("POST", path, Map.of("params", Map.of("n", n))))
            .toList();
    for (int n = 0; n < 20; n++) {
      assertThat(text(replies.get(n).join().body())).isEqualTo("[" + n + "]");
    }
  }

  @Test
  void aRunnersAnswerNeverBecomesCodeForAnyone() throws Exception {
    TestNote note = api.note("%script(form=simple) print ${a=1,1|x y}", "%md ${a}");
    Api runner = api.addUser("rita");
    note.share("runners", "rita");
    assertThat(note.as(runner).runWith(0, Map.of("a", "x y"))).isEqualTo("x y\n");
    assertThat(note.as(runner).runWith(1, Map.of("a", "<b>*x*</b>"))).contains("&lt;b&gt;*x*");
    try (Browser browser = new Browser(runner)) {
      browser.send(
          new Request.AnswerForm(
              new NoteId(note.id()), new ParagraphId(note.paragraphId(0)), "a", List.of("1\ndie")));
      browser.next("Done");
    }
    restartServer();
    assertThat(text(note.as(api).run(0)))
        .contains("only a number, a plain name or one of its options");
    assertThat(text(note.as(api).run(0))).as("once the value is taken back").isEqualTo("1\n");
  }

  @Test
  void aPasswordIsUsedAndNeverStored() throws Exception {
    TestNote note = api.note("%script(form=simple) secret p\nfail wrong ${password:q}");
    assertThat(note.runWith(0, Map.of("p", "hunter2", "q", "swordfish"))).isEqualTo("7wrong ###");
    try (Browser browser = new Browser(api)) {
      browser.send(
          new Request.RunParagraph(
              new NoteId(note.id()),
              new ParagraphId(note.paragraphId(0)),
              Map.of("p", "hunter234")));
      eventually().until(() -> note.output(0).startsWith("9"));
    }
    Map<String, Object> settings =
        Map.of(
            "params", Map.of("old", "hunter5"), "forms", Map.of("old", Map.of("type", "Password")));
    api.call(
            "POST", "/notebook/import", Map.of("paragraphs", List.of(Map.of("settings", settings))))
        .body();
    restartServer();
    try (Stream<Path> files = Files.walk(folder.resolve("data"))) {
      assertThat(files.filter(Files::isRegularFile))
          .allSatisfy(
              file ->
                  assertThat(file)
                      .content(StandardCharsets.ISO_8859_1)
                      .doesNotContain("hunter", "swordfish"));
    }
  }

  @Test
  void credentialsAreEachUsersOwnAndMaskedInOutputs() {
    Api cora = api.addUser("cora");
    cora.call(
            "PUT",
            "/credential",
            Map.of("entity", "db", "username", "clerk", "password", "open up"))
        .body();
    String code = "print {db.user} {db.password} {other.user}\nlength {db.password}";
    TestNote note = cora.note("%script(injectCredentials=true) " + code, code);
    assertThat(text(note.run(0))).isEqualTo("clerk ### {other.user}\n7");
    assertThat(text(note.run(1))).startsWith("{db.user}");
    assertThat(text(note.as(api).run(0))).startsWith("{db.user}");
    assertThat(cora.get("/credential").toString()).contains("clerk").doesNotContain("open up");
    cora.call("DELETE", "/credential/db").body();
    assertThat(cora.call("DELETE", "/credential").status()).isEqualTo(404);
  }

  @Test
  void aTemplatePropertyShowsTheFirstRowAsHtmlWithItsCellsAsText() {
    JsonNode result = api.note("%script(template=\"<h1>{0} {1}</h1>\") row <i>$1").run(0);
    assertThat(result.at("/msg/0/type").asString()).isEqualTo("HTML");
    assertThat(text(result)).isEqualTo("<h1>&lt;i&gt;$1 {1}</h1>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          ${x}^2$ and ${y}_1$     ¦
          ${a} and ${b}           ¦ a b
          ${item} costs $5        ¦ item
          ${a} - see ($x$)        ¦ a
          $y = ${slope}^2$        ¦ slope
          ${n=3}^2$ sales_${year} ¦ n year
          """)
  void markdownTellsAFormulaFromAForm(String text, String forms) {
    TestNote note = api.note("%md " + text);
    note.run(0);
    assertThat(String.join(" ", settings(note).path("forms").propertyNames()))
        .isEqualTo(forms == null ? "" : forms);
  }

  @Test
  void aNumberFormOutlastsItsFileAndTakesOnlyNumbers() throws Exception {
    TestNote note = api.note(ECHO + "${number:n=5}");
    note.run(0);
    restartServer();
    try (Browser browser = new Browser(api)) {
      browser.send(
          new Request.AnswerForm(
              new NoteId(note.id()),
              new ParagraphId(note.as(api).paragraphId(0)),
              "n",
              List.of("1,000")));
      assertThat(browser.next("Refused").path("message").asString()).startsWith("Enter a number");
    }
    assertThat(text(note.as(api).run(0))).isEqualTo("5");
  }

  @Test
  void aFailureWithNoTicksSaysSo() {
    TestNote note =
        api.note("%script(form=simple) fail syntax error at (${checkbox:c(Cities)=a,a|b})");
    assertThat(text(note.run(0))).startsWith("syntax error");
    assertThat(note.runWith(0, Map.of("c", List.of())))
        .startsWith("Nothing is ticked in 'Cities'.")
        .contains("syntax error at ()");
  }

  @Test
  void aQuerysOptionsAreNeverCode() {
    TestNote note =
        api.note(
            "%script(saveAs=words) row two words", "%script(form=simple) print ${w=,from:words}");
    assertThat(text(note.run(1))).contains("(saveAs=words)", "Run that paragraph first");
    note.run(0);
    assertThat(text(note.run(1))).contains("becomes part of the code");
  }
}
