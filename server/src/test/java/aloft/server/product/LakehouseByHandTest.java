package aloft.server.product;

import static aloft.server.product.InterpreterContract.fail;
import static aloft.server.product.InterpreterContract.succeed;
import static aloft.server.product.PythonContract.tool;
import static aloft.server.product.S3Proxy.BUCKET;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api.TestNote;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Delta Lake, Iceberg and S3, with the properties that their own documentation gives. */
class LakehouseByHandTest extends WithSpark {
  private static final String PACKAGES = "spark.jars.packages";
  private static final String EXTENSIONS = "spark.sql.extensions";
  private static final String CATALOGS = "spark.sql.catalog.";

  /**
   * With only the parts of the AWS SDK that it uses, since the whole SDK is a very large download.
   */
  private static final String S3A =
      "org.apache.hadoop:hadoop-aws:3.4.3,software.amazon.awssdk:s3-transfer-manager:2.35.4";

  private static Map<String, String> delta(String version) {
    return new HashMap<>(
        Map.of(
            PACKAGES,
            "io.delta:delta-spark_4.1_2.13:" + version,
            EXTENSIONS,
            "io.delta.sql.DeltaSparkSessionExtension",
            CATALOGS + "spark_catalog",
            "org.apache.spark.sql.delta.catalog.DeltaCatalog"));
  }

  @Test
  void icebergsQuickStartWorksWithoutAMetastore(@TempDir Path warehouse) {
    configureLocal(
        "shared",
        Map.of(
            PACKAGES,
            "org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.11.0",
            EXTENSIONS,
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
            CATALOGS + "spark_catalog",
            "org.apache.iceberg.spark.SparkSessionCatalog",
            CATALOGS + "spark_catalog.type",
            "hive",
            CATALOGS + "local",
            "org.apache.iceberg.spark.SparkCatalog",
            CATALOGS + "local.type",
            "hadoop",
            CATALOGS + "local.warehouse",
            warehouse.toString()));
    String code =
        """
        spark.range(4).write.saveAsTable("local.db.one")
        spark.range(4, 5).write.insertInto("local.db.one")
        sql("create table plain using parquet as select * from local.db.one")
        sql("create table two using iceberg as select * from plain")
        spark.catalog.setCurrentCatalog("local")
        print(sql("select sum(id) from db.one join spark_catalog.default.two using (id)").first)
        """;

    assertThat(succeed(note(), code)).isEqualTo("[10]");
    assertThat(warehouse.resolve("db/one/metadata")).isNotEmptyDirectory();
  }

  /** Iceberg is turned on by the property here, beside a Delta Lake that is configured by hand. */
  @Test
  void tablesOnS3OutlastARestart(@TempDir Path folder) throws IOException {
    try (S3Proxy s3 = S3Proxy.start(folder)) {
      Map<String, String> properties = delta("4.4.1");
      properties.putAll(s3.properties());
      properties.merge(PACKAGES, "," + S3A, String::concat);
      properties.put("spark.jars.excludes", "software.amazon.awssdk:bundle");
      properties.put("spark.databricks.delta.snapshotPartitions", "2");
      properties.put("aloft.spark.lakehouse", "iceberg");
      properties.put(CATALOGS + "iceberg.warehouse", BUCKET + "/iceberg");
      configureLocal("shared", properties);
      TestNote note = note();
      succeed(
          note,
          """
          %%sql create table s3_parquet using parquet location '%1$s/parquet' as select * from range(4);
          create table s3_delta using delta location '%1$s/delta' as select * from s3_parquet;
          create table iceberg.db.s3 as select * from s3_parquet
          """
              .formatted(BUCKET));
      api.call("PUT", "/interpreter/setting/restart/" + SETTING).body();

      assertThat(
              succeed(
                  note,
                  "%sql select sum(id) total from s3_parquet join s3_delta using (id) join iceberg.db.s3 using (id)"))
          .isEqualTo("total\n6\n");
      for (String table : List.of("parquet", "delta", "iceberg/db/s3")) {
        assertThat(s3.bucket().resolve(table)).isDirectoryRecursivelyContaining("glob:**.parquet");
      }
    }
  }

  @Test
  void aReleaseForAnotherSparkIsNamedInEachLanguage() {
    Map<String, String> properties = delta("4.1.0");
    properties.put("PYSPARK_PYTHON", tool("python-data"));
    configureLocal("shared", properties);
    TestNote note = note();
    String statement = "alter table checked add constraint positive check (n > 0)";
    succeed(note, "%sql create table checked (n int) using delta");

    for (String form : List.of("%%sql %s", "spark.sql(\"%s\")", "%%pyspark spark.sql('%s')")) {
      assertThat(fail(note, form.formatted(statement)))
          .contains(
              "library delta-spark_4.1_2.13-4.1.0.jar",
              "built for another version of Spark, and this is Spark 4.1.",
              "aloft.spark.lakehouse to 'delta'");
    }
    assertThat(fail(note, "%sql select nope")).doesNotContain("library");
  }
}
