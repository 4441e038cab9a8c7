package aloft.server.notes.format;

import static aloft.server.testing.Notebooks.archive;
import static aloft.server.testing.Notebooks.archived;
import static aloft.server.testing.Notebooks.ipynb;
import static aloft.server.testing.Notebooks.json;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import aloft.api.Form;
import aloft.server.notes.blob.BlobStore;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.platform.Json;
import aloft.server.testing.TestNotes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class NoteImportTest {
  private static final Path ORDERS = Path.of("src/test/resources/databricks/Orders.py");
  private static final String EMR = "{'kernelspec': {'name': 'pysparkkernel', 'language': ''}}";

  @TempDir Path scratch;

  private NoteImport.Result read(String name, byte[] file, Optional<Engine> engine)
      throws IOException {
    NoteImport.Options options = new NoteImport.Options(new BlobStore(scratch), "It", engine);
    return NoteImport.read(name, new ByteArrayInputStream(file), options, read -> read);
  }

  private ImportedNote read(String name, byte[] file) throws IOException {
    return read(name, file, Optional.empty()).only();
  }

  private static Note note(ImportedNote imported) {
    return imported.toNote(imported.path());
  }

  private static List<String> texts(ImportedNote imported) {
    return note(imported).paragraphs().stream().map(Paragraph::text).toList();
  }

  /** A tilde ends a line, and two part the cells. */
  private static String[] cells(String text) {
    return Stream.of(text.split("~~")).map(cell -> cell.replace('~', '\n')).toArray(String[]::new);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'application/vnd.databricks.v1+notebook': {'language': 'sql'}} | select 1~~%py~x~~%r x | %spark.sql~select 1~~%spark.pyspark~x~~%spark.r~x
          {'application/vnd.databricks.v1+notebook': {}} | x~~%SQL select 1~~%md-sandbox~# a | %spark.pyspark~x~~%spark.sql~select 1~~%md~# a
          {'kernelspec': {'name': 'synapse_pyspark'}, 'language_info': {'name': 'sql'}} | select 1~~%%spark~f()~~%run lib | %spark.sql~select 1~~%spark~f()~~%run lib
          {'a365ComputeOptions': null} | x~~%%sql~select 1 | %spark.pyspark~x~~%spark.sql~select 1
          {'kernel_info': {'name': 'synapse_pyspark'}, 'microsoft': {'language': 'scala'}} | x | %spark~x
          {'microsoft': {'language_group': 'jupyter_python'}, 'spark_compute': {}} | x | %python~x
          {'kernelspec': {'name': 'glue_pyspark'}} | %idle_timeout 5~x | %spark.pyspark~# %idle_timeout 5~x
          {'kernelspec': {'name': 'apache_toree_sql'}} | select 1 | %spark.sql~select 1
          {'kernelspec': {'name': 'sparkkernel'}} | x~~%%spark~y | %spark~x~~%spark~y
          {'kernelspec': {'name': 'sparkrkernel', 'language': ''}} | x | %spark.r~x
          {'kernelspec': {'name': 'pysparkkernel'}} | %%spark~x~~%%scalaspark~y~~%%rspark~z~~%%local~w | %spark.pyspark~x~~%spark~y~~%spark.r~z~~%python~w
          {} | %spark add -s a -l scala -u x~~%%spark -s a~f()~~%%spark -c sql -n 5~select 1 | %python~# %spark add -s a -l scala -u x~~%spark~f()~~%spark.sql(limit=5)~select 1
          {} | sc.range(3).sum() | %spark.pyspark~sc.range(3).sum()
          {} | d = (spark~  .read.csv(p))~~%%sql~select 1 | %spark.pyspark~d = (spark~  .read.csv(p))~~%spark.sql~select 1
          {} | load(spark) | %spark.pyspark~load(spark)
          {} | print(f'{sc.version}') | %spark.pyspark~print(f'{sc.version}')
          {} | # No pyspark~print('a spark.', "spark") | %python~# No pyspark~print('a spark.', "spark")
          {} | spark = 1~sc.pl.umap(spark) | %python~spark = 1~sc.pl.umap(spark)
          {} | %load_ext sql~~%%sql~select 1 | %python~%load_ext sql~~%jdbc~select 1
          {} | %run a.py | %python~%run a.py
          {'aloft': {}} | sc.range(3)~~%%sql~select 1 | %python~sc.range(3)~~%jdbc~select 1
          """)
  void theMetadataAndThenTheCodeChooseTheEngine(String metadata, String sources, String expected)
      throws IOException {
    ImportedNote imported = read("a.ipynb", ipynb(metadata, cells(sources)));
    assertThat(texts(imported)).containsExactly(cells(expected));

    byte[] exported = TestNotes.bytes(Ipynb.toFile(note(imported)));
    assertThat(Json.MAPPER.readTree(exported).path("cells").valueStream().map(IpynbCells::source))
        .containsExactly(cells(sources));
    assertThat(texts(read("a.ipynb", exported))).containsExactly(cells(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {} | x = 1~~%%sql~select 1
          {'kernelspec': {'name': 'sql', 'language': 'sql'}} | select 1
          {} | import pyspark~%load_ext sql~~%%sql~select 1
          """)
  void uncertainSqlNeedsAnAnswer(String metadata, String sources) throws IOException {
    byte[] file = ipynb(metadata, cells(sources));
    assertThatThrownBy(() -> read("a.ipynb", file)).hasMessageContaining("--engine");
    assertThat(texts(read("a.ipynb", file, Optional.of(Engine.SPARK)).only()))
        .endsWith("%spark.sql\nselect 1");
    assertThat(texts(read("a.ipynb", file, Optional.of(Engine.JDBC)).only()))
        .endsWith("%jdbc\nselect 1");
  }

  @Test
  void sparkmagicsCellsKeepTheirMeaningOrAreReported() throws IOException {
    ImportedNote imported =
        read(
            "a.ipynb",
            ipynb(
                EMR,
                """
                %%configure -f
                {"driverMemory": "2g", "jars": ["a.jar", "b.jar"], "proxyUser": "x",
                 "conf": {"spark.a": "c:\\\\d\\nspark.b=1", "spark.n": 3}}""",
                "%%sql -o top -q -m sample\nselect 1",
                "%%spark -o all\nall = spark.range(3)\n",
                "%%local\nlen(top)",
                "%%local\nlen(all)",
                "%%info",
                "%%configure\n{"));

    assertThat(texts(imported))
        .startsWith(
            """
            %spark.conf
            spark.driver.memory=2g
            spark.jars=a.jar,b.jar
            spark.a=c:\\\\d\\nspark.b=1
            spark.n=3""",
            "%spark.sql(saveAs=top)\n-- %%sql -o top -q -m sample\nselect 1",
            "%spark.pyspark\nall = spark.range(3)\nz.put(\"all\", all)",
            "%python\ntop = z.getAsDataFrame(\"top\")\nall = z.getAsDataFrame(\"all\")\nlen(top)",
            "%python\nlen(all)");
    assertThat(note(imported).paragraphs())
        .extracting(each -> each.display().enabled())
        .containsExactly(true, true, true, true, true, false, false);
    assertThat(imported.warnings())
        .containsExactly(
            "Paragraph 1: These keys of %%configure were left out: proxyUser.",
            "Paragraph 2: The options \"-m sample\" of %%sql have no effect.",
            "Paragraph 6: %%info is not supported, so the paragraph is disabled.",
            "Paragraph 7: The text of %%configure is not a JSON object, so the paragraph is disabled.");
  }

  @Test
  void sparkmagicsConfigCommandAndALineOfSqlAreTranslated() throws IOException {
    byte[] file = ipynb(EMR, "%%spark config\n{\"conf\": {\"spark.a\": \"b\"}}", "%sql select 1");
    assertThat(texts(read("a.ipynb", file)))
        .containsExactly("%spark.conf\nspark.a=b", "%spark.sql\nselect 1");
  }

  @Test
  void aDatabricksSourceFileKeepsItsCellsTitlesAndWidgets() throws IOException {
    ImportedNote imported = read("etl/Orders.py", Files.readAllBytes(ORDERS));
    Note note = note(imported);

    assertThat(imported.path()).hasToString("/etl/Orders");
    assertThat(texts(imported))
        .containsExactly(
            "%md\n# Orders\n\nCafé *sales*",
            "%spark.pyspark\n%pip install humanize",
            "%run ../lib/common.py $day=\"mon\"",
            """
            %spark.pyspark
            dbutils.widgets.dropdown("colour", "red", ["red", "blue"], "Colour")
            dbutils.widgets.text('day', 'a,b')

            dbutils.jobs.taskValues.set("a", 1)""",
            "%spark.sql\nselect '$${colour(Colour)=red,red|blue}', '$${day}', :day, '$.a', '${other}'",
            "%sh\n  echo ${HOME}",
            "%fs ls dbfs:/data",
            "%spark\nval x = 1");
    assertThat(((Output.Markdown) note.paragraphs().get(0).outputs().get(0)).html())
        .contains("<h1>Orders");
    assertThat(note.paragraphs().subList(3, 5))
        .extracting(each -> each.display().title() + " " + each.display().titleShown())
        .containsExactly("Choose, then load true", "Not shown false");
    assertThat(note.forms().fields())
        .extracting(form -> form.label() + form.kind() + form.defaults())
        .containsExactly("ColourSELECT[red]", "dayTEXT[a,b]");
    assertThat(note.forms().answers().get("day").values()).containsExactly("a,b");
    assertThat(String.join("\n", imported.warnings()))
        .contains("Paragraph 4: dbutils.jobs is not supported.", "${other}", "7: The files under");
  }

  @Test
  void aSourceFileIsReadHoweverItWasSaved() throws IOException {
    String text = Files.readString(ORDERS);
    List<String> expected = texts(read("a.py", text.getBytes(UTF_8)));
    for (byte[] saved :
        List.of(
            ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
            text.getBytes(UTF_16),
            text.replace("source\n", "source exported at Sat, 2 Jan\n").getBytes(UTF_8),
            text.substring(text.indexOf('\n')).getBytes(UTF_8))) {
      assertThat(texts(read("A.PY", saved))).isEqualTo(expected);
    }
    assertThatThrownBy(() -> read("a.py", text.getBytes(ISO_8859_1))).hasMessageContaining("UTF-8");
    assertThatThrownBy(() -> read("a.py", json("x = 1"))).hasMessageContaining("plain script");
  }

  @ParameterizedTest
  @CsvSource({"a.scala, //, %spark", "a.sql, --, %spark.sql", "a.R, #, %spark.r"})
  void eachLanguageHasItsOwnComments(String name, String comment, String prefix)
      throws IOException {
    String text = "@ Databricks notebook source\nx\n\n@ COMMAND ----------\n\n@ MAGIC %python y";
    assertThat(texts(read(name, json(text.replace("@", comment)))))
        .containsExactly(prefix + "\nx", "%spark.pyspark\ny");
  }

  @Test
  void widgetsComeFromSqlAndFromTheMetadata() throws IOException {
    String metadata =
        """
        {'application/vnd.databricks.v1+notebook': {'language': 'sql', 'widgets': {'env': {
          'currentValue': 'prod', 'widgetInfo': {'widgetType': 'text', 'defaultValue': 'dev'}}}}}
        """;
    String create = "CREATE WIDGET MULTISELECT c DEFAULT 'a' CHOICES VALUES ('a'), ('b;');";
    ImportedNote imported = read("a.ipynb", ipynb(metadata, create + "\nuse db_${env}"));

    assertThat(texts(imported))
        .containsExactly("%spark.sql\n/* " + create + " */\nuse db_$${env=dev}");
    assertThat(note(imported).forms().answers().get("env").values()).containsExactly("prod");
    assertThat(note(imported).forms().field("c").orElseThrow().options())
        .extracting(Form.Option::value)
        .containsExactly("a", "b;");
  }

  @Test
  void synapseAndFabricHaveFormatsOfTheirOwnInGit() throws IOException {
    ImportedNote synapse =
        read(
            "x.json",
            json(
                """
                {'name': 'Load', 'properties': {'folder': {'name': 'etl'}, 'nbformat': 4,
                  'cells': [{'cell_type': 'code', 'source': ['%%sql\\r\\n', 'select 1']}]}}
                """));
    assertThat(synapse.path()).hasToString("/etl/Load");
    assertThat(texts(synapse)).containsExactly("%spark.sql\nselect 1");

    String source =
        "# Fabric notebook source~# METADATA *****~# META {}~# MARKDOWN *****~# # A~"
            + "# CELL *****~# MAGIC %%sql~# MAGIC select 1~# PARAMETERS CELL *****~x = 1";
    ImportedNote fabric = read("Load.Notebook/notebook-content.py", json(cells(source)[0]));
    assertThat(fabric.path()).hasToString("/Load");
    assertThat(texts(fabric))
        .containsExactly("%md\n# A", "%spark.sql\nselect 1", "%spark.pyspark\nx = 1");
    assertThat(fabric.warnings()).singleElement().asString().contains("parameters");
  }

  @Test
  void anArchiveKeepsItsFoldersOrderAndResults() throws IOException {
    String main =
        """
        {'version': 'NotebookV1', 'name': 'main', 'language': 'sql', 'commands': [
          {'position': 2, 'command': 'select 1', 'commandTitle': 'One', 'showCommandTitle': true,
           'hideCommandCode': true, 'displayType': 'barChart', 'results': {'type': 'listResults',
             'data': [{'type': 'table', 'data': [[1, null]],
               'schema': [{'name': 'a', 'type': 'long'}, {'name': 'a', 'type': 'string'}]}]}},
          {'position': 0.5, 'command': '%run ./lib/common', 'results': null}]}
        """;
    byte[] file =
        archive(
            "manifest.mf", "{}",
            "etl/", "",
            "etl/main.sql", main,
            "../etl/lib/common.python", archived("python", "x = 1"),
            "etl/cut.scala", "{",
            "etl/data.csv", "a");
    NoteImport.Result result = read("all.DBC", file, Optional.empty());

    assertThat(result.notes())
        .extracting(each -> each.path().value())
        .containsExactly("/etl/main", "/etl/lib/common");
    assertThat(texts(result.notes().get(0)))
        .containsExactly("%run ./lib/common", "%spark.sql\nselect 1");
    Paragraph query = note(result.notes().get(0)).paragraphs().get(1);
    assertThat(query.display().title()).isEqualTo("One");
    assertThat(query.display().codeHidden()).isTrue();
    assertThat(((Output.Rows) query.outputs().get(0)).table().rows())
        .containsExactly(Arrays.asList("1", null));
    assertThat(result.notes().get(0).warnings())
        .singleElement()
        .asString()
        .contains("2: The chart");
    assertThat(String.join("\n", result.skipped()))
        .contains("etl/cut.scala is not valid JSON", "etl/data.csv is not a notebook");
  }

  @Test
  void anArchiveThatIsDamagedOrPastItsLimitsIsRefused() throws IOException {
    byte[] whole = archive("a.python", archived("python", "x = 1"));
    Object[] many =
        IntStream.rangeClosed(0, 10_000).boxed().flatMap(n -> Stream.of(n + "/", "")).toArray();
    Map.of(
            "damaged", Arrays.copyOf(whole, 60),
            "not a .dbc", json("text"),
            "holds no notebook", archive("a.txt", ""),
            "at most 10000 files", archive(many))
        .forEach(
            (cause, file) ->
                assertThatThrownBy(() -> read("a.dbc", file)).hasMessageContaining(cause));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          %sh rm /stage/${day} ${HOME} ${X:-y} \\${z} | %sh(form=simple) rm /stage/${day} \\${HOME} ${X:-y} \\\\${z}
          %sh(interpolate=true) echo ${day=1}         | %sh(form=simple, interpolate=true) echo ${day=1}
          %sh echo $${wide}                           | %sh(form=simple) echo $${wide}
          %sh echo ${other} ${wide}                   | %sh echo ${other} ${wide}
          %sh(form=none) echo ${day}                  | %sh(form=none) echo ${day}
          %spark s"${day}"                            | %spark s"${day}"
          """)
  void onlyTheSavedFormsOfAShellParagraphStayForms(String text, String expected)
      throws IOException {
    JsonNode file =
        Json.MAPPER.valueToTree(
            Map.of(
                "noteForms",
                Map.of("wide", Map.of()),
                "paragraphs",
                List.of(
                    Map.of("text", text, "settings", Map.of("forms", Map.of("day", Map.of()))))));
    ImportedNote imported = read("a.zpln", Json.MAPPER.writeValueAsBytes(file));
    assertThat(texts(imported)).containsExactly(expected);
    assertThat(texts(read("a.zpln", TestNotes.bytes(NoteJson.toFile(note(imported))))))
        .containsExactly(expected);
  }
}
