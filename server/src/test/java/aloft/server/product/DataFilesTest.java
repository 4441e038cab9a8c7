package aloft.server.product;

import static aloft.server.product.PythonContract.tool;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real interpreters read uploaded files, with the paragraphs that are written for them. */
class DataFilesTest extends WithSpark {
  private static final List<String> LANGUAGES =
      List.of("spark", "pyspark", "sql", "python", "jdbc", "r");

  private TestNote note;

  @BeforeAll
  void configureInterpreters() {
    configureLocal("shared", Map.of("PYSPARK_PYTHON", tool("python-data")));
    Map.of("python", Map.of("zeppelin.python", tool("python-data")), "r", KernelsTest.KERNELS)
        .forEach(
            (name, properties) ->
                api.call("PUT", "/interpreter/setting/" + name, Map.of("properties", properties))
                    .body());
    note = api.noteFor(SETTING, "");
  }

  private void upload(String name, byte[] content) {
    api.call("PUT", "/v1/files/" + URLEncoder.encode(name, UTF_8).replace("+", "%20"), content)
        .body();
  }

  private Api.Reply reader(String language, String name) {
    note.write(0, "%" + language + "\n1");
    return api.call("POST", "/v1/notes/" + note.id() + "/file-reader", Map.of("path", name));
  }

  /** Without Scala's echo of the variable, or R's first notice. */
  private String tableOf(String code) {
    return note.run(code).replaceAll("(?m)^(\\w+: org.apache|This R runs without).*\n", "");
  }

  private void assertAllRead(List<String> languages, String name, String table) {
    SoftAssertions softly = new SoftAssertions();
    for (String language : languages) {
      String code = reader(language, name).body().path("text").asString();
      // pandas has no date without a time, and R no time without a zone.
      String shown = tableOf(code).replace(" 00:00:00", "").replace("+00:00", "");
      softly.assertThat(shown).as(code).isEqualTo(table);
    }
    softly.assertAll();
  }

  private void assertAllRead(String name, String content, String table) {
    upload(name, content.getBytes(UTF_8));
    assertAllRead(LANGUAGES, name, table);
  }

  @Test
  void aSpreadsheetsExport() {
    assertAllRead(
        "Umsätze 2025.CSV",
        "\uFEFFSales in spring;;;\r\n\r\nzip;price;day;remark\r\n"
            + "01067;1,5;31.03.2025;\"two\nlines; \"\"quoted\"\"\"\r\n80331;-20,25;01.04.2025;NA\r\n;;;\r\n",
        """
        zip\tprice\tday\tremark
        01067\t1.5\t2025-03-31\ttwo lines; "quoted"
        80331\t-20.25\t2025-04-01\tNA
        """);
  }

  @Test
  void aFileFromWindowsWithYearsInItsHeader() {
    String content = "Preise;;\nWare;2024;2025\nKäse €;1;2\nBrot;3;4\n";
    upload("windows.csv", content.getBytes(Charset.forName("windows-1252")));
    assertAllRead(
        List.of("sql", "python", "jdbc", "r"),
        "windows.csv",
        "Ware\t2024\t2025\nKäse €\t1\t2\nBrot\t3\t4\n");
  }

  @Test
  void namesStayText() {
    assertAllRead(
        "it's \"${x=1}\" [a]* `b` 100%.csv",
        "\uFEFFid,\"it's \"\"a\"\" `b` \\ {c}\",at\n1,C:\\dir\\,2025-03-30 02:30:01\n2,\"x,y\",2025-01-01T10:00:01\n",
        "id\tit's \"a\" `b` \\ {c}\tat\n1\tC:\\dir\\\t2025-03-30 02:30:01\n2\tx,y\t2025-01-01 10:00:01\n");
  }

  @Test
  void aFileWhoseColumnsHaveChangedPlacesIsNotMislabelled() {
    upload("swapped.csv", "cost,price\n1,2\n".getBytes(UTF_8));
    List<String> readers =
        Stream.of("sql", "python", "jdbc", "r")
            .map(language -> reader(language, "swapped.csv").body().path("text").asString())
            .toList();

    upload("swapped.csv", "price,cost\n2,1\n".getBytes(UTF_8));

    assertThat(tableOf(readers.get(0))).doesNotContain("cost\tprice\n");
    readers.stream()
        .skip(1)
        .forEach(code -> assertThat(tableOf(code)).as(code).isEqualTo("price\tcost\n2\t1\n"));
  }

  @Test
  void jsonAsAnArrayOrAsLines() {
    String table = "a\tb\n1\t007\n2\té\n";
    assertAllRead(
        "array.json", "\uFEFF[\n {\"a\": 1, \"b\": \"007\"},\n {\"a\": 2, \"b\": \"é\"}\n]", table);
    assertAllRead(
        "lines.json", "\uFEFF{\"a\": 1, \"b\": \"007\"}\n{\"a\": 2, \"b\": \"é\"}\n", table);
  }

  @Test
  void jsonAsOneObject() {
    assertAllRead("object.json", "{\n \"a\": 1,\n \"b\": \"007\"\n}\n", "a\tb\n1\t007\n");
  }

  @Test
  void parquetThatAParagraphWrote() {
    note.run("%jdbc COPY (SELECT 7 AS a, 'x' AS b) TO 'files/written.parquet'");
    assertAllRead(LANGUAGES.subList(0, 5), "written.parquet", "a\tb\n7\tx\n");
  }

  @Test
  void parquetWithTimesInNanoseconds() {
    note.run(
        "%jdbc COPY (SELECT [7] AS a, TIMESTAMP_NS '2025-03-30 02:30:01.123456' AS \"the time\")"
            + " TO 'files/nanos.parquet'");
    for (String language : List.of("sql", "pyspark")) {
      assertThat(tableOf(reader(language, "nanos.parquet").body().path("text").asString()))
          .endsWith("a\tthe time\n[7]\t2025-03-30 02:30:01.123456\n");
    }
  }

  private static byte[] workbook(double price) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(bytes, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("Sales");
      sheet.value(0, 1, "A title");
      sheet.value(2, 1, "zip");
      sheet.value(2, 2, "day");
      sheet.value(2, 3, "price_x0021_");
      sheet.value(3, 1, "007");
      sheet.value(3, 2, LocalDate.of(2025, 3, 4));
      sheet.style(3, 2).format("dd/mm/yyyy").set();
      sheet.value(3, 3, price);
      sheet.style(3, 3).format("_-* #,##0.00 _D_M_-").set();
    }
    return bytes.toByteArray();
  }

  @Test
  void aWorkbook() throws IOException {
    upload("book.xlsx", workbook(0.1));
    assertAllRead(
        List.of("sql", "python"), "book.xlsx", "zip\tday\tprice!\n007\t2025-03-04\t0.1\n");
  }

  @Test
  void aWorkbooksCopyFollowsItUnlessItWasEdited() throws IOException {
    upload("monthly.xlsx", workbook(1.5));
    String code = reader("jdbc", "monthly.xlsx").body().path("text").asString();
    upload("monthly.xlsx", workbook(2.5));
    assertThat(tableOf(code)).endsWith("\t2.5\n");
    api.call("PATCH", "/v1/files/monthly.xlsx", Map.of("readers", List.of("*"))).body();
    assertThat(api.addUser("colleague").download("/v1/files/monthly.xlsx.csv")).contains("2.5");

    upload("monthly.xlsx", "not a workbook".getBytes(UTF_8));
    assertThat(tableOf(code)).contains("no such file");
    upload("monthly.xlsx.csv", "edited".getBytes(UTF_8));
    upload("monthly.xlsx", workbook(3.5));
    assertThat(api.download("/v1/files/monthly.xlsx.csv")).isEqualTo("edited");
  }

  @Test
  void rowsThatEndWithADelimiterOrHaveSpacesBeforeQuotes() {
    assertAllRead("trailing.csv", "a,b\n1,2,\n3,4,\n", "a\tb\n1\t2\n3\t4\n");
    upload("spaced.csv", "a, b\np, \"x, y\"\nq, \"z\"\n".getBytes(UTF_8));
    assertAllRead(List.of("sql", "python", "jdbc"), "spaced.csv", "a\tb\np\tx, y\nq\tz\n");
  }

  @Test
  void oneColumnWithDecimalCommas() {
    upload("amounts.csv", "amount\n1,5\n2,25\n".getBytes(UTF_8));
    assertAllRead(List.of("jdbc"), "amounts.csv", "amount\n1.5\n2.25\n");
  }

  @Test
  void largeIntegersAndTextsThatLookLikeDatesAreKept() {
    String json = "[{\"a\": 9007199254740993, \"b\": \"01-02-03\"}, {\"b\": \"1-2-3\"}]";
    String table = "a\tb\n9007199254740993\t01-02-03\nnull\t1-2-3\n";
    upload("exact.json", json.getBytes(UTF_8));
    assertAllRead(List.of("python", "jdbc"), "exact.json", table);
    note.run("%jdbc COPY exact_data TO 'files/exact.parquet'");
    assertAllRead(List.of("python"), "exact.parquet", table);
  }

  @Test
  void aFileThatIsNoTableIsRefusedWithTheCause() {
    upload("ragged.csv", "a,b,c\n1,2,3\n4,5\n6,7,8,9\n".getBytes(UTF_8));
    upload("fake.parquet", "a,b".getBytes(UTF_8));
    assertThat(reader("sql", "ragged.csv").message()).contains("same number of fields");
    upload("jq.json", "{\n\"a\": 1\n}\n{\n\"a\": 2\n}\n".getBytes(UTF_8));
    assertThat(reader("sql", "jq.json").message()).contains("jq -c");
    assertThat(reader("sql", "fake.parquet").message()).contains("not a Parquet file");
  }

  @Test
  void pythonImportsAModuleAlsoForSparksTasksAndReloadsIt() {
    upload("helpers.py", "def f(n):\n    return n + 1\n".getBytes(UTF_8));
    assertThat(
            note.run(
                "%python\nimport helpers, files.helpers as same\nprint(helpers.f(1), same.f(1))"))
        .isEqualTo("2 2\n");
    upload("helpers.py", "def f(n):\n    return n + 2\n".getBytes(UTF_8));
    assertThat(
            note.run(
                "%python\nimport importlib\nprint(importlib.reload(helpers).f(1), importlib.reload(same).f(1))"))
        .isEqualTo("3 3\n");
    assertThat(
            note.run(
                "%pyspark\nfrom helpers import f\nprint(sc.parallelize([1], 1).map(f).collect())"))
        .isEqualTo("[3]\n");
  }

  @Test
  void anIsolatedRunAndARunWithNoServerFindTheFiles(@TempDir Path folder) throws IOException {
    upload("word.txt", "uploaded".getBytes(UTF_8));
    TestNote isolated = api.noteFor("sh", "cat files/word.txt");
    api.call("POST", isolated.jobPath() + "?blocking=true&isolated=true").body();
    assertThat(isolated.output(0)).isEqualTo("uploaded");

    Files.writeString(Files.createDirectory(folder.resolve("files")).resolve("word.txt"), "beside");
    Path file =
        Files.writeString(
            folder.resolve("a.zpln"), "{\"paragraphs\": [{\"text\": \"%sh cat files/word.txt\"}]}");
    assertThat(Product.finish(new ProcessBuilder("../bin/aloft", "run", file + "")).output())
        .contains("beside");
  }

  @Test
  void anImportedDataFileBecomesANoteThatReadsIt() {
    for (String name : List.of("imported.tsv", "imported.json")) {
      String content =
          name.endsWith("tsv") ? "n\tword\n1\tone\n" : "[{\"n\": 1, \"word\": \"one\"}]";
      String id =
          api.call("POST", "/v1/notes?fileName=" + name, content.getBytes(UTF_8)).body().asString();
      assertThat(Api.text(new TestNote(api, id).run(0))).startsWith("n\tword\n1\tone\n");
    }
  }
}
