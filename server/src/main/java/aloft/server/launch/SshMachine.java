package aloft.server.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import aloft.protocol.Link;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/**
 * A host reached with the {@code ssh} program, and so with its keys and configuration. A worker
 * there stays on that host's loopback, and its connection is a tunnel that ssh encrypts.
 */
record SshMachine(String host, String configFile, Path dataFolder, LocalMachine local)
    implements Machine {
  private static final int KILL_SECONDS = 15;

  /**
   * Ssh takes only a shell string, which anyone on either machine can read. So the string is fixed,
   * and the real command is the first line of its input. In that line, $n stands for a line end.
   */
  private static final String READ_COMMAND =
      "sh -c 'n=$(printf \"\\n.\"); n=${n%.}; IFS= read -r line && eval \"$line\"'";

  private Process ssh(List<String> options, String... remoteCommand) throws IOException {
    List<String> command = new ArrayList<>(List.of("ssh", "-T"));
    List.of("BatchMode=yes", "ConnectTimeout=10", "ServerAliveInterval=15")
        .forEach(option -> command.addAll(List.of("-o", option)));
    if (!configFile.isBlank()) {
      command.addAll(List.of("-F", configFile));
    }
    command.addAll(options);
    command.addAll(List.of("--", host));
    command.addAll(List.of(remoteCommand));
    return local.start(command, Map.of());
  }

  private Process shell(String line) throws IOException {
    Process process = ssh(List.of(), READ_COMMAND);
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    return process;
  }

  private static String quote(Object word) {
    return "'" + word.toString().replace("'", "'\\''").replace("\n", "'\"$n\"'") + "'";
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
    Process process = shell(receiver);
    try (OutputStream input = process.getOutputStream()) {
      Files.copy(jar, input);
    } catch (IOException refused) {
      process.destroy();
    }
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("Cannot copy " + jar + " to " + host + ". " + local.log().summary());
    }
  }

  @Override
  public Process start(List<String> command, Map<String, String> environment) throws IOException {
    String exports =
        environment.entrySet().stream()
            .map(
                variable -> "export " + variable.getKey() + "=" + quote(variable.getValue()) + "; ")
            .collect(joining());
    return shell(exports + "exec " + command.stream().map(SshMachine::quote).collect(joining(" ")));
  }

  @Override
  public Link connect(int port) throws IOException {
    Process tunnel = ssh(List.of("-W", "127.0.0.1:" + port));
    return new Link(
        tunnel.getInputStream(),
        tunnel.getOutputStream(),
        () -> tunnel.toHandle().destroyForcibly(),
        "");
  }

  /** Ssh gives each command a process group of its own, so this reaches the worker's children. */
  @Override
  public void killRemains(long pid) {
    try {
      Process kill =
          shell(
              "ps -ww -o args= -p %d | grep -qF %s && kill -s KILL -- -$(ps -o pgid= -p %1$d | tr -d ' ')"
                  .formatted(pid, WorkerCommand.MAIN_CLASS));
      kill.onExit().completeOnTimeout(kill, KILL_SECONDS, SECONDS).join().destroyForcibly();
    } catch (IOException failure) {
      LoggerFactory.getLogger(getClass()).warn("Cannot kill {} on {}: {}", pid, host, failure + "");
    }
  }
}
