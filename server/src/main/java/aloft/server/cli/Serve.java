package aloft.server.cli;

import aloft.server.auth.Token;
import aloft.server.launch.Installation;
import aloft.server.launch.SparkCommand;
import aloft.server.note.Note;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Runs the server until Ctrl+C or SIGTERM.")
final class Serve implements Callable<Integer> {
  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port on 127.0.0.1; 0 picks a free one. Default: ${DEFAULT-VALUE}")
  private int port = 8080;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where notes, tables and logs are kept. Default: ${DEFAULT-VALUE}")
  private Path data = Path.of(System.getProperty("user.home"), ".aloft");

  @Option(
      names = "--notes",
      paramLabel = "DIR",
      description = "The folder of .zpln files. Default: <data>/notebook")
  private @Nullable Path notes;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Installation installation = Installation.current();
    Optional<Token> token =
        Optional.ofNullable(System.getenv(Token.VARIABLE))
            .map(String::strip)
            .filter(value -> !value.isEmpty())
            .map(Token::new);
    Server server =
        Server.start(
            new Server.Options(
                port,
                data,
                Optional.ofNullable(notes),
                token,
                installation,
                List.of(SparkCommand.bundled(installation))));
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    System.out.printf("%nAloft is running. Open this link to log in:%n%n  %s%n%n", server.link());
    server.prepare(Note.DEFAULT_INTERPRETER);
    Thread.currentThread().join();
    return 0;
  }
}
