package aloft.spark.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class SavedCatalogTest {
  @TempDir Path folder;
  private SparkSession spark;

  private void restartOn(Path warehouse) {
    stop();
    SparkConf configuration =
        new SparkConf()
            .setMaster("local[1]")
            .set("spark.ui.enabled", "false")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.sql.warehouse.dir", warehouse.toString());
    spark = SparkSession.builder().config(configuration).getOrCreate();
    SavedCatalog.install(spark, warehouse);
  }

  @AfterEach
  void stop() {
    if (spark != null) {
      spark.stop();
    }
  }

  private void execute(String... statements) {
    List.of(statements).forEach(spark::sql);
  }

  private List<String> rows(String query) {
    return spark.sql(query).collectAsList().stream().map((Row row) -> row.mkString(" ")).toList();
  }

  @Test
  void definitionsOutlastARestartAndAMoveOfTheFolder() throws IOException {
    Path first = folder.resolve("first place");
    restartOn(first);
    execute(
        "create database shop comment 'kept'",
        "create table shop.sales partitioned by (day) as select id, concat('a/b ', id % 2) day from range(4)",
        "analyze table shop.sales compute statistics for columns id",
        "create table bucketed (id int default 7) using parquet clustered by (id) into 2 buckets",
        "insert into bucketed values (default)",
        "create table old_name as select 1",
        "alter table old_name rename to new_name",
        "create table dropped as select 1",
        "drop table dropped",
        "create view total as select sum(id) n from shop.sales",
        "create function next_one(n bigint) returns bigint return n + 1");
    List<String> statistics = rows("describe extended shop.sales id");
    stop();
    Path second = Files.move(first, folder.resolve("second 100%"));

    restartOn(second);

    assertThat(rows("show tables"))
        .containsExactly("default bucketed false", "default new_name false", "default total false");
    assertThat(rows("select next_one(n) from total")).containsExactly("7");
    assertThat(rows("select id from shop.sales where day = 'a/b 1' order by 1"))
        .containsExactly("1", "3");
    assertThat(rows("select * from bucketed")).containsExactly("7");
    assertThat(rows("select * from new_name")).containsExactly("1");
    assertThat(rows("describe extended shop.sales id")).isEqualTo(statistics);
    assertThat(rows("describe database shop")).contains("Comment kept");
    execute("drop database shop cascade", "create table later as select 1");
    assertThat(second.resolve("shop.db")).doesNotExist();
    assertThat(first).doesNotExist();
  }

  /** The file is in format 1, which every later Aloft has to read. */
  @Test
  void whatAnotherWorkerSavedIsSeenAndADamagedFileAffectsNoOther() throws IOException {
    Path warehouse = folder.resolve("warehouse");
    restartOn(warehouse);
    assertThat(rows("show tables")).isEmpty();
    Path catalog = warehouse.resolve("_catalog");
    Path damaged = Files.writeString(catalog.resolve("default.table.broken.json"), "{");
    Files.writeString(
        Files.createDirectories(warehouse.resolve("words")).resolve("part.csv"), "hello\n");
    FileUtils.copyURLToFile(
        getClass().getResource("words.json"), catalog.resolve("default.table.words.json").toFile());
    Files.writeString(catalog.resolve("revision"), "another");

    assertThat(rows("select word from words")).containsExactly("hello");
    execute("create table mine (a int)");
    assertThat(rows("show tables")).hasSize(2);
    assertThat(damaged).hasContent("{");
  }
}
