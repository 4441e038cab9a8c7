package aloft.server.api.routes;

import static aloft.server.testing.Notebooks.archive;
import static aloft.server.testing.Notebooks.archived;
import static aloft.server.testing.Notebooks.ipynb;
import static aloft.server.testing.Notebooks.json;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api.Reply;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.WithServer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ImportRouteTest extends WithServer {
  private Reply upload(String query, byte[] file) {
    return api.call("POST", "/v1/notes?" + query, file);
  }

  private List<String> texts(Reply reply) {
    return new TestNote(api, reply.body().asString()).all("text");
  }

  @Test
  void uncertainSqlIsAnsweredAskedAboutOrReported() {
    byte[] file = ipynb("{}", "%%sql\nselect 1");

    Reply asked = upload("fileName=q.ipynb&engine=ask", file);
    assertThat(asked.status()).isEqualTo(409);
    assertThat(asked.json().path("code").asString()).isEqualTo("ENGINE_REQUIRED");
    Reply answered = upload("fileName=q.ipynb&engine=spark", file);
    assertThat(texts(answered)).containsExactly("%spark.sql\nselect 1");
    assertThat(answered.message()).isEmpty();
    for (Reply guessed :
        List.of(upload("fileName=q.ipynb", file), api.call("POST", "/notebook/import", file))) {
      assertThat(texts(guessed)).containsExactly("%jdbc\nselect 1");
      assertThat(guessed.message()).contains("DuckDB", "engine=spark");
    }
    assertThat(upload("engine=hive", file).message()).contains("spark or jdbc");
  }

  @Test
  void anArchiveGivesEachOfItsNotes() throws IOException {
    byte[] file =
        archive(
            "etl/a.python", archived("python", "dbutils.library.restartPython()"),
            "etl/lib/b.sql", archived("sql", "select 1"));

    Reply first = upload("fileName=etl.dbc", file);
    assertThat(first.body()).hasSize(2);
    assertThat(first.message()).isEqualTo("/etl/a: Paragraph 1: dbutils.library is not supported.");
    Reply again = upload("fileName=etl.dbc&report=true", file);
    assertThat(again.body().at("/notes/1/path").asString()).isEqualTo("/etl/lib/b 2");
    assertThat(again.body().at("/notes/1/warnings/0").asString()).contains("was taken");
  }

  @Test
  void aFolderIsPutBeforeTheNotesOwnPathButNotRepeated() {
    for (String name : List.of("Sales", "/reports/Costs")) {
      byte[] file = json("{'name': '%s', 'paragraphs': []}".formatted(name));
      assertThat(
              upload("folder=old/reports&report=true", file).body().at("/notes/0/path").asString())
          .matches("/old/reports/(Sales|Costs)");
    }
  }
}
