package aloft.server.product;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A run of one of Spark's own shells, in a folder of its own, that goes on in the background. */
final class StockSpark implements AutoCloseable {
  private static final String LOG_TO_FILE =
      """
      rootLogger = warn, file
      appender.file.type = File
      appender.file.name = file
      appender.file.fileName = log
      """;

  private final Process process;
  private final Path output;

  StockSpark(
      String shell, Map<String, String> properties, Path folder, String input, String... options)
      throws IOException {
    Path home = Path.of("../.tools/spark-4.1").toRealPath();
    output = folder.resolve("output");
    ProcessBuilder command = new ProcessBuilder(home.resolve("bin").resolve(shell).toString());
    properties.forEach(
        (name, value) -> command.command().addAll(List.of("--conf", name + "=" + value)));
    command.command().addAll(List.of("--conf", "spark.ui.showConsoleProgress=false"));
    // The optimizing compiler would take a core, and gain nothing on code that runs once.
    command.command().addAll(List.of("--driver-java-options", "-XX:TieredStopAtLevel=1"));
    command.command().addAll(List.of("--driver-memory", "2g"));
    command.command().addAll(List.of(options));
    Files.writeString(folder.resolve("log4j2.properties"), LOG_TO_FILE);
    command.environment().put("SPARK_CONF_DIR", folder.toString());
    command.environment().put("SPARK_HOME", home.toString());
    command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    command.environment().put("SPARK_SCALA_VERSION", "2.13");
    process =
        command
            .directory(folder.toFile())
            .redirectInput(Files.writeString(folder.resolve("input"), input).toFile())
            .redirectOutput(output.toFile())
            .redirectErrorStream(true)
            .start();
  }

  /** Waits for the shell to end, and returns all that it printed. */
  String output() throws IOException, InterruptedException {
    assertThat(process.waitFor(20, MINUTES)).as("The shell that writes %s ended", output).isTrue();
    return Files.readString(output);
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }
}
