package aloft.server.product;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.WebhookReceiver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Follows the steps of the tutorial's daily job. The totals were added up from rides.csv. */
@Tag("product")
@Timeout(200)
class JobTutorialTest {
  @Test
  void itRunsInTheServerAndItsScheduleAlertsOnFailureAndRecovery(@TempDir Path data)
      throws IOException {
    try (Product aloft = new Product(data);
        WebhookReceiver team = new WebhookReceiver()) {
      Api api = aloft.start();
      TestNote job = api.noteAt("/Tutorial/Daily job");
      api.call("POST", job.jobPath() + "?blocking=true").body();
      assertThat(job.output(4)).contains("686 rides on 2025-06-30");

      String schedule = "/v1/notes/" + job.id() + "/schedule";
      Map<String, String> yesterday = Map.of("day", "{{scheduledDate - 1}}");
      api.call("PUT", "/v1/alert-destinations/team", Map.of("url", team.url())).body();
      // The year keeps the schedule from firing by itself during the test.
      api.call("PUT", schedule, Map.of("cron", "0 30 6 * * ? 2099", "params", yesterday)).body();
      api.call("PUT", schedule + "/alerts", Map.of("alertsTo", List.of("team"))).body();
      api.call("POST", schedule + "/runs").body();
      assertThat(team.await(job.id(), "FAILED").toString()).contains("There are no rides for 2");

      api.call("POST", schedule + "/runs", Map.of("params", Map.of("day", "2025-05-17"))).body();
      team.await(job.id(), "FAILED", "RECOVERED");
      assertThat(job.output(4)).contains("468 rides on 2025-05-17");
    }
  }

  @Test
  void itRunsFromItsFile() throws IOException {
    String file = "../target/dist/samples/tutorial/Daily job.zpln";
    ProcessBuilder run =
        new ProcessBuilder("../bin/aloft", "run", file, "--param", "day=2025-05-17");

    Product.Result result = Product.finish(run.redirectErrorStream(true));

    assertThat(result.output()).contains("468 rides on 2025-05-17");
    assertThat(result.status()).isZero();
  }
}
