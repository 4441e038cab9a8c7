package aloft.server.execution.schedule;

import java.util.UUID;

/**
 * One entry in a note's history.
 *
 * @param byHand whether someone asked for it, and not the clock
 * @param endedAt 0 while it runs, and if nobody saw it end; for several firings, the last one's
 *     time
 * @param firings more than one if several in a row were skipped or missed
 * @param message what went wrong, or empty
 * @param hasOutputs whether its outputs are still kept
 * @param input its parameters and its scheduled time
 */
public record ScheduledRun(
    String id,
    Verdict status,
    String user,
    boolean byHand,
    long startedAt,
    long endedAt,
    int firings,
    String message,
    boolean hasOutputs,
    RunInput input,
    Attempt attempt) {

  /**
   * A run's place among the attempts at one firing.
   *
   * @param number 1, and one more for each retry
   * @param repeats the id of the run that this one retries or repeats, or empty
   * @param retryAt when its retry is due, or 0 if none is waiting
   * @param retried whether a later attempt has taken over, so that this one's failure is not final
   */
  public record Attempt(int number, String repeats, long retryAt, boolean retried) {
    static final Attempt FIRST = new Attempt(1, "", 0, false);
  }

  public enum Verdict {
    RUNNING,
    FINISHED,
    FAILED,
    CANCELLED,
    TIMED_OUT,
    /** The server stopped during it. */
    INTERRUPTED,
    SKIPPED,
    /** The server was not there at the time. */
    MISSED
  }

  static ScheduledRun begun(
      String user, boolean byHand, long time, RunInput input, Attempt attempt) {
    String id = UUID.randomUUID().toString();
    return new ScheduledRun(
        id, Verdict.RUNNING, user, byHand, time, 0, 1, "", false, input, attempt);
  }

  /** False for a firing that was skipped or missed. */
  boolean ran() {
    return status != Verdict.SKIPPED && status != Verdict.MISSED;
  }

  /** A run that a person cancelled has not failed. */
  boolean failed() {
    return status == Verdict.FAILED || status == Verdict.TIMED_OUT || status == Verdict.INTERRUPTED;
  }

  boolean awaitsRetry() {
    return attempt.retryAt > 0;
  }

  /** Whether it failed and was its firing's last attempt. */
  boolean failedForGood() {
    return failed() && !awaitsRetry() && !attempt.retried;
  }

  ScheduledRun ended(Verdict verdict, long time, String why) {
    return new ScheduledRun(
        id, verdict, user, byHand, startedAt, time, firings, why, hasOutputs, input, attempt);
  }

  ScheduledRun withFirings(int count) {
    return new ScheduledRun(
        id, status, user, byHand, startedAt, endedAt, count, message, hasOutputs, input, attempt);
  }

  ScheduledRun withOutputs(boolean kept) {
    return new ScheduledRun(
        id, status, user, byHand, startedAt, endedAt, firings, message, kept, input, attempt);
  }

  ScheduledRun withRetry(long retryAt, boolean retried) {
    Attempt next = new Attempt(attempt.number, attempt.repeats, retryAt, retried);
    return new ScheduledRun(
        id, status, user, byHand, startedAt, endedAt, firings, message, hasOutputs, input, next);
  }
}
