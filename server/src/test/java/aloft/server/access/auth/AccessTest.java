package aloft.server.access.auth;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.api.socket.Request;
import aloft.server.api.zeppelin.socket.SocketOp;
import aloft.server.execution.setting.Setting;
import aloft.server.platform.Json;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.WithServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

/** Walks every route and socket message as each kind of user, against {@code access.txt}. */
class AccessTest extends WithServer {
  private static final List<String> NEEDS =
      List.of("anyone", "user", "reader", "runner", "writer", "owner", "admin");

  /** Is in each note's path and text. */
  private static final String PRIVATE = "confidential";

  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\b(?:NOTE|PARAGRAPH|PATH|FOLDER|NEW|SETTING)\\b|[{<]\\w+[}>]");

  /** Most requests find all that they need here, and ignore the rest or are not sent it. */
  private static final String USUAL_FIELDS =
      """
      {"noteId": "NOTE", "noteIds": ["NOTE"], "id": "PARAGRAPH", "paragraphId": "PARAGRAPH",
       "paragraphIds": ["PARAGRAPH"], "text": "%md b", "cursor": 0, "offset": 0, "index": 0,
       "passwords": {}, "path": "/NEW", "name": "/NEW", "defaultInterpreter": "md", "setting": "md",
       "cron": "0 0 3 1 1 ?", "commitMessage": "a", "message": "a"}""";

  record AccessRow(int need, String way, String name, String fields) {
    @Override
    public String toString() {
      return way + " " + name;
    }
  }

  private final List<AccessProbe> visitors = new ArrayList<>();
  private final Map<String, String> paragraphs = new HashMap<>();
  private String worker = "";

  @Override
  protected Map<String, String> conf() {
    return Map.of(
        "shiro.ini",
        """
        [users]
        stranger = pw, reader, owner
        reader = pw
        runner = pw
        writer = pw
        owner = pw
        reader-by-role = pw, readers
        owner-by-role = pw, readers, owners
        admin-by-role = pw, admin
        """);
  }

  @BeforeAll
  void logIn() {
    visitors.add(new AccessProbe(api.server(), AccessProbe.ANONYMOUS, NEEDS.indexOf("anyone")));
    visitors.add(new AccessProbe(api.server(), "stranger", NEEDS.indexOf("user")));
    for (String name :
        List.of(
            "reader",
            "reader-by-role",
            "runner",
            "writer",
            "owner",
            "owner-by-role",
            "admin-by-role",
            "admin")) {
      visitors.add(
          new AccessProbe(api.server(), name, NEEDS.indexOf(name.replace("-by-role", ""))));
    }
  }

  @AfterAll
  void leave() {
    visitors.forEach(AccessProbe::close);
  }

  static List<AccessRow> table() throws IOException {
    List<AccessRow> entries = new ArrayList<>();
    int need = -1;
    for (String line : Files.readAllLines(Path.of("src/test/resources/access.txt"))) {
      if (line.endsWith(":")) {
        need = NEEDS.indexOf(line.replace(":", ""));
      } else if (!line.isBlank() && !line.startsWith("#")) {
        String[] parts = line.split(" ", 3);
        entries.add(new AccessRow(need, parts[0], parts[1], parts.length > 2 ? parts[2] : "{}"));
      }
    }
    return entries;
  }

  private static Stream<Class<?>> kindsOf(Class<?> family) {
    return family.isSealed()
        ? Arrays.stream(family.getPermittedSubclasses()).flatMap(AccessTest::kindsOf)
        : Stream.of(family);
  }

  @Test
  void theTableHasEveryRouteAndMessage() throws IOException {
    Set<String> served = new HashSet<>();
    server.routes().forEach(route -> served.add(route.method() + " " + route.path()));
    kindsOf(Request.Command.class).forEach(kind -> served.add("APP " + kind.getSimpleName()));
    Arrays.stream(SocketOp.values()).forEach(op -> served.add("WS " + op));
    List<String> listed = table().stream().map(AccessRow::toString).toList();

    assertThat(served.stream().filter(each -> !listed.contains(each)))
        .as("what is missing from server/src/test/resources/access.txt")
        .isEmpty();
    assertThat(listed.stream().filter(each -> !served.contains(each)))
        .as("what is in access.txt, and no longer served")
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("table")
  void onlyThoseWhoMayGetThrough(AccessRow entry) throws InterruptedException {
    TestNote note = sharedNote();
    String before = stateOf(note);
    for (AccessProbe visitor : visitors.stream().filter(each -> each.rank < entry.need).toList()) {
      AccessProbe.ProbeResult outcome = attempt(visitor, entry, note);
      assertThat(outcome.refused()).as("%s as %s: %s", entry, visitor, outcome).isTrue();
    }
    assertThat(stateOf(note)).as("the note after the refusals of %s", entry).isEqualTo(before);

    for (AccessProbe visitor : visitors.stream().filter(each -> each.rank >= entry.need).toList()) {
      AccessProbe.ProbeResult outcome = attempt(visitor, entry, note);
      assertThat(outcome.refused()).as("%s as %s: %s", entry, visitor, outcome).isFalse();
      if (entry.need == NEEDS.indexOf("owner")) {
        note = sharedNote();
      }
    }
  }

  private AccessProbe.ProbeResult attempt(AccessProbe visitor, AccessRow entry, TestNote note)
      throws InterruptedException {
    ObjectNode fields = (ObjectNode) Json.MAPPER.readTree(filled(USUAL_FIELDS, note));
    server.routes().stream()
        .filter(route -> entry.toString().equals(route.method() + " " + route.path()))
        .filter(route -> route.fields() != null)
        .forEach(route -> fields.retain(route.fields().types().keySet()));
    fields.setAll((ObjectNode) Json.MAPPER.readTree(filled(entry.fields, note)));
    String name = entry.name.startsWith("/") ? filled(entry.name, note) : entry.name;
    AccessProbe.ProbeResult outcome = visitor.attempt(entry.way, name, fields);

    assertThat(outcome.text())
        .as("%s as %s", entry, visitor)
        .doesNotContain("Aloft failed", "unknown field");
    if (visitor.rank < NEEDS.indexOf("reader") && !entry.fields.matches(".*(PATH|FOLDER).*")) {
      assertThat(outcome.text()).as("%s as %s", entry, visitor).doesNotContain(PRIVATE);
    }
    return outcome;
  }

  private TestNote sharedNote() {
    String paragraph = "%md marker " + PRIVATE;
    Map<String, Object> note =
        Map.of(
            "notePath",
            "/" + UUID.randomUUID() + "/" + PRIVATE,
            "paragraphs",
            List.of(Map.of("text", paragraph)));
    String id = api.call("POST", "/notebook", note).body().asString();
    Rights rights =
        new Rights(
            List.of("user:owner", "role:owners"),
            List.of("writer"),
            List.of("runner"),
            List.of("user:reader", "role:readers"));
    api.call("PUT", "/notebook/" + id + "/permissions", rights).body();
    return new TestNote(api, id);
  }

  private String stateOf(TestNote note) {
    return api.get("/notebook/" + note.id())
        + " "
        + api.get("/notebook/" + note.id() + "/permissions");
  }

  private String filled(String text, TestNote note) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(it -> Matcher.quoteReplacement(valueOf(it.group(), note)));
  }

  private String valueOf(String placeholder, TestNote note) {
    return switch (placeholder) {
      case "NOTE", "{note}" -> note.id();
      case "PARAGRAPH", "{paragraph}" ->
          paragraphs.computeIfAbsent(note.id(), id -> note.paragraphId(0));
      case "PATH" -> Json.text(api.get("/notebook/" + note.id()), "path");
      case "FOLDER" -> valueOf("PATH", note).replace("/" + PRIVATE, "");
      case "NEW" -> "new/" + UUID.randomUUID();
      case "SETTING" -> Json.MAPPER.writeValueAsString(Setting.defaultFor("walked", "script"));
      case "{setting}" -> "md";
      case "{token}" ->
          Json.text(
              api.call("POST", "/v1/tokens", Map.of("name", valueOf("NEW", note))).body(), "id");
      case "{session}" -> adminsSession();
      case "{worker}" -> adminsWorker();
      default -> "0";
    };
  }

  private String adminsSession() {
    if (api.get("/session").isEmpty()) {
      api.call("POST", "/session?interpreter=md").body();
    }
    return api.get("/session").at("/0/sessionId").asString();
  }

  private String adminsWorker() {
    if (!api.get("/v1/workers").findValuesAsString("id").contains(worker)) {
      String setting = api.addSetting(Map.of(), Map.of());
      api.noteFor(setting, "print").run(0);
      worker = Json.text(api.workersOf(setting).get(0), "id");
    }
    return worker;
  }

  @Test
  void listsAndSearchesShowANoteToItsReadersAlone() {
    TestNote note = sharedNote();
    api.call("POST", "/notebook/cron/" + note.id(), Map.of("cron", "0 0 3 1 1 ?")).body();
    Api reader = visitors.get(3).api();
    Api stranger = visitors.get(1).api();
    String word = valueOf("FOLDER", note).substring(1, 9);
    note.write(0, "%md w" + word);

    for (String path :
        List.of(
            "/notebook", "/notebook/search?q=w" + word, "/v1/search?q=w" + word, "/v1/schedules")) {
      eventually().untilAsserted(() -> assertThat(reader.get(path).toString()).contains(note.id()));
      assertThat(stranger.get(path).toString()).as(path).doesNotContain(note.id());
    }
  }
}
