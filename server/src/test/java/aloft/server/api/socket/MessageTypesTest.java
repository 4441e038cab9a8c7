package aloft.server.api.socket;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.api.routes.AlertRoutes;
import aloft.server.api.service.Organizer;
import aloft.server.execution.run.CallHistory;
import aloft.server.execution.stale.Plan;
import aloft.server.notes.revision.Checkpoint;
import aloft.server.notes.revision.Difference;
import aloft.server.notes.revision.GitStatus;
import aloft.server.notes.revision.GitSync;
import aloft.server.notes.search.Hit;
import aloft.server.results.table.TableQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class MessageTypesTest {
  private static final Path GENERATED = Path.of("../web/src/generated/messages.ts");

  @Test
  void theBrowsersTypesAreThoseOfTheServer() throws IOException {
    String current =
        TypeScriptTypes.declare(
            Request.class,
            TableQuery.class,
            TableQuery.Download.class,
            Message.class,
            Hit.Hits.class,
            Checkpoint.class,
            AlertRoutes.DestinationInfo.class,
            CallHistory.CallInfo.class,
            Difference.class,
            GitStatus.class,
            GitSync.SyncResult.class,
            Organizer.Converted.class,
            Plan.class);
    if (Boolean.getBoolean("regenerate")) {
      Files.writeString(GENERATED, current);
    }
    assertThat(Files.readString(GENERATED))
        .as("To update the file: mvn test -pl server -am -Dregenerate")
        .isEqualTo(current);
  }
}
