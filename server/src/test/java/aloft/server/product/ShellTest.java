package aloft.server.product;

import static aloft.server.testing.Api.awaitExit;
import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Notebooks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellTest extends InterpreterContract {
  @Override
  String group() {
    return "sh";
  }

  @Override
  String showing(String start, String end) {
    return "echo '%s''%s'".formatted(start, end);
  }

  @Override
  String failing(String start, String end) {
    return showing(start, end) + " >&2; false";
  }

  @Override
  String takingLong() {
    return "echo started; sleep 300";
  }

  @Override
  String remembering(String word) {
    return null;
  }

  @Override
  String recalling() {
    return null;
  }

  @Test
  void completionOffersCommandsFilesAndVariables(@TempDir Path folder) throws Exception {
    Files.createDirectories(folder.resolve("my data/inner"));
    Files.createFile(folder.resolve("my.csv"));
    TestNote note = note();
    succeed(note, "true");

    assertThat(note.offered("ls | gre▮")).contains("grep");
    assertThat(note.offered("cat " + folder + "/m▮")).containsExactly("my.csv", "my\\ data/");
    assertThat(note.offered("cat " + folder + "/my\\ data/▮")).containsExactly("inner/");
    assertThat(note.offered("PATTERN=a\necho \"${PAT▮")).contains("PATH", "PATTERN");
    assertThat(note.offered("# gre▮")).isEmpty();
  }

  @Test
  void theExitStatusAndTheLineAreReported() {
    assertThat(fail(note(), "%" + setting + "\n\nno-such-program\nexit $((70 + 7))"))
        .contains("line 3: no-such-program", "exit status 77");
  }

  @Test
  void aScriptIsAnOrdinaryOne() {
    assertThat(
            succeed(
                note(),
                "x=5; echo \"${x} ${unset:-d} [${code}]\"; cat; sleep 0.01 & wait; echo end"))
        .isEqualTo("5 d []\nend\n");
    assertThat(succeed(note(), "# " + "long ".repeat(60_000) + "\nseq 200000"))
        .endsWith("\n200000\n");
  }

  @Test
  void aCancelEndsOrphansAndChildrenThatResist() {
    TestNote note = note();
    succeed(note, "true");
    startSecondUntilItPrints(
        note,
        """
        (sleep 300 & echo $!)
        (trap '' TERM; exec sleep 300) & echo $!
        setsid sleep 300 & echo $!
        echo started; wait
        """);
    List<ProcessHandle> children =
        note.output(1)
            .lines()
            .limit(3)
            .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
            .toList();
    cancelSecond(note);
    children.forEach(child -> awaitExit(child));
  }

  @Test
  void aJobLeftInTheBackgroundOutlivesTheRunWithoutHoldingIt(@TempDir Path folder) {
    String job =
        "(until [ -e gate ]; do echo tick; sleep 0.01; done; echo a; echo b; touch done) &";
    assertThat(succeed(note(), "cd '" + folder + "'; " + job + " echo over")).contains("over");
    succeed(note(), "touch '" + folder + "/gate'");
    eventually().until(() -> Files.exists(folder.resolve("done")));
  }

  @Test
  void outputThatIsHeldUpOnItsWayIsWaitedFor() {
    String code =
        """
        for input in /proc/[0-9]*/fd/0; do [ $input -ef /dev/stdout ] && relay=${input%/fd/0}; done
        kill -STOP ${relay#/proc/} || exit
        (sleep 2; kill -CONT ${relay#/proc/}) >/dev/null 2>&1 &
        printf 'late \\342'
        """;
    assertThat(succeed(note(), code)).isEqualTo("late \uFFFD");
  }

  @Test
  void aValueBetweenQuotesStaysText() {
    TestNote note = note();
    note.write(
        0, "%" + setting + "(form=simple) # it's\nprintf '%s|' '<${v}>' \"<${v}>\"; echo $LINENO");
    String value = "a'b\"c $(echo x) `echo y` \\n\n$HOME é";
    assertThat(note.runWith(0, Map.of("v", value))).isEqualTo("<%s>|<%1$s>|2\n".formatted(value));
  }

  @Test
  void quotesAreFollowedIntoSubstitutionsAndArithmeticTakesNoRunnersText() {
    TestNote note = note();
    String prefix = "%" + setting + "(form=simple) ";
    note.write(0, prefix + "echo \"$(echo \"${v}\" '${v}')\" $'${v}' \"`echo '${v}'`\"");
    assertThat(note.runWith(0, Map.of("v", "a$HOME'")))
        .isEqualTo("a$HOME' ".repeat(3) + "a$HOME'\n");
    Api runner = api.addUser("shelley");
    note.share("runners", "shelley");
    for (String code : List.of("echo \"$(( ${v} + 1 ))\"", "[[ \"${v}\" -gt 5 ]] && echo 7")) {
      note.write(0, prefix + code);
      assertThat(note.as(runner).runWith(0, Map.of("v", "6"))).isEqualTo("7\n");
      assertThat(note.as(runner).runWith(0, Map.of("v", "a[$(echo ran)]")))
          .contains("only a number");
    }
  }

  @Test
  void anOldNoteOfZeppelinsKeepsItsFormsAndARunnersValueStaysText() {
    String file =
        """
        {'paragraphs': [{'text': '%sh x=own; echo /stage/${day} ${x}',
          'settings': {'params': {'day': '2020-01-31'}, 'forms': {'day': {'name': 'day'}}}}]}
        """;
    TestNote note =
        new TestNote(api, api.call("POST", "/v1/notes", Notebooks.json(file)).body().asString());
    assertThat(Api.text(note.run(0))).isEqualTo("/stage/2020-01-31 own\n");
    assertThat(note.runWith(0, Map.of("day", "mon"))).isEqualTo("/stage/mon own\n");
    TestNote asRunner = note.as(api.addUser("rudi"));
    note.share("runners", "rudi");
    assertThat(asRunner.runWith(0, Map.of("day", "2021-02-03"))).startsWith("/stage/2021-02-03 ");
    for (String value : List.of("1; echo ran", "1$(echo ran)", "1/../..", "1 2")) {
      assertThat(asRunner.runWith(0, Map.of("day", value))).contains("only a number");
    }
    // The refused value has been taken back, which leaves the form empty.
    assertThat(Api.text(note.run(0))).contains("Enter a value for 'day'");
    assertThat(note.runWith(0, Map.of("other", "1"))).contains("Enter a value for 'day'");
    assertThat(note.run("%sh(form=simple) echo \"${top}\"/*")).contains("Enter a value for 'top'");
    assertThat(note.run("%sh(form=simple) echo /stage/${top=} ${flag}")).isEqualTo("/stage/\n");
  }

  @Test
  void aSilentScriptIsStoppedOnlyIfTheSettingSaysSo() {
    addSetting(setting + "-silent", Map.of("shell.command.timeout.millisecs", "500"));
    assertThat(fail(note(), "%" + setting + "-silent sleep 300"))
        .contains("printed nothing for 500 ms");
  }
}
