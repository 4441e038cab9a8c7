package aloft.server.api.http;

import static aloft.server.platform.ApiException.Reason.NOT_FOUND;
import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.access.auth.Token;
import aloft.server.platform.Threads;
import io.javalin.http.Context;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Links that work once, for a minute. A browser saves a link straight to disk but cannot send a
 * token with it, so the link is the secret.
 */
public final class DownloadLinks {
  private static final String PATH = "/api/v1/downloads/";
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  private record Offered(Runnable check, Consumer<Context> send) {}

  private final Map<String, Offered> links = new ConcurrentHashMap<>();

  public void addTo(Routes routes) {
    routes.file(PATH + "{secret}", Routes.PUBLIC, this::follow);
  }

  /**
   * Returns the reply that holds a new link.
   *
   * @param check throws if the user has lost the right to the download
   * @param discard is called if the link is never used
   */
  public Object offer(Runnable check, Consumer<Context> send, Runnable discard) {
    String secret = Token.randomSecret();
    links.put(secret, new Offered(check, send));
    Threads.after(
        LIFETIME,
        () -> Optional.ofNullable(links.remove(secret)).ifPresent(unused -> discard.run()));
    return Map.of("url", PATH + secret);
  }

  private void follow(Call call) {
    String secret = call.inPath("secret");
    Optional.ofNullable(links.get(secret)).ifPresent(offered -> offered.check.run());
    Offered offered = links.remove(secret);
    if (offered == null) {
      throw NOT_FOUND.because("A download's link works once, within a minute. Download it again.");
    }
    offered.send.accept(call.request());
  }

  /** Makes the reply one that a browser saves under that name. */
  public static Context asAttachment(Context request, String name, long bytes) {
    return request
        .disableCompression()
        .header("Content-Length", Long.toString(bytes))
        .header(
            "Content-Disposition",
            "attachment; filename*=UTF-8''"
                + URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("*", "%2A"));
  }
}
