package aloft.server.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import aloft.server.api.socket.HelpCommand;
import aloft.server.api.socket.Request;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.ParagraphId;
import aloft.server.platform.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;

/** A client of the REST API. */
public record Api(URI server, String token) {
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public Api(URI server) {
    this(server, TestServer.TOKEN);
  }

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
            .header("Authorization", "Bearer " + token)
            .timeout(Duration.ofMinutes(1))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(bytes))
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
        .thenApply(
            reply -> new Reply(reply.statusCode(), Json.parseValue(reply.body(), "The reply")));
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

  public String metrics() {
    return download("/../metrics");
  }

  public String download(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(server.resolve("/api" + path).normalize())
            .header("Authorization", "Bearer " + token)
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join().body();
  }

  /** Adds a local user, and returns their client. */
  public Api addUser(String name) {
    call("PUT", "/v1/users/" + name, Map.of("password", "password of " + name)).body();
    JsonNode login =
        call("POST", "/v1/login", Map.of("user", name, "password", "password of " + name)).body();
    return new Api(server, login.path("token").asString());
  }

  /** Adds a setting of the scripted group, without a spare unless the option asks for one. */
  public String addSetting(Map<String, ?> option, Map<String, ?> properties) {
    String name = "s" + UUID.randomUUID();
    Map<String, Object> options = new HashMap<>(Map.of("spare", false));
    options.putAll(option);
    call(
            "POST",
            "/interpreter/setting",
            Map.of("name", name, "group", "script", "option", options, "properties", properties))
        .body();
    return name;
  }

  public List<JsonNode> workersOf(String setting) {
    return get("/v1/workers")
        .valueStream()
        .filter(each -> each.path("setting").asString().equals(setting))
        .toList();
  }

  public TestNote note(String... texts) {
    return noteFor("script", texts);
  }

  public TestNote noteFor(String setting, String... texts) {
    return addNote("/tests/" + UUID.randomUUID(), setting, texts);
  }

  public TestNote addNote(String path, String setting, String... texts) {
    Map<String, Object> note =
        Map.of(
            "notePath",
            path,
            "defaultInterpreterGroup",
            setting,
            "paragraphs",
            Arrays.stream(texts).map(text -> Map.of("text", text)).toList());
    return new TestNote(this, call("POST", "/notebook", note).body().asString());
  }

  public TestNote noteAt(String path) {
    return new TestNote(
        this,
        call("POST", "/notebook/getByPath", Map.of("notePath", path)).body().path("id").asString());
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

    /** Runs the text in the first paragraph, and returns all of its output. */
    public String run(String code) {
      write(0, code);
      return text(run(0));
    }

    /** Runs a paragraph with form values, and returns all of its output. */
    public String runWith(int index, Map<String, ?> params) {
      String path = "/notebook/run/" + id + "/" + paragraphId(index);
      return text(api.call("POST", path, Map.of("params", params)).body());
    }

    /** What the editor is offered for the first paragraph, with ▮ for the cursor. */
    public JsonNode completions(String text) throws InterruptedException {
      try (Browser browser = new Browser(api)) {
        browser.send(
            new Request.Complete(
                new NoteId(id),
                new ParagraphId(paragraphId(0)),
                text.replace("▮", ""),
                text.indexOf('▮')));
        return browser.next("Completed").path("completions");
      }
    }

    public List<String> offered(String text) throws InterruptedException {
      return completions(text).path("items").findValuesAsString("text");
    }

    /** One at a time, from the top. */
    public void runEach() {
      for (int index = 0; index < paragraphs().size(); index++) {
        run(index);
      }
    }

    public String stalePath() {
      return "/v1/notes/" + id + "/stale";
    }

    public List<String> staleReasons() {
      return api.get(stalePath())
          .valueStream()
          .flatMap(mark -> mark.path("reasons").valueStream())
          .map(reason -> reason.path("text").asString())
          .toList();
    }

    /** Returns what each paragraph was run for. */
    public List<String> runStale() {
      JsonNode ran = api.call("POST", stalePath() + "/run").body();
      assertThat(ran.path("finished").asBoolean()).as(() -> paragraphs().toString()).isTrue();
      return ran.findValuesAsString("purpose");
    }

    /** What the side panel is told, as each item's name, type and preview. */
    public List<String> listed(String setting, String interpreter, String... path)
        throws InterruptedException {
      try (Browser browser = new Browser(api)) {
        browser.send(
            new HelpCommand.ListDefined(new NoteId(id), setting, interpreter, List.of(path)));
        JsonNode listed = browser.next("Listed");
        assertThat(listed.path("failure").asString()).isEmpty();
        return listed
            .path("items")
            .valueStream()
            .map(
                item ->
                    Stream.of("name", "type", "preview")
                        .map(field -> item.path(field).asString())
                        .filter(text -> !text.isEmpty())
                        .collect(joining(" ")))
            .toList();
      }
    }

    /** The text that is underlined, were this the text of a paragraph. */
    public List<String> underlined(int index, String text) throws InterruptedException {
      return problems(index, text)
          .valueStream()
          .map(each -> text.substring(each.path("from").asInt(), each.path("to").asInt()))
          .toList();
    }

    public JsonNode problems(int index, String text) throws InterruptedException {
      try (Browser browser = new Browser(api)) {
        browser.send(
            new HelpCommand.Check(new NoteId(id), new ParagraphId(paragraphId(index)), text));
        return browser.next("Checked").path("problems");
      }
    }

    /** For the first paragraph, with ▮ before the character that is pointed at. */
    public JsonNode explanation(String text) throws InterruptedException {
      try (Browser browser = new Browser(api)) {
        ParagraphId first = new ParagraphId(paragraphId(0));
        browser.send(
            new HelpCommand.Explain(
                new NoteId(id), first, text.replace("▮", ""), text.indexOf('▮')));
        return browser.next("Explained").path("explanation");
      }
    }

    public ProcessHandle worker() {
      return ProcessHandle.of(Long.parseLong(run("pid"))).orElseThrow();
    }

    public TestNote as(Api other) {
      return new TestNote(other, id);
    }

    public void share(String level, String... users) {
      Map<String, Object> rights = new HashMap<>(Map.of("owners", List.of("admin")));
      rights.put(level, List.of(users));
      api.call("PUT", "/notebook/" + id + "/permissions", rights).body();
    }

    public String output(int index) {
      return text(paragraphs().get(index).path("results"));
    }

    public void awaitStatuses(String... statuses) {
      eventually().untilAsserted(() -> assertThat(all("status")).containsExactly(statuses));
    }
  }

  public static void awaitExit(ProcessHandle process) {
    eventually().until(() -> !process.isAlive() || process.info().command().isEmpty());
  }
}
