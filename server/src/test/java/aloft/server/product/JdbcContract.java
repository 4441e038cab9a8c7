package aloft.server.product;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.notes.model.Query;
import aloft.server.notes.model.View.Aggregate;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Rows;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What %jdbc does on both of the databases that it has drivers for. */
abstract class JdbcContract extends InterpreterContract {
  /** A table with one column, n. */
  abstract String numbers(int count);

  /** No run reads this to its end. */
  String vast() {
    return "select n, repeat('x', 200) from " + numbers(9_000_000);
  }

  @Override
  String group() {
    return "jdbc";
  }

  @Override
  String showing(String start, String end) {
    return "select '%s' || '%s' as shown".formatted(start, end);
  }

  @Override
  String remembering(String word) {
    return "drop table if exists memory_of; create temp table memory_of as select '%s' as word"
        .formatted(word);
  }

  @Override
  String recalling() {
    return "select * from memory_of";
  }

  private static JsonNode lastTable(TestNote note) {
    return note.paragraphs()
        .get(0)
        .at("/results/msg")
        .valueStream()
        .filter(each -> each.path("type").asString().equals("TABLE"))
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }

  /** The kind and the text of each cell in the first row. */
  List<String> cells(String code) {
    TestNote note = note();
    succeed(note, code);
    JsonNode table = lastTable(note);
    String[] row = table.path("data").asString().split("\n", -1)[1].split("\t", -1);
    return IntStream.range(0, row.length)
        .mapToObj(
            index -> table.at("/aloft/columns/" + index + "/kind").asString() + " " + row[index])
        .toList();
  }

  @Test
  void statementsAreSplitAsTheDatabaseReadsThem() {
    assertThat(
            succeed(
                note(),
                """
                -- it's one; really
                select $$a;b$$ as "x;y"; /* ; /* ; */ ; */ ;;
                select $tag$ $$; $tag$ || e'it\\'s;' || '\\' as z -- end
                """))
        .isEqualTo("x;y\na;b\nz\n $$; it's;\\\n");
  }

  @Test
  void theFirstPageOfAVastResultComesAtOnceAndSaysSo() {
    TestNote note = note();
    succeed(note, "select n, repeat('x', 200) from " + numbers(5_000_000));
    assertThat(lastTable(note).path("data").asString()).hasLineCount(1001);
    assertThat(lastTable(note).at("/aloft/truncated").asBoolean()).isTrue();
    succeed(note, "%" + setting + "(limit=3) select n from " + numbers(3));
    assertThat(lastTable(note).at("/aloft/truncated").asBoolean()).isFalse();
  }

  @Test
  void theRestOfAQueryIsReadLaterAndThatOfATransactionAtOnce() {
    TestNote note = note();
    succeed(note, "select n, repeat('x', 50) from " + numbers(1_000_000));
    assertThat(
            new Rows(note)
                .of(new Query.Pivot(List.of(), List.of(new Query.Total(0, Aggregate.COUNT)))))
        .containsExactly(List.of("1000000"));
    succeed(
        note,
        "select n, repeat('x', 200) from " + numbers(400_000) + "; create table later (n int)");
    assertThat(new Rows(note).ask(new Query.Page(0, 0)).body().path("rowCount").asInt())
        .isEqualTo(400_000);
    succeed(
        note,
        "begin; create table passing as select n from "
            + numbers(3000)
            + "; select * from passing; rollback");
    int table =
        note.paragraphs().get(0).at("/results/msg").findValuesAsString("type").indexOf("TABLE") == 0
            ? 0
            : 1;
    assertThat(new Rows(note, table).csv()).hasLineCount(3001);
    assertThat(fail(note, "select * from passing")).contains("does not exist");
  }

  @Test
  void aShortResultIsTheRunsOwnWhateverFollows() {
    TestNote note = note();
    succeed(note, "create table staging as select n from " + numbers(1500));
    succeed(note, "select * from staging");
    succeed(note(), "update staging set n = -1");
    assertThat(new Rows(note).csv()).hasLineCount(1501).doesNotContain("-1");
    assertThat(new Rows(note).saved().at("/rest/fetchedAt").isNull()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"set timezone = 'Asia/Tokyo'", "create or replace view shown as select 1"})
  void theRestOfALongResultIsNotComputedFromOtherInputs(String change) {
    TestNote note = note();
    succeed(note, vast());
    note.write(1, change);
    note.run(1);
    assertThat(new Rows(note).csv()).contains("may have changed", "Run the paragraph again");
  }

  @Test
  void aQueryThatFailsLateStopsTheParagraph() {
    assertThat(
            fail(
                note(),
                "select (case when n = 300000 then 'late' else '1' end)::int from %s; select 'went' || ' on'"
                    .formatted(numbers(400_000))))
        .contains("late")
        .doesNotContain("went on");
  }

  @Test
  void aCommitThatBecomesARollbackFails() {
    TestNote note = note();
    succeed(note, "create table undone (n int); begin; insert into undone values (1)");
    fail(note, "insert into undone select 'x'::text::int");
    assertThat(fail(note, "commit; insert into undone values (2)"))
        .contains("Nothing was committed");
    assertThat(succeed(note, "select count(*) as n from undone")).isEqualTo("n\n0\n");
  }

  @Test
  void aParagraphThatFailsInItsOwnTransactionCanBeRunAgain() {
    TestNote note = note();
    String code = "begin; create table mended (n int); insert into mended values (%s); commit";
    assertThat(fail(note, code.formatted("'x'"))).contains("rolled back");
    succeed(note, code.formatted("1"));
  }

  @Test
  void anErrorQuotesNoPartOfAPassword() {
    TestNote note = note();
    note.write(0, "select nosuch, '${password:p}'");
    assertThat(note.runWith(0, Map.of("p", "pa'ss" + "wJalrXUtnF".repeat(30))))
        .contains("nosuch")
        .doesNotContain("pa'", "wJalrX");
  }

  @Test
  void aChangeIsMadeInFullHoweverFewRowsAreShown() {
    TestNote note = note();
    succeed(
        note,
        "create table changed (n bigint); insert into changed select n from "
            + numbers(9000)
            + " returning n");
    assertThat(new Rows(note).csv()).hasLineCount(9001);
    assertThat(
            succeed(
                note,
                "select count(*) as c from changed; delete from changed where n < 0; delete from changed"))
        .isEqualTo("c\n9000\n0 rows affected.\n9000 rows affected.\n");
  }

  @Test
  void anyFormValueInALiteralComesBackUnchanged() {
    TestNote note = note();
    Api runner = api.addUser("runner" + setting.substring(1, 9));
    note.share("runners", "runner" + setting.substring(1, 9));
    note.write(0, "select /* ${v} */ md5('${v}') as a, md5(e'${v}') as b -- ${v}");
    List<String> parts =
        List.of("'", "\\", "\"", ";", "--", "*/", "$$", "${v}", "{fn x}", "?", "\n", "é😀", "n");
    Random random = new Random(7);
    for (int round = 0; round < 40; round++) {
      String value =
          random.ints(5, 0, parts.size()).mapToObj(parts::get).collect(Collectors.joining());
      assertThat(note.as(runner).runWith(0, Map.of("v", value)))
          .as(value)
          .isEqualTo("a\tb\n%s\t%1$s\n".formatted(md5(value)));
    }
    note.write(0, "select 1-${v=1} as a");
    assertThat(note.as(runner).runWith(0, Map.of("v", "-5"))).isEqualTo("a\n6\n");
    assertThat(note.as(runner).runWith(0, Map.of("v", "1 + 1")))
        .contains("only a number, a plain name");
    assertThat(note.runWith(0, Map.of("v", "1 + 1"))).isEqualTo("a\n1\n");
  }

  private static String md5(String text) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("MD5").digest(text.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  @Test
  void completionKnowsTablesColumnsAndFunctions() throws InterruptedException {
    TestNote note = note();
    succeed(
        note, "create table staff (name text, \"Pay Grade\" int); create table teams (lead text)");
    assertThat(note.offered("select * from st▮")).contains("staff", "teams").doesNotContain("name");
    assertThat(note.offered("select 1; select s.▮ from teams t, staff as s"))
        .containsExactly("name", "\"Pay Grade\"");
    assertThat(note.offered("select ▮ from teams"))
        .contains("lead", "where", "lower")
        .doesNotContain("\"Pay Grade\"");
    assertThat(note.offered("select 'a▮")).isEmpty();

    String schema = note.listed(setting, "sql").get(0).replace(" schema", "");
    assertThat(note.listed(setting, "sql", schema))
        .anyMatch(table -> table.matches("staff (base )?table"));
    assertThat(note.listed(setting, "sql", schema, "staff"))
        .map(column -> column.replaceFirst(" \\w+$", ""))
        .containsExactly("name", "Pay Grade");
  }

  @Test
  void aNotesRunsTakeTurnsOnOneConnectionAndHoldUpNobodyElse() throws InterruptedException {
    TestNote note = api.noteFor(setting, "", "", "select * from found");
    succeed(
        note,
        "create schema elsewhere; create table elsewhere.found as select 'yes' as a; set search_path = 'elsewhere'");
    startSecondUntilItPrints(note, takingLong());
    api.call("POST", note.jobPath(2)).body();

    assertThat(fail(note(), "select * from found")).contains("does not exist");
    assertThat(note.offered("select * from fo▮")).contains("found");
    note.awaitStatuses("FINISHED", "RUNNING", "PENDING");
    api.call("DELETE", note.jobPath(1)).body();
    note.awaitStatuses("FINISHED", "ABORT", "FINISHED");
    assertThat(note.output(2)).isEqualTo("a\nyes\n");
  }

  @Test
  void namedParametersAreBoundAndNeverCode() {
    TestNote note =
        api.noteFor(
            setting,
            "select :word as w, ':word' as s /* :none */, n from "
                + numbers(9)
                + " where n >:least and n in (abs(-1), :some, 0) order by n limit :count");
    assertThat(Api.text(note.run(0))).contains("no value for :word, :least, :some, :count");
    Map<String, Object> values =
        Map.of("word", "it's ?; --", "least", "6", "some", List.of("2", "7", "8"), "count", "1");
    assertThat(note.runWith(0, values)).isEqualTo("w\ts\tn\nit's ?; --\t:word\t7\n");
  }
}
