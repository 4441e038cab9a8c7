package aloft.server.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import aloft.server.common.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;

/** A client of the REST API. */
public record Api(URI server) {
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public record Reply(int status, JsonNode json) {
    public String message() {
      return json.path("message").asString();
    }

    public JsonNode body() {
      assertThat(status).as(json.toString()).isEqualTo(200);
      return json.path("body");
    }
  }

  public static ConditionFactory eventually() {
    return await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofMinutes(1));
  }

  /** The body is bytes, or a value to send as JSON. */
  public CompletableFuture<Reply> start(String method, String path, Object body) {
    byte[] bytes = body instanceof byte[] raw ? raw : Json.MAPPER.writeValueAsBytes(body);
    HttpRequest request =
        HttpRequest.newBuilder(server.resolve("/api" + path))
            .header("Authorization", "Bearer " + TestServer.TOKEN)
            .timeout(Duration.ofMinutes(1))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(bytes))
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
        .thenApply(reply -> new Reply(reply.statusCode(), Json.MAPPER.readTree(reply.body())));
  }

  public Reply call(String method, String path, Object body) {
    return start(method, path, body).join();
  }

  public Reply call(String method, String path) {
    return call(method, path, new byte[0]);
  }

  public JsonNode get(String path) {
    return call("GET", path).body();
  }

  public TestNote note(String... texts) {
    Map<String, Object> note =
        Map.of(
            "notePath",
            "/tests/" + UUID.randomUUID(),
            "defaultInterpreterGroup",
            "script",
            "paragraphs",
            Arrays.stream(texts).map(text -> Map.of("text", text)).toList());
    return new TestNote(this, call("POST", "/notebook", note).body().asString());
  }

  /** Runs the text in a new note, and returns all of its output. */
  public String output(String text) {
    return text(note(text).run(0));
  }

  public static String text(JsonNode results) {
    return results.path("msg").valueStream().map(m -> m.path("data").asString()).collect(joining());
  }

  public record TestNote(Api api, String id) {
    public JsonNode paragraphs() {
      return api.get("/notebook/" + id).path("paragraphs");
    }

    public List<String> all(String field) {
      return paragraphs().valueStream().map(each -> each.path(field).asString()).toList();
    }

    public String paragraphId(int index) {
      return all("id").get(index);
    }

    public String paragraphPath(int index) {
      return "/notebook/" + id + "/paragraph/" + paragraphId(index);
    }

    public String jobPath() {
      return "/notebook/job/" + id;
    }

    public String jobPath(int index) {
      return jobPath() + "/" + paragraphId(index);
    }

    public void write(int index, String text) {
      api.call("PUT", paragraphPath(index), Map.of("text", text)).body();
    }

    public CompletableFuture<JsonNode> startRun(int index) {
      return api.start("POST", "/notebook/run/" + id + "/" + paragraphId(index), new byte[0])
          .thenApply(Reply::body);
    }

    public JsonNode run(int index) {
      return startRun(index).join();
    }

    public String output(int index) {
      return text(paragraphs().get(index).path("results"));
    }

    public void awaitStatuses(String... statuses) {
      eventually().untilAsserted(() -> assertThat(all("status")).containsExactly(statuses));
    }
  }
}
