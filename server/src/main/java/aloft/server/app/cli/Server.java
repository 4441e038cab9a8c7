package aloft.server.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.access.auth.Policy;
import aloft.server.access.auth.Token;
import aloft.server.api.WebServer;
import aloft.server.api.http.ListenAddress;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Services;
import aloft.server.api.zeppelin.ZeppelinApi;
import aloft.server.api.zeppelin.conf.ZeppelinConf;
import aloft.server.api.zeppelin.rest.ClientSessions;
import aloft.server.app.headless.MailedReport;
import aloft.server.execution.launch.PlugIns;
import aloft.server.execution.launch.WorkerCommand;
import aloft.server.execution.launch.machine.Installation;
import aloft.server.execution.run.RunService;
import aloft.server.execution.schedule.AlarmClock;
import aloft.server.execution.worker.WorkerPool;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import aloft.server.platform.store.DataFolder;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.DatabaseCheck;
import aloft.server.platform.store.WorkerOwnership;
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
      Path data,
      Configuration configuration,
      Optional<Token> token,
      Installation installation,
      List<WorkerCommand> commands,
      ZeppelinConf zeppelin,
      boolean embedded) {
    public Options(
        Path data,
        Configuration configuration,
        Optional<Token> token,
        Installation installation,
        List<WorkerCommand> commands,
        ZeppelinConf zeppelin) {
      this(data, configuration, token, installation, commands, zeppelin, false);
    }

    /** With none of Zeppelin's files. */
    public Options(
        Path data,
        Configuration configuration,
        Optional<Token> token,
        Installation installation,
        List<WorkerCommand> commands) {
      this(data, configuration, token, installation, commands, new ZeppelinConf(configuration));
    }

    /**
     * Returns these options for an {@link EmbeddedServer}, which does not log its workers'
     * launches.
     */
    Options asEmbedded() {
      return new Options(data, configuration, token, installation, commands, zeppelin, true);
    }

    /** With the plug-ins, and without the groups that the options leave out. */
    List<WorkerCommand> offered() throws IOException {
      List<String> only = configuration.list(Option.GROUPS_ONLY);
      List<String> without = configuration.list(Option.GROUPS_WITHOUT);
      return new PlugIns(data)
          .addedTo(commands).stream()
              .filter(command -> only.isEmpty() || only.contains(command.group().name()))
              .filter(command -> !without.contains(command.group().name()))
              .toList();
    }
  }

  private final Deque<AutoCloseable> parts;
  private final WorkerPool workers;
  private final WebServer web;
  private final URI link;
  private final String defaultSetting;
  private final Installation installation;
  private final RunService runs;
  private final boolean warmsUp;
  private final List<String> startupMessages;
  private final URI publicLink;

  /** Until the server is up, since a start that fails must not cost an earlier one's workers. */
  private volatile boolean keepWorkers = true;

  private Server(Options options, AlarmClock alarm, Deque<AutoCloseable> parts) throws IOException {
    this.parts = parts;
    Startup startup = new Startup(options, parts);
    ListenAddress listenAddress = startup.readAddress();
    Policy policy = startup.readPolicy(listenAddress.isEncrypted());
    startup.checkFolders();
    boolean copied = ServerFile.isCopied(options.data());
    DataFolder data = own(new DataFolder(options.data()));
    DatabaseCheck.verify(data.root(), data.database());
    boolean firstStart = Files.notExists(data.database());
    Token token = options.token().isPresent() ? options.token().get() : Token.stored(data.token());
    Database database = own(new Database(data.database()));
    WorkerOwnership.claim(database, data.root(), copied);
    if (copied) {
      ServerFile.delete(data.root());
    }
    Path notes = options.configuration().path(Option.NOTES_FOLDER).orElse(data.notes());
    Services services = startup.assemble(data, notes, database, token, policy, alarm).services();
    if (firstStart && services.notebook().list().isEmpty()) {
      Tutorial.read(options.installation()).forEach(services.notebook()::add);
    }
    defaultSetting = services.notebook().defaultSetting();
    workers = services.workers();
    installation = options.installation();
    runs = own(services.runner());
    warmsUp = options.configuration().flag(Option.SPARES);
    own(() -> stopWorkers(services.workers()));
    runs.recover(services.noteCalls());
    services.eraser().resume();
    // Only now, so that a setting that has changed in its file stops the workers that it had.
    startup.importZeppelinFiles(database, services);
    startupMessages = List.copyOf(startup.startupMessages);
    ClientSessions sessions = own(new ClientSessions(services, database, options.configuration()));
    ZeppelinApi zeppelin =
        new ZeppelinApi(services, sessions, options.configuration(), data.root());
    web =
        own(new WebServer(options.installation().web(), listenAddress, services, zeppelin::addTo));
    // A browser never sends the fragment, so the token reaches no log or proxy.
    String login = "#token=" + URLEncoder.encode(token.reveal(), UTF_8).replace("+", "%20");
    URI root = web.start();
    link = URI.create(root + login);
    publicLink =
        listenAddress.serverAddress.publicUrl().map(url -> URI.create(url + login)).orElse(link);
    services.accounts().reviews.start();
    own(services.schedules())
        .start(
            listenAddress.serverAddress.publicUrl().orElse(root),
            new MailedReport(
                services.notebook(),
                services.schedules().history,
                services.tables(),
                installation));
    own(data::announceStop);
    keepWorkers = false;
  }

  public static Server start(Options options) throws IOException {
    return start(options, AlarmClock.SYSTEM);
  }

  public static Server start(Options options, AlarmClock alarm) throws IOException {
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      return new Server(options, alarm, parts);
    } catch (IOException | RuntimeException failure) {
      closeAll(parts);
      throw failure;
    }
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  /** Returns the messages about the configuration that the start produced. */
  public List<String> startupMessages() {
    return startupMessages;
  }

  /** Logs in whoever opens it. */
  public URI link() {
    return link;
  }

  /** The same at the address that people use, which may be a proxy's. */
  public URI publicLink() {
    return publicLink;
  }

  public List<Routes.Route> routes() {
    return web.routes();
  }

  /** Starts the default setting's spare, so that the first run need not wait for a worker. */
  void prepare() {
    workers.prepare(defaultSetting);
    if (warmsUp) {
      own(new WarmUp(installation, () -> !runs.active().isEmpty())).startLater();
    }
  }

  private void stopWorkers(WorkerPool pool) {
    if (keepWorkers) {
      pool.detach();
    } else {
      pool.close();
    }
  }

  /** Stops the server and leaves its workers for the next one. */
  public void closeKeepingWorkers() {
    keepWorkers = true;
    close();
  }

  @Override
  public void close() {
    closeAll(parts);
  }

  static void closeAll(Deque<AutoCloseable> parts) {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception failure) {
        LoggerFactory.getLogger(Server.class).error("A part of the server did not stop", failure);
      }
    }
  }
}
