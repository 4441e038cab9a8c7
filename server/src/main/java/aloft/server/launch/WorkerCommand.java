package aloft.server.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How to start the worker of a group.
 *
 * @param javaArguments all that follows {@code java}, up to the worker's own arguments
 * @param environment added to the server's
 */
public record WorkerCommand(
    Group group, List<String> javaArguments, Map<String, String> environment) {
  public static final String MAIN_CLASS = "aloft.worker.Worker";

  static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }
}
