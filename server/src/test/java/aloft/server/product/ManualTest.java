package aloft.server.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Manual;
import aloft.server.testing.Notebooks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the tutorial's notes, and the manual's examples as they are written. */
class ManualTest extends WithSpark {
  private static final String RIDES =
      """
      val rides = Seq(("Oslo", 7), ("Oslo", 2), ("osl", 41), ("Bergen", 9)).toDF("city", "minutes")
      rides.createOrReplaceTempView("rides")
      Seq(("north", 3), ("north", 4)).toDF("region", "amount").write.parquet("/data/sales")
      """;

  @BeforeAll
  void applyTheManualsConf() throws IOException {
    configureLocal("shared", Map.of("PYSPARK_PYTHON", PythonContract.tool("python-data")));
    for (String name : List.of("r", "jupyter")) {
      api.call("PUT", "/interpreter/setting/" + name, Map.of("properties", KernelsTest.KERNELS))
          .body();
    }
    runAll(api.noteFor(SETTING, Manual.examples("%spark.conf").toArray(String[]::new)));
  }

  private String runAll(TestNote note) {
    api.call("POST", note.jobPath() + "?blocking=true").body();
    // A MIME bundle keeps its forms in an object that is named "data" too.
    String outputs =
        note.paragraphs().findValues("data").stream()
            .map(data -> data.asString(""))
            .collect(joining("\n"));
    assertThat(note.all("status")).as(outputs).containsOnly("FINISHED");
    return outputs;
  }

  @Test
  void anImportedLocalCellGetsTheResultsThatSparkmagicCopies() {
    api.call(
            "PUT",
            "/interpreter/setting/python",
            Map.of("properties", Map.of("zeppelin.python", PythonContract.tool("python-data"))))
        .body();
    byte[] file =
        Notebooks.ipynb(
            "{'kernelspec': {'name': 'pysparkkernel'}}",
            "%%sql -o one -q\nselect split('red,blue', ',')[1] as colour",
            "%%spark -o many\nmany = spark.range(4)",
            "%%local\nprint(one['colour'][0], many['id'].sum())");
    TestNote note = new TestNote(api, api.call("POST", "/v1/notes", file).body().asString());
    assertThat(runAll(note)).contains("blue 6");
  }

  @Test
  void anImportedWidgetHasItsDefaultUntilAParameterSetsIt() {
    String source =
        """
        -- Databricks notebook source
        CREATE WIDGET DROPDOWN day DEFAULT 'mon' CHOICES VALUES ('mon'), ('tue')

        -- COMMAND ----------

        select concat('${day}', '-', '$day') as days
        """;
    byte[] file = source.getBytes(UTF_8);
    TestNote note =
        new TestNote(api, api.call("POST", "/v1/notes?fileName=w.sql", file).body().asString());
    assertThat(runAll(note)).contains("mon-mon");
    assertThat(note.runWith(1, Map.of("day", "tue"))).contains("tue-tue");
  }

  /** The figures were worked out from rides.csv apart from Aloft. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Spark and SQL | 2025-04-01\tHarbour\tdry\t8.6\t62\t277.8",
        "PySpark | Harbour\t7453",
        "Scalding | Harbour\t8338",
        "SQL on files | 2025-04-01\tHarbour\t62",
        "Dashboard | <h1>38,267 rides</h1>"
      })
  void aTutorialRuns(String name, String expected) {
    assertThat(runAll(api.noteAt("/Tutorial/" + name))).contains(expected);
  }

  @Test
  void everyExampleParagraphRuns(@TempDir Path data) throws IOException {
    Files.writeString(data.resolve("books"), "to be or not to be\n");
    List<String> examples = Manual.examples("%");
    String[] texts =
        Stream.concat(Stream.of(RIDES), examples.stream())
            .filter(text -> !text.startsWith("%spark.conf"))
            .map(text -> text.replace("/data/", data + "/"))
            .toArray(String[]::new);

    assertThat(runAll(api.noteFor(SETTING, texts)))
        .contains("Oslo\t7\n", "osl\t41\n", "north\t7\n", "be\t2\n", "CSVFormat", "ng-model")
        .doesNotContain("Oslo\t2");
  }

  @Test
  void theApiExampleRuns() throws IOException {
    String script = Manual.examples("api()").get(0).replace(":8080", ":" + api.server().getPort());
    ProcessBuilder bash = new ProcessBuilder("bash", "-c", script).redirectErrorStream(true);
    bash.environment().put("ALOFT_TOKEN", api.token());

    assertThat(Product.finish(bash).output()).contains("answer\\n42\\n");
  }
}
