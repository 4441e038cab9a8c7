package aloft.server.testing;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.platform.Json;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/** A webhook on loopback that keeps the bodies that it accepts. */
public final class WebhookReceiver implements AutoCloseable {
  /** The part of the URL that nobody may be told. */
  public static final String SECRET = "T0-B0-s3cr3tpath";

  public final List<JsonNode> accepted = new CopyOnWriteArrayList<>();
  public final AtomicInteger refused = new AtomicInteger();
  public volatile int status = 200;
  private final HttpServer server;

  public WebhookReceiver() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    server.createContext(
        "/" + SECRET,
        exchange -> {
          JsonNode body = Json.parseObject(exchange.getRequestBody().readAllBytes(), "The alert");
          int answer = status;
          if (answer == 200) {
            accepted.add(body);
          } else {
            refused.incrementAndGet();
          }
          exchange.sendResponseHeaders(answer, -1);
          exchange.close();
        });
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + SECRET;
  }

  /** Waits until these are the events of this note, and returns their bodies. */
  public List<JsonNode> await(String noteId, String... events) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(of(noteId).stream().map(body -> body.at("/aloft/event").asString()))
                    .containsExactly(events));
    return of(noteId);
  }

  private List<JsonNode> of(String noteId) {
    return accepted.stream()
        .filter(body -> body.at("/aloft/noteId").asString().equals(noteId))
        .toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
