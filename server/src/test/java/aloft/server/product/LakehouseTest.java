package aloft.server.product;

import static aloft.server.product.InterpreterContract.fail;
import static aloft.server.product.InterpreterContract.succeed;
import static aloft.server.product.PythonContract.tool;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api.TestNote;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real Delta Lake and Iceberg, turned on by one property. */
class LakehouseTest extends WithSpark {
  private static final String PROPERTY = "aloft.spark.lakehouse";

  /** Each table starts with these rows, and then gets a MERGE that updates one and inserts one. */
  private static final String FIRST = "select * from values (1, 10), (2, 20) as t(id, n)";

  private static final String CHANGES = "select * from values (2, 200), (3, 300) as t(id, n)";

  /** The sum of the first rows, that of the merged rows, and that of the streamed copy. */
  private static final String SUMS = "30 510 30";

  /** These JVMs end too soon to repay the optimizing compiler. */
  private void configureQuick(Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.putIfAbsent("spark.master", "local[2]");
    all.put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=200m");
    all.put("spark.sql.shuffle.partitions", "2");
    configure(Map.of("perNote", "shared", "spare", false), all, List.of());
  }

  @Test
  void bothWorkFromEachLanguageAndOutlastARestart(@TempDir Path folder) {
    configureQuick(Map.of("PYSPARK_PYTHON", tool("python-data")));
    TestNote note = note();
    succeed(note, "%spark.conf\n" + PROPERTY + " delta,iceberg");

    assertThat(mergeInSql(note, "delta", "by_sql")).isEqualTo("30 510");
    assertThat(mergeInSql(note, "iceberg", "iceberg.default.by_sql")).isEqualTo("30 510");
    assertThat(succeed(note, inScala(folder))).startsWith(SUMS + "\n" + SUMS + "\n");
    assertThat(succeed(note, inPython(folder))).isEqualTo(SUMS + "\n" + SUMS + "\n");

    assertThat(fail(note, "%sql create table misplaced (n int) using iceberg"))
        .contains("has to be in an Iceberg catalog");

    ProcessHandle worker = Jvms.workerOf(note);
    api.call("PUT", "/interpreter/setting/restart/" + SETTING).body();
    assertThat(Jvms.workerOf(note)).isNotEqualTo(worker);
    assertThat(
            succeed(
                note,
                """
                %sql insert into by_sql select * from iceberg.default.by_python_copy;
                insert into iceberg.default.by_sql select * from by_scala version as of 0;
                select (select sum(n) from by_sql) delta, (select sum(n) from iceberg.default.by_sql) iceberg
                """))
        .endsWith("delta\ticeberg\n540\t540\n");
  }

  /** Returns the sums before and after the MERGE, of which the first is read by time travel. */
  private static String mergeInSql(TestNote note, String format, String table) {
    succeed(
        note,
        """
        %%sql create table %1$s using %2$s as %3$s;
        merge into %1$s t using (%4$s) c on t.id = c.id
        when matched then update set * when not matched then insert *
        """
            .formatted(table, format, FIRST, CHANGES));
    String version =
        format.equals("delta")
            ? "0"
            : lastLine(
                succeed(
                    note,
                    "%%sql select snapshot_id from %s.snapshots where parent_id is null"
                        .formatted(table)));
    return lastLine(
        succeed(
            note,
            "%%sql select (select sum(n) from %1$s version as of %2$s) || ' ' || sum(n) from %1$s"
                .formatted(table, version)));
  }

  private static String lastLine(String output) {
    List<String> lines = output.lines().toList();
    return lines.get(lines.size() - 1);
  }

  private static String inScala(Path checkpoints) {
    return """
        def copy(table: String, format: String) =
          spark.readStream.table(table).writeStream.format(format)
            .option("checkpointLocation", "%3$s/" + table)
            .trigger(org.apache.spark.sql.streaming.Trigger.AvailableNow)
            .toTable(table + "_copy").awaitTermination()
        def report(table: String, first: DataFrame) = println(
          Seq(first, spark.table(table), spark.table(table + "_copy"))
            .map(_.agg(sum("n")).first.get(0)).mkString(" "))
        val changes = sql("%2$s").as("c")

        sql("%1$s").write.format("delta").saveAsTable("by_scala")
        copy("by_scala", "delta")
        io.delta.tables.DeltaTable.forName("by_scala").as("t").merge(changes, "t.id = c.id")
          .whenMatched.updateAll().whenNotMatched.insertAll().execute()
        report("by_scala", spark.read.option("versionAsOf", 0).table("by_scala"))

        val table = "iceberg.default.by_scala"
        sql("%1$s").writeTo(table).create()
        val snapshot = org.apache.iceberg.spark.Spark3Util.loadIcebergTable(spark, table).currentSnapshot.snapshotId
        copy(table, "iceberg")
        changes.mergeInto(table, expr("by_scala.id = c.id"))
          .whenMatched().updateAll().whenNotMatched().insertAll().merge()
        report(table, spark.read.option("versionAsOf", snapshot).table(table))
        """
        .formatted(FIRST, CHANGES, checkpoints);
  }

  private static String inPython(Path checkpoints) {
    return """
        %%pyspark
        from delta.tables import DeltaTable
        from pyspark.sql.functions import expr

        def copy(table, format):
            stream = spark.readStream.table(table).writeStream.format(format).trigger(availableNow=True)
            stream.toTable(table + "_copy", checkpointLocation="%3$s/" + table).awaitTermination()

        def report(table, version):
            first = spark.read.option("versionAsOf", version).table(table)
            frames = first, spark.table(table), spark.table(table + "_copy")
            print(*(frame.groupBy().sum("n").first()[0] for frame in frames))

        changes = spark.sql("%2$s").alias("c")

        spark.sql("%1$s").write.format("delta").saveAsTable("by_python")
        copy("by_python", "delta")
        merge = DeltaTable.forName(spark, "by_python").alias("t").merge(changes, "t.id = c.id")
        merge.whenMatchedUpdateAll().whenNotMatchedInsertAll().execute()
        report("by_python", 0)

        table = "iceberg.default.by_python"
        spark.sql("%1$s").write.format("iceberg").saveAsTable(table)
        snapshot = spark.table(table + ".snapshots").first().snapshot_id
        copy(table, "iceberg")
        merge = changes.mergeInto(table, expr("by_python.id = c.id"))
        merge.whenMatched().updateAll().whenNotMatched().insertAll().merge()
        report(table, snapshot)
        """
        .formatted(FIRST, CHANGES, checkpoints);
  }

  @ParameterizedTest
  @CsvSource({"spark-3.5, 'local-cluster[1,2,1024]', older", "spark-3.5-2.13, local[2], newer"})
  void eachSparkGetsReleasesThatFitIt(String home, String master, String table) {
    configureQuick(
        Map.of(
            "SPARK_HOME",
            tool(home),
            "spark.master",
            master,
            "spark.databricks.delta.snapshotPartitions",
            "2",
            PROPERTY,
            "delta,iceberg"));
    TestNote note = note();

    assertThat(mergeInSql(note, "delta", table)).isEqualTo("30 510");
    assertThat(mergeInSql(note, "iceberg", "iceberg.default." + table)).isEqualTo("30 510");
  }

  @Test
  void icebergLeavesTheDefaultCatalogItsViews() {
    configureQuick(Map.of(PROPERTY, "iceberg"));
    String code =
        """
        %sql create table iceberg.default.viewed as select 4 n;
        create view over_iceberg as select n from iceberg.default.viewed;
        select * from over_iceberg
        """;

    assertThat(succeed(note(), code)).endsWith("n\n4\n");
  }

  @Test
  void icebergCanShareTheDefaultCatalogWithSparksOwnFormats() {
    configureQuick(
        Map.of(
            PROPERTY,
            "iceberg",
            "spark.sql.catalog.spark_catalog",
            "org.apache.iceberg.spark.SparkSessionCatalog"));
    TestNote note = note();

    assertThat(mergeInSql(note, "iceberg", "default.alone")).isEqualTo("30 510");
    assertThat(
            succeed(
                note,
                """
                %sql create table in_avro using avro as select * from iceberg.default.alone;
                insert into alone select * from in_avro;
                select sum(n) from iceberg.default.alone
                """))
        .endsWith("\n1020\n");

    assertThat(fail(note, "%sql create table off (n int) using delta")).contains("under Lakehouse");

    // Each of these would leave two tables of one name, or a table without its database.
    for (String code :
        List.of(
            "spark.range(1).write.mode(\"append\").saveAsTable(\"alone\")",
            "spark.range(1).write.mode(\"overwrite\").saveAsTable(\"ALONE\")",
            "%sql create table alone (n int) stored as orc",
            "%sql alter table in_avro rename to alone")) {
      assertThat(fail(note, code)).contains("is already an Iceberg table");
    }
    for (String table : List.of("in_avro", "iceberg.default.in_avro")) {
      assertThat(fail(note, "%sql create or replace table " + table + " using iceberg as select 1"))
          .contains("of another format");
    }
    succeed(note, "%sql create database cold; create table cold.kept (n int) using iceberg");
    assertThat(fail(note, "%sql drop database cold cascade")).contains("Drop them first: kept.");
    succeed(
        note,
        "%sql drop table cold.kept; create table cold.kept (n int); drop database cold cascade");
  }
}
