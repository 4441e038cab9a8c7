package aloft.server.execution.launch.machine;

import aloft.protocol.Link;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A host reached with the {@code ssh} program, and so with its keys and configuration. A worker
 * there stays on that host's loopback, and its connection is a tunnel that ssh encrypts.
 */
public final class SshMachine extends ShellMachine {
  private final String host;
  private final String configFile;
  private final Path directory;

  public SshMachine(
      String host, String configFile, Path dataFolder, Path directory, LocalMachine local) {
    super(dataFolder, local);
    this.directory = directory;
    this.host = host;
    this.configFile = configFile;
  }

  @Override
  public String host() {
    return host;
  }

  @Override
  String where() {
    return "on " + host;
  }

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

  @Override
  String enterDirectory() {
    return "(umask 077; mkdir -p %s) && cd %1$s || exit; ".formatted(quote(directory));
  }

  @Override
  Process openShell() throws IOException {
    return ssh(List.of(), "sh -c '" + READ_COMMAND + "'");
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
}
