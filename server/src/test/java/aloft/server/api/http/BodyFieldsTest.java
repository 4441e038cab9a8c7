package aloft.server.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.WithServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class BodyFieldsTest extends WithServer {
  @Test
  void everyCallOfAloftsOwnRefusesAnUnknownFieldAndNamesTheKnownOnes() {
    TestNote note = api.note("%md a");
    List<Routes.Route> checked =
        server.routes().stream().filter(route -> route.fields() != null).toList();
    assertThat(checked.stream().map(Routes.Route::path))
        .contains("/api/v1/login", "/api/v1/notes/{note}/stale/run")
        .allMatch(path -> path.startsWith("/api/v1/"));

    for (Routes.Route route : checked) {
      String path =
          route
              .path()
              .replace("/api", "")
              .replace("{note}", note.id())
              .replaceAll("[{<]\\w+[}>]", "0");
      Api.Reply reply = api.call(route.method(), path, Map.of("colour", "red"));
      assertThat(reply.status()).as(path).isEqualTo(400);
      assertThat(reply.message()).contains("\"colour\"");
      route.fields().types().keySet().forEach(name -> assertThat(reply.message()).contains(name));
    }
  }

  @Test
  void aNestedFieldIsNamedByItsPath() {
    String rows = "/v1/notes/" + api.note("%md a").id() + "/paragraphs/p/outputs/0/rows";
    Map<String, Object> order = Map.of("order", List.of(Map.of("column", 0, "desc", true)));

    assertThat(api.call("POST", rows, Map.of("selection", order)).message())
        .isEqualTo(
            "The request has the unknown field \"selection.order[0].desc\"."
                + " The known fields are: column, descending.");
    assertThat(api.call("POST", rows, Map.of("shape", Map.of("kind", "Page", "size", 5))).message())
        .contains("\"shape.size\"", "kind, offset, limit");
  }

  @Test
  void aWholeReplyCanBeSentBackButItsReadOnlyFieldsAloneAreRefused() {
    ObjectNode profile = (ObjectNode) api.addUser("ann").get("/v1/me");
    profile.withArray("roles").add("analysts");

    api.call("PUT", "/v1/users/ann/roles", profile).body();

    assertThat(api.get("/v1/accounts").toString()).contains("analysts");
    Map<String, Object> partial = Map.of("roles", List.of(), "admin", true);
    assertThat(api.call("PUT", "/v1/users/ann/roles", partial).message()).contains("\"admin\"");
  }

  @Test
  void aNotesFileAndZeppelinsCallsMayHaveAnyFields() {
    Map<String, Object> file = Map.of("name", "odd", "paragraphs", List.of(), "colour", "red");

    assertThat(api.call("POST", "/v1/notes", file).status()).isEqualTo(200);
    assertThat(api.call("POST", "/notebook", Map.of("notePath", "/b", "colour", "red")).status())
        .isEqualTo(200);
  }
}
