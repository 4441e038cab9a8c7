package aloft.server.product;

import static aloft.server.product.InterpreterContract.fail;
import static aloft.server.product.InterpreterContract.succeed;
import static aloft.server.testing.Api.eventually;
import static aloft.server.testing.Api.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.api.Bundle;
import aloft.server.api.socket.Request;
import aloft.server.notes.model.NoteId;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Browser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The parts of Scala's {@code z} that reach beyond the paragraph. */
class ZTest extends WithSpark {
  @BeforeAll
  void changeSetting() {
    configureLocal("shared", Map.of("PYSPARK_PYTHON", PythonContract.tool("python-data")));
  }

  @Test
  void aVegaLiteChartHasAllRowsOrIsRefused() {
    TestNote note = note();
    String chart = "z.showVegaLite(\"\"\"{\"mark\": \"bar\"}\"\"\", %s)";
    String row = "sql(\"select 1.50 n, date'2024-01-31' d, '<\\\"' s\")";
    succeed(note, chart.formatted(row));
    assertThat(note.paragraphs().findValue(Bundle.VEGA_LITE).asString())
        .isEqualTo(
            "{\"mark\": \"bar\",\"data\":{\"values\":"
                + "[{\"n\":1.50,\"d\":\"2024-01-31T00:00:00\",\"s\":\"<\\\"\"}]}}");
    assertThat(fail(note, chart.formatted("spark.range(50001)"))).contains("up to 50,000 rows");
  }

  @Test
  void valuesKeepTheirTypeHereAndArePlainInAnotherLanguage() {
    TestNote note = note();
    succeed(
        note,
        """
        case class Bird(name: String, span: Option[BigDecimal])
        z.put("birds", Map("seen" -> List(Bird("tit", None), Bird("owl", Some(BigDecimal("1.10"))))))
        z.put("rows", Seq((1L, Array("a"))).toDF("n", "all").collect -> java.time.LocalDate.of(2024, 1, 31))
        val loop = new Array[Any](1); loop(0) = loop; z.put("endless", loop)
        """);
    assertThat(
            succeed(
                note,
                "print(z.get(\"birds\").asInstanceOf[Map[String, List[Bird]]](\"seen\").head)"))
        .isEqualTo("Bird(tit,None)");
    assertThat(
            succeed(note, "%python print(z.get('birds'), z.get('rows')); z.put('back', [1, 'a'])"))
        .isEqualTo(
            "{'seen': [{'name': 'tit', 'span': None}, {'name': 'owl', 'span': Decimal('1.10')}]}"
                + " [[{'n': 1, 'all': ['a']}], '2024-01-31']\n");
    assertThat(fail(note, "%python z.get('endless')")).contains("more than 50 levels");
    assertThat(
            succeed(
                note,
                """
                z.remove("rows")
                print((z.get("back"), z.get("rows"), z.containsKey("rows"), z.getAll.exists(_.name == "birds")))
                """))
        .isEqualTo("([1, a],null,false,true)");
  }

  @Test
  void aSavedResultIsTextOrAFrame() {
    TestNote note = note();
    succeed(note, "%sql(saveAs=pets) select 'cat' kind, null age");
    assertThat(succeed(note, "print(z.get(\"pets\"))")).isEqualTo("kind\tage\ncat\tnull\n");
    assertThat(succeed(note, "print(z.getAsDataFrame(\"pets\").where($\"age\".isNull).first)"))
        .isEqualTo("[cat,null]");
    assertThat(fail(note, "z.getAsDataFrame(\"none\")")).contains("Nothing is stored as 'none'");
  }

  @Test
  void aShownDatasetDownloadsWhole() {
    TestNote note = note();
    succeed(note, "z.show(spark.range(50000).as[Long].map(_ * 2))");
    String rows = "/v1/notes/%s/paragraphs/%s/outputs/0/rows?format=csv";
    assertThat(api.download(rows.formatted(note.id(), note.paragraphId(0))).lines())
        .hasSize(50_001)
        .endsWith("99998");
  }

  @Test
  void paragraphsAndNotesAreQueued() {
    TestNote other = api.noteFor(SETTING, "print(z.getInterpreterContext.getNoteId)");
    TestNote note =
        api.noteFor(SETTING, "", "print(z.getInterpreterContext().getAuthenticationInfo.getUser)");
    assertThat(fail(note, "z.run(0)")).contains("runs itself");
    succeed(note, "z.runAll(); z.runNote(\"%s\")".formatted(other.id()));
    eventually().until(() -> note.output(1).equals("admin") && other.output(0).equals(other.id()));
    note.write(1, "print(2)");
    succeed(note, "z.run(\"%s\")".formatted(note.paragraphId(1)));
    eventually().until(() -> note.output(1).equals("2"));
  }

  @Test
  void aWatcherUsesZAndSparkForItsOwnNote() throws Exception {
    TestNote note =
        api.noteFor(SETTING, "", "print(z.angular(\"heard\").asInstanceOf[(Any, Long)])");
    succeed(
        note,
        """
        val earlier = z.getInterpreterContext()
        z.angularBind("size", 0)
        z.angularWatch("size", (before, after) => {
          val active = org.apache.spark.sql.SparkSession.getActiveSession.get.sparkContext
          z.angularBind("heard", (before, active.range(0, after.toString.toLong).map(_ + 1).max))
        })
        z.angularWatch("size", (before: Object, after: Object, context: org.apache.zeppelin.interpreter.InterpreterContext) => {
          z.run(1, earlier)
        })
        """);
    assertThat(succeed(note(), "print(z.angularGlobal(\"size\"))")).isEqualTo("null");
    try (Browser browser = new Browser(api)) {
      browser.send(new Request.Bind(new NoteId(note.id()), "", "size", "7"));
      eventually().untilAsserted(() -> assertThat(note.output(1)).isEqualTo("(0,7)"));
    }
    assertThat(
            succeed(
                note,
                "z.angularUnwatch(\"size\"); z.angularUnbind(\"size\"); print(z.angular(\"size\"))"))
        .isEqualTo("null");
  }

  @Test
  void hooksRunAroundEachParagraphOfTheNote() {
    TestNote note = note();
    succeed(
        note,
        """
        val id = z.getInterpreterContext.getNoteId
        z.registerNoteHook("pre_exec", "print('<')", id)
        z.registerNoteHook("post_exec", "select 'hooked'", id, "spark.sql")
        """);
    assertThat(succeed(note, "print(1); z.unregisterNoteHook(id, \"pre_exec\")")).isEqualTo("<1");
    assertThat(succeed(note, "print(2)")).isEqualTo("2");
    assertThat(succeed(note, "%sql select 1")).contains("hooked");
    assertThat(fail(note, "z.registerHook(\"before\", \"\")")).contains("pre_exec or post_exec");
  }

  @Test
  void aJarLoadsInADepParagraphOrBeforeTheRestOfItsOwn(@TempDir Path folder) throws IOException {
    TestNote note = note();
    succeed(
        note,
        "%%dep\nz.reset()\nz.load(\"%s\").excludeAll()"
            .formatted(Jars.price(folder, "saw", "n + 1")));
    String code = "z.load(\"%s\")\nimport axe.Price\nprint(Price.of(saw.Price.of(1)))";
    assertThat(succeed(note, code.formatted(Jars.price(folder, "axe", "3 * n")))).startsWith("6");
    assertThat(fail(note, "z.load(\"/no/such.jar\")\nprint(1)")).contains("There is no jar at");
  }

  @Test
  void aLibraryInSeveralLanguagesIsIncludedAndAJobIsCalled() {
    api.addNote(
        "/reuse/lib",
        SETTING,
        "def twice(n: Int) = 2 * n",
        "%python half = 21",
        "%sql create or replace temp view lib as select ${n=1} n");
    api.addNote("/reuse/job", "python", "z.exit({'n': [int(z.input('n')) + 1]})", "1 / 0");
    TestNote note = api.addNote("/reuse/main", SETTING, "", "");

    succeed(note, "%run ./lib $n=4");
    assertThat(succeed(note, "print(twice(spark.table(\"lib\").head.getInt(0)))")).isEqualTo("8");
    assertThat(succeed(note, "print(z.call(\"job\", Map(\"n\" -> 1), 60))")).endsWith("{n=[2]}");
    assertThat(
            succeed(
                note,
                """
                %python
                from concurrent.futures import ThreadPoolExecutor
                print(list(ThreadPoolExecutor().map(lambda n: z.call("./job", {"n": n}), [half, 2])))
                """))
        .endsWith("[{'n': [22]}, {'n': [3]}]\n");
    assertThat(fail(note, "%python dbutils.notebook.run('job', 60, {'n': 'x'})"))
        .contains("/reuse/job did not finish", "ValueError");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "scala.util.Try(z.exit(1)); println(\"never\")",
        "val early = z.exit()",
        "if (true) sys.exit(0); println(\"never\")",
        "dbutils.notebook.exit(\"done\"); println(\"never\")",
        "%python import sys; sys.exit(0); print('never')",
        "%pyspark z.exit('done'); print('never')"
      })
  void anExitEndsTheRunWithSuccess(String code) {
    TestNote note = api.noteFor(SETTING, code, "println(\"never\")");
    api.call("POST", note.jobPath() + "?blocking=true").body();
    assertThat(note.all("status")).as(note.output(0)).containsExactly("FINISHED", "READY");
    assertThat(note.output(0)).doesNotContain("never");
  }

  @Test
  void anExitWithAnotherStatusFailsAndKeepsTheSession() {
    TestNote note = note();
    succeed(note, "val survivor = 1");
    assertThat(fail(note, "sys.exit(3)")).contains("status 3");
    assertThat(succeed(note, "print(survivor)")).isEqualTo("1");
  }

  @Test
  void sparkSqlBindsNamedParameters() {
    TestNote note = note();
    succeed(
        note,
        "spark.range(9).createOrReplaceTempView(\"nine\"); z.noteNumber(\"least\", 6); z.noteCheckbox(\"ids\", Seq(1 -> 1, 7 -> 7, 8 -> 8))");
    note.write(
        1,
        "%sql select :word w, ':word' s, id::int n, cast(named_struct('a', 1) as struct<a:int>).a -- :none\n"
            + "from identifier(:name) where id > :least and id in (abs(-1), :ids) order by id limit :rows");
    assertThat(text(note.run(1))).contains("no value for :word, :name, :rows");
    assertThat(note.runWith(1, Map.of("word", "it's ${x}; --", "name", "nine", "rows", "1")))
        .endsWith("\nit's ${x}; --\t:word\t7\t1\n");
    assertThat(succeed(note, "%pyspark print(_sqldf.first().n)")).isEqualTo("7\n");
    assertThat(succeed(note, "print(_sqldf.count)")).isEqualTo("1");
  }

  @Test
  void widgetsSecretsAndDisplayWorkAsInDatabricks() {
    api.call(
            "PUT",
            "/credential",
            Map.of("entity", "shop/token", "username", "me", "password", "t0p-s3cret"))
        .body();
    TestNote note = note();
    succeed(note, "%pyspark dbutils.widgets.dropdown('city', 'Oslo', ['Oslo', 'Rome'], 'City')");
    note.write(1, "print(dbutils.widgets.get(\"city\"))");
    assertThat(text(note.run(1))).isEqualTo("Oslo");
    assertThat(note.runWith(1, Map.of("city", "Rome"))).isEqualTo("Rome");
    assertThat(succeed(note, "%sql select :city c")).isEqualTo("c\nOslo\n");
    assertThat(fail(note, "%pyspark dbutils.widgets.get('none')"))
        .contains("no widget or parameter named 'none'");
    for (String language : List.of("%spark ", "%pyspark ")) {
      assertThat(
              succeed(
                  note,
                  language
                      + "display(spark.range(1)); spark.range(1).display(); displayHTML(\"<b>x</b>\")"))
          .isEqualTo("id\n0\nid\n0\n<b>x</b>");
      assertThat(
              succeed(
                  note,
                  language
                      + "print(dbutils.secrets.get(scope = \"shop\", key = \"token\") + \"!\")"))
          .contains("!")
          .doesNotContain("s3cret");
      assertThat(succeed(note, language + "print(dbutils.secrets.list(\"shop\"))"))
          .contains("token");
      assertThat(fail(note, language + "dbutils.secrets.get(\"shop\", \"none\")"))
          .contains("credential named shop/none");
      assertThat(fail(note, language + "dbutils.jobs.taskValues.get(\"a\")"))
          .contains("dbutils.jobs is not supported");
      assertThat(fail(note, language + "dbutils.fs.mount(source = \"a\")"))
          .contains("dbutils.fs.mount is not supported");
    }
  }

  @Test
  void sqlFromDatabricksReadsWidgetsThatCodeOrAnIncludedNoteMakes() {
    api.addNote("/widgets/setup", SETTING, "dbutils.widgets.text(\"env\", \"dev\")");
    String source =
        String.join(
            "\n\n// COMMAND ----------\n\n",
            "// Databricks notebook source\n// MAGIC %run ./setup",
            "dbutils.widgets.text(\"rows\", (1 + 1).toString)",
            "// MAGIC %sql select 'db_${env}' db from range(9) limit $rows",
            "// MAGIC %md Set ${env} first.");
    String address = "/v1/notes?fileName=job.scala&folder=/widgets";
    TestNote note =
        new TestNote(api, api.call("POST", address, source.getBytes(UTF_8)).body().asString());

    api.call("POST", note.jobPath() + "?blocking=true").body();
    assertThat(note.output(2)).isEqualTo("db\ndb_dev\ndb_dev\n");
    assertThat(note.output(3)).contains("Set ${env} first.");
    assertThat(note.runWith(2, Map.of("env", "prod", "rows", 1))).isEqualTo("db\ndb_prod\n");
  }

  @Test
  void filesAreReachedByDbutilsByFsAndBySpark(@TempDir Path folder) {
    TestNote note = note();
    String root = "dbfs:" + folder;
    succeed(
        note,
        "%fs put 'R/a b/1.txt' \"é one\"\ncp -r 'R/a b' R/c\nmkdirs R/d\nmv R/c/1.txt R/d"
            .replace("R/", root + "/"));
    assertThat(folder.resolve("d/1.txt")).hasContent("é one");
    assertThat(succeed(note, "%fs ls " + root)).contains(root + "/a b/\ta b/\t0\t", "/c/");
    assertThat(fail(note, "%fs rm " + root + "/d")).contains("is a folder");
    assertThat(fail(note, "%fs cp -r R/d R/d/e".replace("R/", root + "/"))).contains("into itself");
    assertThat(fail(note, "%fs rm -r " + root + "/d\nmount x")).contains("not supported");
    assertThat(
            succeed(
                note,
                "%pyspark display(dbutils.fs.ls('R/d')); print(dbutils.fs.head('R/d/1.txt', 2))"
                    .replace("R/", root + "/")))
        .contains("\t1.txt\t6\t")
        .endsWith("é\n");
    assertThat(fail(note, "%pyspark dbutils.fs.ls('" + root + "/none')"))
        .contains("java.io.FileNotFoundException");
    String code =
        """
        spark.read.text(dbutils.fs.ls("R/d").head.path).write.parquet("R/copy")
        display(dbutils.fs.ls("R/d"))
        print((spark.read.parquet("R/copy").head, dbutils.fs.rm("R/d", recurse = true)))
        """;
    assertThat(succeed(note, code.replace("R/", root + "/")))
        .contains("\t1.txt\t6\t")
        .endsWith("([é one],true)");
    assertThat(folder.resolve("d")).doesNotExist();
  }
}
