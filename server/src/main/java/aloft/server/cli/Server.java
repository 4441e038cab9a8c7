package aloft.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.auth.Gate;
import aloft.server.auth.Token;
import aloft.server.common.Refusal;
import aloft.server.launch.Installation;
import aloft.server.launch.WorkerCommand;
import aloft.server.launch.Workers;
import aloft.server.notebook.Notebook;
import aloft.server.run.Runner;
import aloft.server.store.DataFolder;
import aloft.server.store.Database;
import aloft.server.store.Journal;
import aloft.server.web.Commands;
import aloft.server.web.WebServer;
import aloft.server.zeppelin.ZeppelinApi;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Puts the server's parts together, and takes them apart in the opposite order. */
public final class Server implements AutoCloseable {
  public record Options(
      int port,
      Path data,
      Optional<Path> notes,
      Optional<Token> token,
      Installation installation,
      List<WorkerCommand> commands) {}

  private final Deque<AutoCloseable> parts;
  private final Workers workers;
  private final URI link;

  private Server(Options options, Deque<AutoCloseable> parts) throws IOException {
    this.parts = parts;
    DataFolder data = own(new DataFolder(options.data()));
    boolean firstStart = Files.notExists(data.database());
    Token token = options.token().isPresent() ? options.token().get() : Token.stored(data.token());
    Journal journal = new Journal(own(new Database(data.database())));
    Notebook notebook = own(Notebook.open(options.notes().orElse(data.notes()), journal));
    if (firstStart && notebook.list().isEmpty()) {
      notebook.add(Tutorial.read(options.installation()));
    }
    workers = own(new Workers(options.commands(), data));
    Runner runner = new Runner(notebook, workers);
    WebServer web =
        own(
            new WebServer(
                options.installation().web(),
                new Gate(token),
                new Commands(notebook, runner),
                new ZeppelinApi(notebook, runner)::addTo));
    // A browser never sends the fragment, so the token reaches no log or proxy.
    link =
        URI.create(
            "http://%s:%d/#token=%s"
                .formatted(
                    WebServer.HOST,
                    web.start(options.port()),
                    URLEncoder.encode(token.reveal(), UTF_8).replace("+", "%20")));
  }

  public static Server start(Options options) throws IOException {
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      return new Server(options, parts);
    } catch (IOException | RuntimeException failure) {
      closeAll(parts);
      throw failure;
    }
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  /** Logs in whoever opens it. */
  public URI link() {
    return link;
  }

  /** Starts a group's worker now, so that the first run need not wait for it. */
  void prepare(String group) {
    try {
      workers.of(group);
    } catch (Refusal failure) {
      LoggerFactory.getLogger(Server.class).warn(failure.getMessage());
    }
  }

  @Override
  public void close() {
    closeAll(parts);
  }

  private static void closeAll(Deque<AutoCloseable> parts) {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception failure) {
        LoggerFactory.getLogger(Server.class).error("A part of the server did not stop", failure);
      }
    }
  }
}
