package aloft.server.execution.alert;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.notes.model.NoteId;
import aloft.server.platform.DeliveryFailure;
import aloft.server.platform.store.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertOutboxTest {
  private final List<String> sent = new CopyOnWriteArrayList<>();

  private static Alert alert(String id, long time) {
    return new Alert(id, Alert.Event.FAILED, new NoteId("N"), "", time, "", "", "");
  }

  @Test
  void itKeepsTheNewestOfEachDestinationInOrder(@TempDir Path folder) throws IOException {
    try (Database database = new Database(folder.resolve("aloft.db"))) {
      AlertOutbox before = new AlertOutbox(database, InstantSource.system());
      before.add("quiet", alert("only", 0));
      IntStream.range(0, 203).forEach(number -> before.add("loud", alert("" + number, 0)));
      assertThat(before.dropped()).isEqualTo(3);

      AlertOutbox after = new AlertOutbox(database, InstantSource.system());
      after.start((destination, alert) -> sent.add(alert.id()));

      eventually().until(() -> after.waiting() == 0);
      assertThat(sent.remove("only")).isTrue();
      assertThat(sent).isEqualTo(IntStream.range(3, 203).mapToObj(String::valueOf).toList());
      assertThat(new AlertOutbox(database, InstantSource.system()).waiting()).isZero();
    }
  }

  @Test
  void nothingIsSentUntilTheActionThatAddedItHasReturned(@TempDir Path folder) throws IOException {
    try (Database database = new Database(folder.resolve("aloft.db"))) {
      AlertOutbox outbox = new AlertOutbox(database, InstantSource.system());
      outbox.start((destination, alert) -> sent.add(alert.id()));

      outbox.sendAfter(
          () -> {
            outbox.add("a", alert("report", 0));
            // These writes give the sending thread time to go first, if it could.
            IntStream.range(0, 50).forEach(number -> outbox.add("a", alert("next", 0)));
            sent.add("recorded");
          });

      eventually().until(() -> outbox.waiting() == 0);
      assertThat(sent).startsWith("recorded", "report");
    }
  }

  @Test
  void oneThatIsRefusedOrTooOldDoesNotHoldUpTheNext(@TempDir Path folder) throws IOException {
    try (Database database = new Database(folder.resolve("aloft.db"))) {
      Instant now = Instant.EPOCH.plus(Duration.ofDays(4));
      AlertOutbox outbox = new AlertOutbox(database, InstantSource.fixed(now));
      outbox.add("a", alert("old", 0));
      outbox.add("a", alert("refused", now.toEpochMilli()));
      outbox.add("a", alert("fine", now.toEpochMilli()));

      outbox.start(
          (destination, alert) -> {
            if (!alert.id().equals("fine")) {
              throw new DeliveryFailure("No.", alert.id().equals("refused"));
            }
          });

      eventually().until(() -> outbox.delivered() == 1);
      assertThat(outbox.dropped()).isEqualTo(2);
    }
  }
}
