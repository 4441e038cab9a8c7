package aloft.server.app.headless;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import aloft.server.platform.Json;
import aloft.server.testing.AloftCommand;
import aloft.server.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NoteConverterTest {
  private static final String NOTE =
      """
      ---
      aloft: 1
      id: 2NOTE1111
      interpreter: spark
      ---

      # Sales

      Two lines.

      ```python disabled id=off
      %spark.pyspark
      drop()
      ```

      ```python title="Load the data" id=load
      %spark.pyspark
      %time x = 1
      # why?
      !ls -l
      text = '''
      %not a magic
      '''
      ```

      ```sql width=6 chart=bar x=region y=sum(amount)@1 form.day=7 id=chart
      select 1

      from sales
      ```

      ```scala id=scala
      val y = 2
      ```
      """;

  @TempDir Path folder;

  private List<String> convert(String from, String to) {
    return new NoteConverter(folder.resolve(from), folder.resolve(to), Optional.empty()).convert();
  }

  private String content(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }

  private static String withoutIds(String markdown) {
    return markdown.replaceAll(" id=\\S+|id: .*\n", "");
  }

  private void jupytext(String arguments) {
    Path program = Path.of("../.tools/python-data/bin/jupytext").toAbsolutePath();
    assumeTrue(Files.exists(program) || System.getenv("CI") != null, "run bin/fetch-pythons");
    new Shell(folder).run("'" + program + "' --quiet " + arguments);
  }

  private List<String> cells(String file) throws IOException {
    return Json.MAPPER
        .readTree(content(file))
        .path("cells")
        .valueStream()
        .map(
            cell ->
                cell.path("cell_type").asString()
                    + ": "
                    + String.join("", Json.texts(cell, "source")))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"zpln", "ipynb", "py", "scala", "R"})
  void markdownGoesToEachFormatAndBack(String extension) throws IOException {
    Files.writeString(folder.resolve("a.md"), NOTE);

    assertThat(convert("a.md", "b." + extension)).isEmpty();
    convert("b." + extension, "c.md");

    assertThat(withoutIds(content("c.md"))).isEqualTo(withoutIds(NOTE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"py", "scala"})
  void jupytextReadsOurScriptsAndWeReadItsOwn(String extension) throws IOException {
    Files.writeString(folder.resolve("a.md"), NOTE);
    convert("a.md", "ours." + extension);
    convert("ours." + extension, "expected.ipynb");

    jupytext("--to ipynb -o theirs.ipynb ours." + extension);
    jupytext("--to %1$s:percent -o theirs.%1$s theirs.ipynb".formatted(extension));
    convert("theirs." + extension, "c.md");

    assertThat(content("ours." + extension)).doesNotContain("\ndrop()");
    assertThat(cells("theirs.ipynb")).hasSize(5).isEqualTo(cells("expected.ipynb"));
    assertThat(withoutIds(content("c.md"))).isEqualTo(withoutIds(NOTE));
  }

  @Test
  void aScriptFromAnEditorIsReadAsJupytextReadsIt() throws IOException {
    String script =
        """
        import os

        #%% First step tags=["a b=1"]
        # %matplotlib inline
        def f():
            pass


        # %% [md]
        \"""
        Some *prose*
        \"""

        # %% magic_args="-e" language="bash"
        # echo hi
        """;
    Files.writeString(folder.resolve("a.py"), "\uFEFF" + script.replace("\n", "\r\n"));
    Files.writeString(folder.resolve("clean.py"), script);

    convert("a.py", "ours.ipynb");
    jupytext("--from py:percent --to ipynb -o theirs.ipynb clean.py");

    assertThat(cells("ours.ipynb")).hasSize(4).isEqualTo(cells("theirs.ipynb"));
    assertThat(content("ours.ipynb")).contains("First step", "a b=1");
  }

  @Test
  void theWidgetsOfADatabricksNotebookStayInMarkdown() throws IOException {
    Files.writeString(
        folder.resolve("a.sql"),
        "-- Databricks notebook source\nCREATE WIDGET TEXT n DEFAULT '007';\nselect :n");

    convert("a.sql", "a.md");
    convert("a.md", "a.zpln");

    assertThat(Json.MAPPER.readTree(content("a.zpln")).at("/noteForms/n/defaultValue").asString())
        .isEqualTo("007");
  }

  @Test
  void aCommentInAScriptThatJupytextDidNotWriteStaysAComment() throws IOException {
    Files.writeString(folder.resolve("a.py"), "# %%\n# rm -r old\nx = 1\n");
    convert("a.py", "a.md");
    assertThat(content("a.md")).contains("\n# rm -r old\n");
  }

  @Test
  void theCommandSaysWhatIsLostAndRefusesWhatItCannotDo() throws IOException {
    Files.writeString(
        folder.resolve("a.zpln"),
        """
        {"paragraphs": [{"text": "1"}, {"text": "2", "status": "FINISHED",
          "results": {"msg": [{"type": "TEXT", "data": "secret"}]}}]}
        """);
    AloftCommand aloft = new AloftCommand(folder);

    assertThat(aloft.succeeds("convert", "a.zpln", "a.md"))
        .isEqualTo("aloft: a.md does not hold the outputs of paragraph 2.\n");
    assertThat(content("a.md")).doesNotContain("secret");
    assertThat(aloft.fails("convert", "a.md", "a.pdf")).contains("has to end in .md");
    assertThatThrownBy(() -> convert("a.md", "a.md")).hasMessageContaining("Choose another file");
  }
}
