package aloft.server.execution.schedule;

import aloft.server.execution.setting.Secrets;
import aloft.server.platform.Texts;
import java.util.List;
import java.util.regex.Pattern;

/** Makes a run's error into the short message that the history, the log and alerts hold. */
final class FailureSummary {
  private static final int MAX_LENGTH = 500;

  /** Bounds the time that masking takes. */
  private static final int MAX_SEARCHED = 20_000;

  /** All of a Python error before its last exception. These lines also quote the note's code. */
  private static final Pattern TRACEBACKS =
      Pattern.compile("(?s)Traceback \\(most recent call last\\):(?:.*\\n  File \".*?)?\\n(?! )");

  private FailureSummary() {}

  /** Secrets are masked first, since one that has been cut can no longer be recognized. */
  static String of(String error, List<String> secrets) {
    String cause = Texts.shortened(TRACEBACKS.matcher(error).replaceFirst(""), MAX_SEARCHED);
    return Texts.shortened(Secrets.hiddenIn(cause, secrets), MAX_LENGTH);
  }
}
