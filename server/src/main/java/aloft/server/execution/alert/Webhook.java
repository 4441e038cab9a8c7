package aloft.server.execution.alert;

import aloft.server.platform.DeliveryFailure;
import aloft.server.platform.Json;
import aloft.server.platform.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Set;
import javax.net.ssl.SSLException;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Posts an alert to a webhook, as a message that Slack's incoming webhooks accept. */
final class Webhook {
  static final String URL_RULE = "an http or https URL with no user name or password in it";

  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** Slack takes 3,000 characters in a block, and escaping makes up to five of one. */
  private static final int MAX_BLOCK_CHARACTERS = 590;

  /** The statuses that refuse this message, where others say that the receiver has a problem. */
  private static final Set<Integer> PERMANENT = Set.of(400, 413, 422);

  /** A class of its own, so that the client and its thread exist only once they are needed. */
  private static final class Client {
    static final HttpClient HTTP =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
  }

  private Webhook() {}

  static boolean isUrl(String text) {
    try {
      URI url = new URI(text);
      return text.matches("(?i)https?://.{1,4000}")
          && url.getHost() != null
          && url.getUserInfo() == null
          && url.getPort() <= 65_535;
    } catch (URISyntaxException malformed) {
      return false;
    }
  }

  /** Follows no redirect. A failure never quotes the URL or the reply, which may repeat it. */
  static void post(String url, Alert alert, URI link) throws DeliveryFailure {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url))
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body(alert, link).toString()))
            .build();
    int status;
    try {
      HttpResponse<InputStream> reply =
          Client.HTTP.send(request, HttpResponse.BodyHandlers.ofInputStream());
      reply.body().close();
      status = reply.statusCode();
    } catch (IOException failure) {
      throw new DeliveryFailure(describe(failure), false);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new DeliveryFailure("The server is stopping.", false);
    }
    if (status / 100 != 2) {
      throw new DeliveryFailure(
          "The webhook answered with status " + status + ".", PERMANENT.contains(status));
    }
  }

  private static String describe(IOException failure) {
    if (failure instanceof HttpTimeoutException) {
      return "The webhook did not answer within 10 seconds.";
    } else if (failure instanceof SSLException) {
      return "The TLS connection to the webhook failed. Check its certificate.";
    }
    return failure instanceof ConnectException
        ? "The webhook's host cannot be reached."
        : "The connection to the webhook was lost.";
  }

  private static ObjectNode body(Alert alert, URI link) {
    String title = asText(alert.title());
    String detail = asText(alert.detail());
    ObjectNode body = Json.object().put("text", title + "\n" + detail + "\n" + link);
    body.put("mrkdwn", false).put("unfurl_links", false).put("unfurl_media", false);
    ArrayNode blocks = body.putArray("blocks");
    addSection(blocks, "plain_text", title);
    addSection(blocks, "plain_text", detail);
    addSection(blocks, "mrkdwn", link.toString());
    body.putObject("aloft")
        .put("id", alert.id())
        .put("event", alert.event().name())
        .put("noteId", alert.noteId().value())
        .put("runId", alert.runId())
        .put("time", alert.time())
        .put("url", link.toString());
    return body;
  }

  private static void addSection(ArrayNode blocks, String type, String text) {
    blocks.addObject().put("type", "section").putObject("text").put("type", type).put("text", text);
  }

  /**
   * Escapes Slack's three control characters. Other chat servers that take this format also act on
   * a bare mention, a bare URL and a Markdown link, so a zero-width space goes into each of those.
   */
  private static String asText(String text) {
    return Texts.shortened(text, MAX_BLOCK_CHARACTERS)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replaceAll("@|:(?=//)|](?=\\()", "$0\u200B");
  }
}
