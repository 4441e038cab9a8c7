package aloft.server.execution.alert;

import aloft.server.notes.model.NoteId;

/**
 * Something about a note's schedule that people should hear. Its texts may hold what users wrote,
 * and hold no secret.
 *
 * @param id the same in every delivery, so that a receiver can drop a repeated one
 * @param runId empty if it is not about a run
 * @param time when it happened, in milliseconds since the epoch
 * @param page where in the app to look, such as {@code #/notebook/ID}
 */
public record Alert(
    String id,
    Event event,
    NoteId noteId,
    String runId,
    long time,
    String title,
    String detail,
    String page) {

  public enum Event {
    FAILED,
    TIMED_OUT,
    RECOVERED,
    /** The server has paused the schedule. */
    PAUSED,
    /** A firing could not be run. */
    SKIPPED,
    /** The server was not running at a firing's time. */
    MISSED,
    /** The outputs of a run that finished. */
    REPORT,
    TEST
  }
}
