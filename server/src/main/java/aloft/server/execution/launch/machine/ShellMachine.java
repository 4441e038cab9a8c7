package aloft.server.execution.launch.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import aloft.server.execution.setting.Dependencies;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Somewhere that the server reaches only through a shell: another host, or another account. */
abstract class ShellMachine implements Machine {
  private static final int KILL_SECONDS = 15;

  /**
   * Anyone can read a command line, so the shell's is fixed, and the real command is the first line
   * of its input. In that line, $n stands for a line end.
   */
  static final String READ_COMMAND =
      "n=$(printf \"\\n.\"); n=${n%.}; IFS= read -r line && eval \"$line\"";

  public final Path dataFolder;
  final LocalMachine local;

  ShellMachine(Path dataFolder, LocalMachine local) {
    this.dataFolder = dataFolder;
    this.local = local;
  }

  /** Starts {@code sh -c} with {@link #READ_COMMAND} there. */
  abstract Process openShell() throws IOException;

  /** Follows "A command failed". */
  abstract String where();

  /** The start of the line that starts a program, which goes to its working directory. */
  String enterDirectory() {
    return "";
  }

  Process shell(String line) throws IOException {
    Process process = openShell();
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException alreadyEnded) {
      // Its exit status and the log say why.
    }
    return process;
  }

  static String quote(Object word) {
    return "'" + word.toString().replace("'", "'\\''").replace("\n", "'\"$n\"'") + "'";
  }

  String output(String line) throws IOException {
    return CommandOutput.output(shell(line))
        .orElseThrow(
            () -> new IOException("A command failed " + where() + ". " + local.log().summary()));
  }

  @Override
  public Map<String, String> environment() throws IOException {
    return CommandOutput.variables(output("env -0"));
  }

  @Override
  public Optional<String> read(Path file) throws IOException {
    String marked = output("if [ -f %s ]; then printf +; cat %1$s; fi".formatted(quote(file)));
    return marked.isEmpty() ? Optional.empty() : Optional.of(marked.substring(1));
  }

  @Override
  public List<String> list(Path folder) throws IOException {
    return output("[ ! -d %s ] || ls -A %1$s/".formatted(quote(folder))).lines().toList();
  }

  @Override
  public String describe(List<Path> paths) throws IOException {
    return output(
        paths.stream()
            .map(ShellMachine::quote)
            .collect(joining(" ", "ls -lLn --time-style=+%s -- ", " 2>&1 || :")));
  }

  @Override
  public void writePrivately(Path file, String content) throws IOException {
    output(
        "umask 077; mkdir -p %s && printf %%s %s >%s"
            .formatted(quote(file.resolveSibling("")), quote(content), quote(file)));
  }

  @Override
  public void remove(Path folder) {
    attempt("rm -f %s/*; rmdir %1$s".formatted(quote(folder)));
  }

  @Override
  public List<Path> provide(List<Path> jars) throws IOException {
    List<Path> copies = new ArrayList<>();
    for (Path jar : jars) {
      String version = Files.size(jar) + "-" + Files.getLastModifiedTime(jar).toMillis();
      Path folder = dataFolder.resolve("dependencies").resolve(version);
      Path copy = folder.resolve(jar.getFileName());
      if (shell("test -f " + quote(copy)).onExit().join().exitValue() != 0) {
        copy(
            jar,
            "mkdir -p %s && cat >%s.$$ && mv %2$s.$$ %2$s".formatted(quote(folder), quote(copy)));
      }
      copies.add(copy);
    }
    return copies;
  }

  private void copy(Path jar, String receiver) throws IOException {
    try (InputStream content = Dependencies.openToHandOver(jar)) {
      Process process = shell(receiver);
      try (OutputStream input = process.getOutputStream()) {
        content.transferTo(input);
      } catch (IOException refused) {
        process.destroy();
      }
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException(
            "Cannot store a copy of " + jar + " " + where() + ". " + local.log().summary());
      }
    }
  }

  @Override
  public Process start(List<String> command, Map<String, String> environment) throws IOException {
    String exports =
        environment.entrySet().stream()
            .map(
                variable -> "export " + variable.getKey() + "=" + quote(variable.getValue()) + "; ")
            .collect(joining());
    return shell(
        enterDirectory()
            + exports
            + "exec "
            + command.stream().map(ShellMachine::quote).collect(joining(" ")));
  }

  @Override
  public List<Long> findMarked(String mark) throws IOException {
    return output(listMarked(mark))
        .lines()
        .filter(pid -> pid.matches("\\d+"))
        .map(Long::valueOf)
        .toList();
  }

  @Override
  public void killMarked(String mark) {
    attempt("kill -s KILL $(" + listMarked(mark) + ")");
  }

  private static String listMarked(String mark) {
    return "grep -slzxF %s /proc/[0-9]*/environ | cut -d/ -f3".formatted(quote(MARK + "=" + mark));
  }

  private void attempt(String line) {
    try {
      Process process = shell("{ " + line + "; } 2>/dev/null");
      process.onExit().completeOnTimeout(process, KILL_SECONDS, SECONDS).join().destroyForcibly();
    } catch (IOException failure) {
      LoggerFactory.getLogger(getClass()).warn("Cannot clean up {}: {}", where(), failure + "");
    }
  }
}
