package aloft.server.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import aloft.server.auth.Token;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A worker as the operating system sees it: a process, its children and its log. */
final class WorkerProcess {
  private static final int EXIT_SECONDS = 3;
  private static final int LOG_END_BYTES = 8192;
  private static final int LOG_END_LINES = 25;
  private static final int KILLED = 128 + 9;

  private final Process process;
  private final Path log;

  WorkerProcess(WorkerCommand command, List<String> arguments, String secret, Path log)
      throws IOException {
    List<String> line = new ArrayList<>();
    line.add(WorkerCommand.java().toString());
    line.add("-Dfile.encoding=UTF-8");
    line.addAll(command.javaArguments());
    line.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(line).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().remove(Token.VARIABLE);
    builder.environment().putAll(command.environment());
    this.log = log;
    process = builder.start();
    try (OutputStream input = process.getOutputStream()) {
      input.write(secret.getBytes(UTF_8));
    } catch (IOException alreadyDead) {
      // Its exit is noticed, and explained by its log.
    }
  }

  void onExit(Runnable action) {
    Object unused = process.onExit().thenRun(action);
  }

  /** Asks, and then kills. Returns when the process and its children are gone. */
  void terminate() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroy();
    awaitExit();
    children.forEach(ProcessHandle::destroyForcibly);
  }

  private int awaitExit() {
    if (process.onExit().completeOnTimeout(process, EXIT_SECONDS, SECONDS).join().isAlive()) {
      process.destroyForcibly().onExit().join();
    }
    return process.exitValue();
  }

  /** For a process that is ending: its exit status, and the end of its log. */
  String explainExit() {
    int status = awaitExit();
    return "Its exit status was %d%s. %s"
        .formatted(
            status,
            status == KILLED ? ", so it was killed, perhaps for want of memory" : "",
            endOfLog());
  }

  private String endOfLog() {
    try (InputStream input = Files.newInputStream(log)) {
      input.skipNBytes(Math.max(0, Files.size(log) - LOG_END_BYTES));
      List<String> lines = new String(input.readAllBytes(), UTF_8).lines().toList();
      List<String> last = lines.subList(Math.max(0, lines.size() - LOG_END_LINES), lines.size());
      return last.isEmpty()
          ? "Its log, " + log + ", is empty."
          : "Its log, " + log + ", ends with:\n\n" + String.join("\n", last);
    } catch (IOException failure) {
      return "Its log cannot be read: " + failure;
    }
  }
}
