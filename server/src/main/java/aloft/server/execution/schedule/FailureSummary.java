package aloft.server.execution.schedule;

import aloft.server.execution.setting.Secrets;
import aloft.server.platform.Texts;
import aloft.server.platform.Tracebacks;
import java.util.List;

/** Makes a run's error into the short message that the history, the log and alerts hold. */
final class FailureSummary {
  private static final int MAX_LENGTH = 500;

  /** Bounds the time that masking takes. */
  private static final int MAX_SEARCHED = 20_000;

  private FailureSummary() {}

  /** Secrets are masked first, since one that has been cut can no longer be recognized. */
  static String of(String error, List<String> secrets) {
    String cause = Texts.shortened(Tracebacks.removedFrom(error), MAX_SEARCHED);
    return Texts.shortened(Secrets.hiddenIn(cause, secrets), MAX_LENGTH);
  }
}
