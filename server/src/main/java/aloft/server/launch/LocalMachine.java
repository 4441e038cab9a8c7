package aloft.server.launch;

import aloft.protocol.Link;
import aloft.server.auth.Token;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

record LocalMachine(WorkerLog log) implements Machine {
  static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  @Override
  public String host() {
    return "";
  }

  @Override
  public List<Path> provide(List<Path> jars) {
    return jars;
  }

  @Override
  public Process start(List<String> command, Map<String, String> environment) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectError(ProcessBuilder.Redirect.appendTo(log.file().toFile()));
    builder.environment().remove(Token.VARIABLE);
    builder.environment().putAll(environment);
    return builder.start();
  }

  @Override
  public Link connect(int port) throws IOException {
    return Link.over(new Socket(InetAddress.getLoopbackAddress(), port));
  }

  @Override
  public void killRemains(long pid) {}
}
