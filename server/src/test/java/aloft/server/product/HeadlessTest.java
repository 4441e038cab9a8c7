package aloft.server.product;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.platform.Json;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Notebooks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.xml.sax.InputSource;
import tools.jackson.databind.JsonNode;

@Tag("product")
@Timeout(200)
class HeadlessTest {
  @TempDir Path folder;

  private record Started(Process process, Path outFile, Path errorFile, Path temporary) {
    String out() throws IOException {
      return Files.readString(outFile);
    }

    String errors() throws IOException {
      return Files.readString(errorFile);
    }

    Started endsWith(int status) throws Exception {
      assertThat(process.waitFor()).as(out() + errors()).isEqualTo(status);
      assertThat(temporary).isEmptyDirectory();
      return this;
    }
  }

  private Started run(Object... arguments) throws IOException {
    Path own = Files.createTempDirectory(folder, "run");
    Path temporary = Files.createDirectory(own.resolve("tmp"));
    ProcessBuilder builder = new ProcessBuilder("../bin/aloft", "run");
    Arrays.stream(arguments).forEach(each -> builder.command().add(each.toString()));
    builder.environment().put("JDK_JAVA_OPTIONS", "'-Djava.io.tmpdir=" + temporary + "'");
    builder.redirectOutput(own.resolve("out").toFile()).redirectError(own.resolve("err").toFile());
    return new Started(builder.start(), own.resolve("out"), own.resolve("err"), temporary);
  }

  /** Each paragraph has the output of an earlier run. */
  private Path note(String... texts) throws IOException {
    Object old = Map.of("code", "SUCCESS", "msg", List.of(Map.of("type", "TEXT", "data", "old")));
    Object paragraphs =
        Arrays.stream(texts)
            .map(text -> Map.of("text", text, "status", "FINISHED", "results", old))
            .toList();
    return Files.write(
        Files.createTempFile(folder, "a note", ".zpln"),
        Json.MAPPER.writeValueAsBytes(Map.of("name", "Nightly", "paragraphs", paragraphs)));
  }

  @Test
  void aDatabricksSourceFileRunsAndUncertainSqlNeedsAnEngine() throws Exception {
    String query = "select split('red,blue', ',')[1] as colour";
    Path source =
        Files.writeString(folder.resolve("job.sql"), "-- Databricks notebook source\n" + query);
    Path uncertain =
        Files.write(folder.resolve("q.ipynb"), Notebooks.ipynb("{}", "%%sql\n" + query));

    assertThat(run(source).endsWith(0).out()).contains("\nblue");
    assertThat(run(uncertain).endsWith(2).errors()).contains("--engine");
    assertThat(run(uncertain, "--engine", "jdbc").endsWith(0).out()).contains("\nred");
  }

  @Test
  void parametersReachEveryKindOfFormAndAFailureIsTheStatus() throws Exception {
    Path note =
        note(
            "%md ${day=mon} & $${region=all} ${other=kept} ${checkbox:tick=a,a|b|c}",
            "%python\nprint(z.input('day'), len(z.password('pin')))\nprint('%table n\\tword\\n1\\tone')",
            "%sh seq 60000");
    byte[] before = Files.readAllBytes(note);
    Path written = folder.resolve("new/out.zpln");
    Started good =
        run(
            note,
            "--param=day=tue",
            "--param=region=a=b",
            "--param=tick=b",
            "--param=tick=c",
            "--param=pin=s3cret",
            "--param=dya=x",
            "--output",
            written);
    Path notebook = folder.resolve("out.ipynb");
    Started bad = run(note("%sh echo first", "%nothing 1", "%sh echo never"), "--output", notebook);

    assertThat(good.endsWith(0).out())
        .contains("tue & a=b kept b,c", "tue 6\n", "n  word\n-  ----\n1  one\n");
    assertThat(good.out().lines().filter(line -> line.matches("\\d+"))).hasSize(60_000);
    assertThat(good.errors()).contains("--param dya was not used").doesNotContain("--param day");
    assertThat(written).content().contains("tue 6").doesNotContain("s3cret", "dya");
    assertThat(Json.MAPPER.readTree(written).at("/paragraphs/0/settings/params/tick")).hasSize(2);
    assertThat(note).hasBinaryContent(before);
    assertThat(bad.endsWith(1).errors()).contains("Paragraph 2 failed: Interpreter nothing not");
    assertThat(bad.out()).contains("first").doesNotContain("never");
    JsonNode cells = Json.MAPPER.readTree(notebook).path("cells");
    assertThat(cells.at("/0/outputs").toString()).contains("first");
    assertThat(cells.at("/2/outputs")).isEmpty();
    assertThat(run(notebook).endsWith(1).out()).contains("first");
  }

  @Test
  void faultyArgumentsRunNothing() throws Exception {
    Path note = note("%md ran");
    Path damaged = Files.writeString(folder.resolve("damaged.zpln"), "{");
    assertThat(run(damaged).endsWith(2).errors()).contains("not valid JSON");
    assertThat(run(note, "--param", "day").endsWith(2).errors()).contains("NAME=VALUE");
    assertThat(run(note, "--output", note).endsWith(2).out()).isEmpty();
  }

  @Test
  void besideAServerItUsesTheSettingsAndASignalLeavesNothing() throws Exception {
    try (Product aloft = new Product(folder.resolve("my data"))) {
      Api api = aloft.start();
      Map<String, String> properties = Map.of("COLOUR", "blue", "injectCredentials", "true");
      api.call(
              "POST",
              "/interpreter/setting",
              Map.of("name", "job", "group", "sh", "properties", properties))
          .body();
      api.addUser("ann")
          .call(
              "PUT", "/credential", Map.of("entity", "db", "username", "etl", "password", "pw1234"))
          .body();
      TestNote served = api.noteFor("job", "");
      String worker = served.run("echo $PPID");
      Path written = folder.resolve("cut.zpln");

      Started run =
          run(
              note("%job echo $COLOUR {db.user}; sleep 300"),
              "--data",
              aloft.data(),
              "--credentials=ann",
              "--output",
              written);
      eventually().until(() -> run.out().contains("blue etl") || !run.process.isAlive());
      List<ProcessHandle> processes = run.process.descendants().toList();
      run.process.destroy();

      assertThat(run.endsWith(143).errors()).contains("cancelled by a signal");
      assertThat(processes).isNotEmpty().allMatch(each -> each.info().command().isEmpty());
      assertThat(written).content().contains("ABORT", "blue etl");
      assertThat(served.run("echo $PPID")).isEqualTo(worker);
    }
  }

  @Test
  void notesBesideTheFileAreIncludedAndCalledAndTheReportHasEachParagraph() throws Exception {
    Path library = Files.createDirectory(folder.resolve("lib"));
    Files.move(note("%run inner", "%python half = 21"), library.resolve("common_2ABCDEFGH.zpln"));
    Files.move(note("%sh echo inner"), library.resolve("inner.zpln"));
    Files.move(note("%python z.exit(z.input('n') + '!')"), folder.resolve("job.zpln"));
    Path report = folder.resolve("reports/junit.xml");
    Path note =
        note(
            "%run ./lib/common",
            "%python print(z.call('/job', {'n': half * 2}), '\\0<&'); exit()", "%sh false");
    assertThat(run(note, "--junit", report).endsWith(0).out())
        .contains("inner\n", ": finished after", "42!");
    assertThat(
            xpath(report, "concat(/*/@tests, /*/@failures, /*/@skipped, //testcase[2]/system-out)"))
        .startsWith("301")
        .contains("42! <&");
    assertThat(run(note("%run ./none", "%md no"), "--junit", report).endsWith(1).errors())
        .contains("No such note: ./none");
    assertThat(xpath(report, "//testcase[@name='Paragraph 1']/failure/@message"))
        .contains("No such note");
    assertThat(run(note, "--junit", note).endsWith(2).errors()).contains("Choose another file");
  }

  @Test
  void theLastLineAndTheReportsMessageNameAPythonErrorsCause() throws Exception {
    Path report = folder.resolve("junit.xml");
    assertThat(run(note("%python 1 / 0"), "--junit", report).endsWith(1).errors())
        .contains("aloft: Paragraph 1 failed: ZeroDivisionError");
    assertThat(xpath(report, "//failure/@message")).startsWith("ZeroDivisionError");
    assertThat(xpath(report, "//failure")).contains("Traceback");
  }

  private static String xpath(Path file, String expression) throws Exception {
    return XPathFactory.newInstance()
        .newXPath()
        .evaluate(expression, new InputSource(file.toUri().toString()));
  }
}
