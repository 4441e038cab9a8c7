package aloft.spark;

import aloft.spark.ui.UiLock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.SparkConf;

/** The settings that suit a notebook. One that the user has set is left as it is. */
final class SparkDefaults {
  private static final String LOOPBACK = "127.0.0.1";

  private SparkDefaults() {}

  static SparkConf configuration(Map<String, String> properties) {
    // The launch has merged these with others, and spark-submit has made of them what it needs.
    String names = System.clearProperty("spark.aloft.submitted");
    List<String> submitted = List.of(Objects.requireNonNullElse(names, "").split(","));
    SparkConf configuration = new SparkConf();
    properties.forEach(
        (name, value) -> {
          if (name.startsWith("spark.") && !submitted.contains(name)) {
            String given = name.equals("spark.jars") ? configuration.get(name, "") : "";
            configuration.set(name, given.isEmpty() ? value : given + "," + value);
          }
        });
    configuration
        .setIfMissing("spark.master", "local[*]")
        .setIfMissing("spark.app.name", "Aloft")
        .setIfMissing("spark.scheduler.mode", "FAIR")
        // Another worker may add to a table at any time, and a kept list of its files would hide
        // that.
        .setIfMissing("spark.sql.filesourceTableRelationCacheSize", "0")
        .setIfMissing("spark.sql.hive.filesourcePartitionFileCacheSize", "0")
        .setIfMissing("spark.ui.showConsoleProgress", "false");
    UiLock.fit(configuration, properties);
    if (configuration.get("spark.master").startsWith("local")) {
      int cores = Runtime.getRuntime().availableProcessors();
      configuration
          .setIfMissing("spark.driver.host", LOOPBACK)
          .setIfMissing("spark.driver.bindAddress", LOOPBACK)
          .setIfMissing("spark.sql.shuffle.partitions", Integer.toString(2 * cores))
          // Spark looks for the first rows in one partition, and in more only with another job.
          .setIfMissing(
              "spark.sql.limit.initialNumPartitions", Integer.toString(Math.min(cores, 4)));
    } else if (!UiLock.isFitted(configuration)) {
      // On a cluster, other machines can reach Spark's UI.
      configuration.setIfMissing("spark.ui.killEnabled", "false");
    }
    if (runsInProcess(configuration)) {
      // Loopback is open to every user of the machine. Spark makes up the secret itself.
      configuration.setIfMissing("spark.authenticate", "true");
      // Every stage allocates a whole block, which here is never sent anywhere.
      configuration.setIfMissing("spark.broadcast.blockSize", "1m");
    }
    return configuration;
  }

  /** Whether this JVM is a YARN application master. */
  static boolean runsInCluster(SparkConf configuration) {
    return configuration.get("spark.submit.deployMode", "").equals("cluster");
  }

  /** Whether tasks run in this JVM, so that starting Spark claims nothing anywhere else. */
  static boolean runsInProcess(SparkConf configuration) {
    return configuration.get("spark.master").matches("local(\\[.*])?");
  }
}
