package aloft.server.testing;

import aloft.server.auth.Token;
import aloft.server.cli.Server;
import aloft.server.launch.Group;
import aloft.server.launch.Installation;
import aloft.server.launch.WorkerCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A real server whose workers are real processes that host {@link ScriptedGroup}. */
public final class TestServer {
  public static final String TOKEN = "open sesame+/=";

  private TestServer() {}

  public static Server start(Path folder) throws IOException {
    Installation installation = new Installation(folder.resolve("installation"));
    if (Files.notExists(installation.web())) {
      Files.createDirectories(installation.web());
      Files.writeString(installation.web().resolve("index.html"), "the app");
      Files.writeString(installation.web().resolve("frame.html"), "the frame");
      Files.createSymbolicLink(installation.samples(), Path.of("src/main/samples").toRealPath());
    }
    return Server.start(
        new Server.Options(
            0,
            folder.resolve("data"),
            Optional.empty(),
            Optional.of(new Token(TOKEN)),
            installation,
            List.of(command("script", false), command("broken", true))));
  }

  private static WorkerCommand command(String name, boolean broken) {
    Group group =
        new Group(name, Stream.of(name, "side").map(each -> new Group.Member(each, "")).toList());
    String classPath = System.getProperty("java.class.path");
    return new WorkerCommand(
        group, List.of("-Dbroken=" + broken, "-cp", classPath, WorkerCommand.MAIN_CLASS), Map.of());
  }

  /** Runs the server as a process of its own, for tests that kill it. */
  public static void main(String[] arguments) throws Exception {
    System.out.println(start(Path.of(arguments[0])).link());
    Thread.currentThread().join();
  }
}
