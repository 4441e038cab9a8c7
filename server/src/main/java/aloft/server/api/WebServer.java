package aloft.server.api;

import aloft.server.access.auth.Authenticator;
import aloft.server.api.http.ConnectionLimiter;
import aloft.server.api.http.DownloadLinks;
import aloft.server.api.http.ErrorReplies;
import aloft.server.api.http.ListenAddress;
import aloft.server.api.http.PrecompressedFiles;
import aloft.server.api.http.RequestDrainer;
import aloft.server.api.http.Routes;
import aloft.server.api.routes.AccountRoutes;
import aloft.server.api.routes.AlertRoutes;
import aloft.server.api.routes.CallRoutes;
import aloft.server.api.routes.CoreRoutes;
import aloft.server.api.routes.FileRoutes;
import aloft.server.api.routes.FormatRoutes;
import aloft.server.api.routes.GitRoutes;
import aloft.server.api.routes.HistoryRoutes;
import aloft.server.api.routes.Metrics;
import aloft.server.api.routes.ScheduleRoutes;
import aloft.server.api.routes.StaleRoutes;
import aloft.server.api.routes.TableRoutes;
import aloft.server.api.routes.UploadRoutes;
import aloft.server.api.routes.WorkerPages;
import aloft.server.api.service.Services;
import aloft.server.api.socket.BrowserClient;
import aloft.server.platform.HeapGuard;
import aloft.server.platform.Json;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.staticfiles.Location;
import io.javalin.util.JavalinBindException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.eclipse.jetty.server.NetworkConnectionLimit;

/** Serves the app's files, its socket and the given routes. */
public final class WebServer implements AutoCloseable {
  private static final String SOCKET = "/api/v1/socket";
  private static final long MAX_REQUEST_BYTES = Math.min(Json.MAX_BYTES, HeapGuard.LARGEST);
  private static final long MAX_SOCKET_MESSAGE_BYTES = Math.min(32 << 20, HeapGuard.LARGEST / 2);

  private static final String APP_POLICY =
      "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:;"
          + " font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none';"
          + " frame-ancestors 'none'";

  /** The frame that shows a note's HTML has no origin and no network. */
  private static final String FRAME_POLICY =
      "sandbox allow-scripts allow-forms; default-src 'unsafe-inline' 'unsafe-eval' data: blob:;"
          + " form-action 'none'; frame-ancestors 'self'";

  /** That of a trusted note has the network, and still no origin. */
  private static final String TRUSTED_FRAME_POLICY =
      "sandbox allow-scripts allow-forms allow-downloads; form-action 'none';"
          + " frame-ancestors 'self'";

  private final List<Routes.Route> listed = new ArrayList<>();
  private final ListenAddress listenAddress;
  private final Javalin javalin;

  public WebServer(
      Path app, ListenAddress listenAddress, Services services, Consumer<Routes> moreRoutes) {
    this.listenAddress = listenAddress;
    Authenticator authenticator =
        new Authenticator(listenAddress.serverAddress, services.accounts());
    javalin =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              config.http.maxRequestSize = MAX_REQUEST_BYTES;
              config.http.asyncTimeout = 0;
              config.http.compressionStrategy = CompressionStrategy.GZIP;
              config.jetty.modifyHttpConfiguration(http -> http.setSendServerVersion(false));
              config.jetty.modifyServer(server -> server.setHandler(new RequestDrainer()));
              listenAddress.configure(config);
              config.staticFiles.add(
                  files -> {
                    files.directory = app.toString();
                    files.location = Location.EXTERNAL;
                    files.headers = Map.of();
                  });
              config.routes.before(WebServer::addHeaders);
              config.routes.before(
                  request ->
                      authenticator.serverAddress.check(request, WorkerPages.holds(request)));
              config.routes.before(new PrecompressedFiles(app)::serve);
              limitSockets(config);
              ErrorReplies.install(config, MAX_REQUEST_BYTES);
              Routes routes = new Routes(config.routes, authenticator, services);
              routes.socket(
                  SOCKET, (outbox, caller, root) -> new BrowserClient(outbox, caller, services));
              new AccountRoutes(services, services.accounts(), authenticator.serverAddress)
                  .addTo(routes);
              new CoreRoutes(services).addTo(routes);
              DownloadLinks links = new DownloadLinks();
              links.addTo(routes);
              new TableRoutes(services, links).addTo(routes);
              new ScheduleRoutes(services.notebook(), services.schedules(), services.tables())
                  .addTo(routes);
              new AlertRoutes(services).addTo(routes);
              new CallRoutes(services.notebook(), services.runner().calls, services.tables())
                  .addTo(routes);
              new HistoryRoutes(services).addTo(routes);
              new FormatRoutes(services).addTo(routes);
              new GitRoutes(services).addTo(routes);
              new StaleRoutes(services).addTo(routes);
              new FileRoutes(services).addTo(routes);
              new UploadRoutes(services, links).addTo(routes);
              new WorkerPages(services, authenticator.serverAddress).addTo(routes);
              new Metrics(services, routes.sockets.connections).addTo(routes);
              moreRoutes.accept(routes);
              listed.addAll(routes.list());
            });
  }

  public List<Routes.Route> routes() {
    return List.copyOf(listed);
  }

  /** Returns the app's address on this machine. */
  public URI start() throws IOException {
    try {
      return listenAddress.root(javalin.start().port());
    } catch (JavalinBindException taken) {
      throw listenAddress.bindFailure(taken);
    }
  }

  private static void addHeaders(Context request) {
    String path = pathInApp(request);
    request
        .header("Content-Security-Policy", policyFor(request))
        .header("X-DNS-Prefetch-Control", "off")
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "no-referrer")
        // An asset's name holds a hash of its content.
        .header(
            "Cache-Control",
            path.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-store");
  }

  private static String pathInApp(Context request) {
    return request.path().substring(request.contextPath().length());
  }

  private static String policyFor(Context request) {
    if (!pathInApp(request).equals("/frame.html")) {
      return APP_POLICY;
    }
    return "trusted".equals(request.queryString()) ? TRUSTED_FRAME_POLICY : FRAME_POLICY;
  }

  private static void limitSockets(JavalinConfig config) {
    config.jetty.modifyServer(
        server -> server.addBean(new NetworkConnectionLimit(2 * ConnectionLimiter.IN_ALL, server)));
    config.jetty.modifyWebSocketServletFactory(
        sockets -> {
          sockets.setMaxTextMessageSize(MAX_SOCKET_MESSAGE_BYTES);
          sockets.setIdleTimeout(Duration.ZERO);
        });
  }

  @Override
  public void close() {
    javalin.stop();
  }
}
