package aloft.server.execution.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FailureSummaryTest {
  private static String summary(String error) {
    return FailureSummary.of(error, List.of("two words"));
  }

  @Test
  void aPythonErrorKeepsItsLastExceptionAndNoneOfTheCode() {
    String traceback =
        "Traceback (most recent call last):\n"
            + "  File \"<run 1>\", line 4, in load\n    connect('literal')\n".repeat(2000);
    String error =
        traceback
            + "KeyError: 'a'\n\nDuring handling of the above exception, another exception occurred:\n\n"
            + traceback
            + "ValueError: no rows\n  for today";

    assertThat(summary("Paragraph 1 failed: " + error))
        .isEqualTo("Paragraph 1 failed: ValueError: no rows\n  for today");
  }

  @Test
  void secretsAreMaskedAsErrorsQuoteThem() {
    for (String error :
        List.of(
            "Authorization: Bearer hunter2hunter2",
            "{'Authorization': 'Basic hunter2='}",
            "{\"password\": \"a hunter2\"}",
            "{\\\"access_token\\\":\\\"hunter2\\\"}",
            "{'api_key': 'hunter2'}",
            "password: hunter2",
            "connect(password = 'hunter2')",
            "https://example.com/a?sv=1&sig=hunter2",
            "https://example.com/a?X-Amz-Signature=hunter2")) {
      assertThat(summary(error + " was refused")).doesNotContain("hunter2").endsWith("refused");
    }
    String harmless = "KeyError: 'token'. The password was wrong, for basic authentication.";
    assertThat(summary(harmless)).isEqualTo(harmless);
  }

  @Test
  void aSecretWhereTheMessageIsCutIsMasked() {
    assertThat(summary("x".repeat(494) + " two words")).startsWith("xxx").doesNotContain("two");
  }
}
