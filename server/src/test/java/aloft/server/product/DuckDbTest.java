package aloft.server.product;

import static aloft.server.product.EngineAnswers.ALL;
import static aloft.server.product.EngineAnswers.column;
import static aloft.server.product.EngineAnswers.fromParquet;
import static aloft.server.product.EngineAnswers.sorted;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.notes.model.Query;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.SQLiteJDBCLoader;

class DuckDbTest extends JdbcContract {
  @Override
  String failing(String start, String end) {
    return "select error('%s' || '%s')".formatted(start, end);
  }

  @Override
  String takingLong() {
    return "select 'started'; select sum(hash(range)) from range(1000000000000)";
  }

  @Override
  String numbers(int count) {
    return "range(" + count + ") numbers(n)";
  }

  @Test
  void aWrittenTableMarksItsReaders() {
    TestNote note =
        api.noteFor(
            "jdbc",
            "create or replace table main.Stock as select 1 n, date '2024-01-01' bought",
            "with one as (select 1) select extract(year from bought) from one, \"stock\" s",
            "with stock as (select 2 n) select n from stock",
            "update stock set n = 2");
    note.runEach();
    assertThat(note.staleReasons()).containsExactly("Uses `stock`, which paragraph 4 wrote to");
    assertThat(note.runStale()).containsExactly("STALE");
    assertThat(note.staleReasons()).isEmpty();
  }

  @Test
  void filesNeedNothingConfigured(@TempDir Path folder) throws IOException {
    Path csv =
        Files.writeString(
            folder.resolve("sales.csv"),
            "\uFEFFregion;amount\r\nnorth;10\r\nsouth;5\r\nnorth;7\r\n");
    String parquet = folder.resolve("sales.parquet").toString();
    assertThat(
            succeed(
                note(),
                "%%jdbc copy (from '%s') to '%s'; select region, sum(amount) total from '%2$s' group by 1 order by 1"
                    .formatted(csv, parquet)))
        .endsWith("region\ttotal\nnorth\t17\nsouth\t5\n");
  }

  @Test
  void aBadValueNearAFilesEndIsNeverTakenForItsEnd(@TempDir Path folder) throws IOException {
    Path csv = Files.writeString(folder.resolve("late.csv"), "n\n" + "1\n".repeat(900_000) + "x\n");
    TestNote note = note();
    // The failure comes within the run or with the download, as the machine's speed has it.
    String shown = result(note, "from '%s'".formatted(csv)).toString();
    assertThat(shown.contains("\"TABLE\"") ? new Rows(note).csv() : shown)
        .contains("Could not convert string")
        .doesNotContain("Exception");
    assertThat(fail(note, "begin; from '%s'; commit".formatted(csv))).contains("rolled back");
  }

  @Test
  void theRestOfALongResultIsNotComputedWithAnotherValueOfAVariable() {
    TestNote note = note();
    succeed(note, "set variable v = 1; select getvariable('v'), * from (%s)".formatted(vast()));
    note.write(1, "set variable v = 2");
    note.run(1);
    assertThat(new Rows(note).csv()).contains("may have changed");
  }

  @ParameterizedTest
  @CsvSource({
    "url, jdbc:postgresql://127.0.0.1/a, Rename that to default.url",
    "default.URL, x, Rename that to default.url",
    "jdbc.url, jdbc:postgresql://127.0.0.1/a, Rename that to default.url",
    "connection, jdbc:postgresql://127.0.0.1/a, Rename that to default.url",
    "default.user, ann, no default.url"
  })
  void aSettingThatMeansAnotherDatabaseDoesNotRunOnDuckDb(String key, String value, String remedy) {
    String name = "misnamed" + key.replace(".", "");
    addSetting(name, Map.of(key, value));
    assertThat(fail(api.noteFor(name, ""), "select 1")).contains(key, remedy);
    api.call("DELETE", "/interpreter/setting/" + name).body();
  }

  @Test
  void textAfterTwoSlashesDoesNotRunOnH2() {
    String name = setting + "-h2";
    addSetting(name, Map.of());
    configure(name, Map.of("default.url", "jdbc:h2:mem:a"), org.h2.Driver.class);
    TestNote note = api.noteFor(name, "");
    assertThat(
            succeed(
                note,
                "create table t as select 1 a; // was: select 1; delete from t;\nselect count(*) n from t"))
        .endsWith("N\n1\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\u00A0", "\uFEFF"})
  void anInvisibleSpaceHidesNoStatement(String space) {
    TestNote note = note();
    String late = "select if(range = 900000, error('boom'), range) from range(1000000); select 1";
    assertThat(fail(note, "select 1;" + space + late)).contains("boom");
    succeed(
        note,
        "create or replace table pasted (n int);" + space + "begin; insert into pasted values (1)");
    assertThat(succeed(note, "select 1; commit; from pasted")).endsWith("n\n1\n");
  }

  @Test
  void sqliteRunsEveryStatementCountsOnlyChangesAndRollsBackAFailedCommit() {
    String name = setting + "-sqlite";
    addSetting(name, Map.of());
    configure(name, Map.of("default.url", "jdbc:sqlite::memory:"), SQLiteJDBCLoader.class);
    TestNote note = api.noteFor(name, "");
    assertThat(
            succeed(
                note,
                """
                pragma foreign_keys = on; create table spans (begin int primary key, end int);
                create table log (n references spans deferrable initially deferred);
                create trigger t after insert on log begin update spans set begin = begin; select end from spans; end;
                insert into spans values (1, 2), (3, 4); create table other (n); select count(*) n from spans
                """))
        .endsWith("2 rows affected.\nn\n2\n")
        .containsOnlyOnce("affected");
    assertThat(fail(note, "begin; insert into log values (9); commit")).contains("rolled back");
    assertThat(fail(note, "commit")).contains("no transaction is active");
  }

  @Test
  void aColumnOfSqliteIsTypedByAllItsValues() {
    String name = setting + "-typeless";
    addSetting(name, Map.of());
    configure(name, Map.of("default.url", "jdbc:sqlite::memory:"), SQLiteJDBCLoader.class);
    EngineAnswers answers = new EngineAnswers(() -> api.noteFor(name, ""), "%" + name, "\"");
    succeed(
        api.noteFor(name, ""),
        """
        create table typed (id, summed_late, summed_float real, flag boolean, day date, mixed int, raw);
        insert into typed values (1, null, 0.5, 2, '2024-01-31', 5, x'68'), (2, 100, 30149899.5, 0, '1582-10-10', 'n/a', x'00'),
          (3, 9.5, null, 1, null, 7, null), (4, 9007199254740, -1, null, '2024-02-01', null, x'FF')
        """);
    Rows rows = answers.rows(10, "select * from typed");
    assertThat(rows.saved().path("columns").findValuesAsString("kind"))
        .containsExactly("NUMBER", "NUMBER", "NUMBER", "NUMBER", "DATE", "TEXT", "BINARY");
    assertThat(rows.of(EngineAnswers.ALL).get(1))
        .containsExactly("2", "100", "30149899.5", "0", "1582-10-10", "n/a", "00");
    answers.assertAnswersAreTheEngines("typed", "");
  }

  @Test
  void lateValuesOfSqliteKeepTheirTypes() {
    String name = setting + "-late";
    addSetting(name, Map.of());
    configure(name, Map.of("default.url", "jdbc:sqlite::memory:"), SQLiteJDBCLoader.class);
    EngineAnswers answers = new EngineAnswers(() -> api.noteFor(name, ""), "%" + name, "\"");
    String counting =
        "with recursive t(id) as (select 1 union all select id + 1 from t where id < %d) ";
    succeed(
        api.noteFor(name, ""),
        "create table late as "
            + counting.formatted(1500)
            + "select id, iif(id > 1200, 1400 - id, null) summed, iif(id = 1300, x'41', iif(id = 1301, 'a', id)) mixed from t");
    answers.assertAnswersAreTheEngines("late", "");
    Rows rows = answers.rows(1000, "select * from late");
    assertThat(rows.saved().path("columns").findValuesAsString("kind"))
        .containsExactly("NUMBER", "NUMBER", "TEXT");
    assertThat(rows.csv()).contains("\n1300,100,x'41'\r");

    // These values come after all that is read ahead.
    rows =
        answers.rows(
            10,
            counting.formatted(600_000)
                + "select iif(id = 599999, x'41', id), iif(id > 599900, 600000 - id, null) from t");
    assertThat(rows.of(new Query.Summary(0)).get(0).subList(2, 5))
        .containsExactly("1", "x'41'", (600_000L * 600_001 / 2 - 599_999) + ".0");
    assertThat(column(rows.of(sorted(1), new Query.Page(9, 2)), 1)).containsExactly("9", "10");
  }

  @Test
  void theIntervalsAndNestedTimesOfH2AreItsOwn() {
    String name = setting + "-nested";
    addSetting(name, Map.of());
    configure(
        name, Map.of("default.url", "jdbc:h2:mem:b", "TZ", "Europe/Berlin"), org.h2.Driver.class);
    EngineAnswers answers = new EngineAnswers(() -> api.noteFor(name, ""), "%" + name, "\"");
    answers.assertAnswersAreTheEngines(
        """
        (select id, n * interval '1' hour length, n * interval '1' month months, array[coalesce(n, 0) * interval '1' day] lengths
        from (values (1, 100), (2, 9), (3, null), (4, 10), (5, -72)) t(id, n))
        """,
        "");
    String values =
        """
        select array[array[timestamp '2024-03-31 02:30:00.25']], array[date '1582-10-10'], array[time '09:30:00.123456'],
          row(1, timestamp '2024-03-31 02:30:00'), interval '-1 02:03:04.5' day to second, json '{"a":1}'
        """;
    assertThat(answers.rows(1, values).of(ALL).get(0))
        .containsExactly(
            "[[\"2024-03-31 02:30:00.25\"]]",
            "[\"1582-10-10\"]",
            "[\"09:30:00.123456\"]",
            "[1,\"2024-03-31 02:30:00\"]",
            "-1 day -02:03:04.5",
            "{\"a\":1}");
  }

  @Test
  void longAndShortResultsGiveItsOwnAnswers() {
    EngineAnswers answers = new EngineAnswers(this::note, "%" + setting, "\"");
    String table =
        """
        (select id, (n / 7)::float single, n::tinyint tiny, abs(n)::usmallint unsigned, null::timestamptz never,
          timestamp_ns '2024-01-01' fine, [to_hours(n)] lengths, map {coalesce(n, 0): 'a'} entries, 'a' || chr(0) || id nul,
          {'at': time '09:00' + to_minutes(n), 'for': to_days(n)} fields, ('12:00:00+0' || id)::timetz zoned
        from (values (1, 100), (2, 9), (3, null), (4, 10), (5, -72)) t(id, n))
        """;
    answers.assertAnswersAreTheEngines(table, "");
    assertThat(answers.rows(9, "from " + table).of(new Query.Summary(1)).get(0).subList(4, 6))
        .isEqualTo(answers.rows(1, "select sum(single), avg(single) from " + table).of(ALL).get(0));
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 5000})
  void zerosKeepTheirSigns(int limit) {
    Rows rows =
        new EngineAnswers(this::note, "%" + setting, "\"")
            .rows(
                limit,
                "select z::double, z::float, z from (select if(range % 2 = 0, '-0.0', '0.0') z from range(3000))");
    List<String> expected = column(rows.of(ALL), 2);
    for (int index : List.of(0, 1)) {
      assertThat(column(rows.of(ALL), index)).isEqualTo(expected);
      assertThat(column(rows.of(sorted(index), ALL), index)).isEqualTo(expected);
      assertThat(fromParquet(rows, "select #" + (index + 1) + "::text from %s"))
          .isEqualTo(expected);
    }
  }

  @Test
  void aLateErrorHasOnlyItsOwnWords() {
    assertThat(
            fail(
                note(),
                "select if(range = 900000, error('boom'), range) from range(1000000); select 1"))
        .contains("boom")
        .doesNotContain("Exception");
  }

  @Test
  void anErrorStartsWithItsCause() {
    assertThat(fail(note(), "select * from nosuch"))
        .startsWith("Catalog Error: Table with name nosuch");
  }

  @Test
  void valuesAreExact() {
    assertThat(
            cells(
                """
                set timezone = 'UTC';
                select 18446744073709551615::ubigint, 170141183460469231731687303715884105727::hugeint,
                  1.000000000000000001::decimal(38,18), 0.0000001::decimal(9,8), 'nan'::double, 0.1::float, true,
                  date '1500-02-28', timestamp '2024-03-31 02:30:00.25', timestamp_ns '2024-01-01 00:00:00.123456789',
                  timestamptz '2024-01-31 09:30:00+00', time '09:30', 'hi'::blob, [1, null],
                  {'a': ['x"'], 'b': date '2020-01-02'}, map {'k': 1.50}, interval 90 minute, null::int, ''
                """))
        .containsExactly(
            "NUMBER 18446744073709551615",
            "NUMBER 170141183460469231731687303715884105727",
            "NUMBER 1.000000000000000001",
            "NUMBER 0.00000010",
            "NUMBER NaN",
            "NUMBER 0.1",
            "BOOLEAN true",
            "DATE 1500-02-28",
            "TIMESTAMP 2024-03-31 02:30:00.25",
            "TIMESTAMP 2024-01-01 00:00:00.123456789",
            "TIMESTAMP 2024-01-31 09:30:00+00:00",
            "TEXT 09:30:00",
            "BINARY 6869",
            "NESTED [1,null]",
            "NESTED {\"a\":[\"x\\\"\"],\"b\":\"2020-01-02\"}",
            "NESTED {\"k\":1.50}",
            "DURATION 01:30:00",
            "NUMBER null",
            "TEXT ");
  }

  @Test
  void aDriverIsADependencyAndItsAbsenceIsExplained() {
    TestNote note = note();
    String name = setting + "-lite";
    Map<String, String> properties = Map.of("default.url", "jdbc:sqlite::memory:");
    addSetting(name, properties);
    assertThat(fail(note, "%" + name + " select 1"))
        .contains("no driver", "jdbc:sqlite:", "Maven coordinate");
    String coordinate = "org.xerial:sqlite-jdbc:" + SQLiteJDBCLoader.getVersion();
    api.call(
            "PUT",
            "/interpreter/setting/" + name,
            Map.of(
                "properties",
                properties,
                "dependencies",
                List.of(Map.of("groupArtifactVersion", coordinate))))
        .body();
    assertThat(
            succeed(
                note,
                "%"
                    + name
                    + " create table t(a); create table [l;g](a); create trigger r after insert on t begin"
                    + " insert into [l;g] values (case when 1 then 2 end); end; insert into t values (1); select a from [l;g]"))
        .endsWith("a\n2\n");
  }

  @ParameterizedTest
  @CsvSource({"' 5 ', 5", "-1, 2000", "0, 2000", "2147483648, 2000"})
  void aSettingsLimitIsTakenAsZeppelinsAre(String limit, int rows) {
    String name = "limited" + limit.strip();
    addSetting(name, Map.of("common.max_count", limit));
    TestNote note = api.noteFor(name, "select * from range(2000)");
    note.runEach();
    assertThat(note.paragraphs().at("/0/results/msg/0/data").asString()).hasLineCount(1 + rows);
  }

  @Test
  void aParameterWithAFractionIsNotRoundedToItsColumnsType() {
    TestNote note =
        api.noteFor(
            setting,
            "select :x x, n from range(5) t(n) where n > :x and n not in (:some) order by n",
            "select 1.24 >= :x a, v from (values ('1.244'), ('1.2440')) t(v) where v = :x");
    assertThat(note.runWith(0, Map.of("x", 2.5, "some", List.of(3.5, 9))))
        .isEqualTo("x\tn\n2.5\t3\n2.5\t4\n");
    assertThat(note.runWith(1, Map.of("x", "1.244"))).isEqualTo("a\tv\nfalse\t1.244\n");
  }

  @Test
  void colonsThatAreNoParametersKeepTheirMeaning() {
    TestNote note =
        api.noteFor(
            setting,
            "select a:n::int, l[:n] b, l[n:n] c, l[n :n] d, {'k':n, j: :n} e, [:n, 'x'][1] f,"
                + " list_transform(l, lambda x:x + 1) g from (select 2 n, [5, 6, 7] l)");
    assertThat(note.runWith(0, Map.of("n", "9")).lines().toList().get(1).replaceAll("[ '\"]", ""))
        .isEqualTo("2\t[5,6]\t[6]\t[6]\t{k:2,j:9}\t9\t[6,7,8]");
    note.write(0, "select :n + 1 a, :n || 'x' b");
    assertThat(note.runWith(0, Map.of("n", "007"))).isEqualTo("a\tb\n8\t007x\n");
  }
}
