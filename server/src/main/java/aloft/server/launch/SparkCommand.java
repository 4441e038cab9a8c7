package aloft.server.launch;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts the Spark worker on the bundled Spark, through Spark's own submit path. */
public final class SparkCommand {
  private static final Group GROUP =
      new Group(
          "spark", List.of(new Group.Member("spark", "scala"), new Group.Member("sql", "sql")));

  private SparkCommand() {}

  /** The JVM does without the class-data archive if that is missing or does not fit. */
  public static WorkerCommand bundled(Installation installation) {
    return command(
        installation, "-XX:SharedArchiveFile=" + installation.archives().resolve("spark.jsa"));
  }

  /** A worker that writes the archive when it exits. */
  public static WorkerCommand archiving(Installation installation) {
    return command(
        installation, "-XX:ArchiveClassesAtExit=" + installation.archives().resolve("spark.new"));
  }

  private static WorkerCommand command(Installation installation, String archiveOption) {
    Path group = installation.interpreters().resolve("spark");
    List<String> arguments = new ArrayList<>(List.of(archiveOption, "-Xlog:cds*=off"));
    arguments.add("@" + group.resolve("java.options"));
    arguments.add("-cp");
    arguments.add(
        String.join(
            File.pathSeparator,
            installation.workerJar().toString(),
            group.resolve("*").toString(),
            installation.sparkJars().resolve("*").toString()));
    arguments.addAll(
        List.of(
            "org.apache.spark.deploy.SparkSubmit",
            "--master",
            "local[*]",
            "--name",
            "Aloft",
            "--class",
            WorkerCommand.MAIN_CLASS,
            "spark-internal"));
    // Another Spark's spark-defaults.conf must not reach this one by way of SPARK_HOME.
    Map<String, String> environment =
        Map.of(
            "SPARK_LOCAL_IP", "127.0.0.1",
            "SPARK_CONF_DIR", installation.sparkJars().resolveSibling("conf").toString(),
            "ALOFT_SAMPLES", installation.samples().toString());
    return new WorkerCommand(GROUP, arguments, environment);
  }
}
