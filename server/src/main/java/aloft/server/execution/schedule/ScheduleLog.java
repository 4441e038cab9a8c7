package aloft.server.execution.schedule;

import aloft.server.execution.schedule.ScheduledRun.Verdict;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NoteSummary;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import java.time.Instant;
import org.slf4j.LoggerFactory;

/** Warns in the server's log of each run that did not finish, and each schedule that it pauses. */
record ScheduleLog(Notebook notebook) {
  void warnIfUnsuccessful(NoteId noteId, ScheduledRun run) {
    if (run.status() == Verdict.RUNNING || run.status() == Verdict.FINISHED) {
      return;
    }
    warn(
        "Scheduled run %s: %s (%s), as %s, at %s%s. %s%s"
            .formatted(
                run.status(),
                pathOf(noteId),
                noteId,
                run.user(),
                Instant.ofEpochMilli(run.startedAt()),
                run.firings() > 1 ? " and " + (run.firings() - 1) + " more after that" : "",
                run.awaitsRetry()
                    ? "It is retried at " + Instant.ofEpochMilli(run.attempt().retryAt()) + ". "
                    : "",
                run.message()));
  }

  void warnOfPause(NoteId noteId, String reason) {
    warn("Schedule paused by the server: %s (%s). %s".formatted(pathOf(noteId), noteId, reason));
  }

  String pathOf(NoteId noteId) {
    return notebook
        .find(noteId)
        .map(NoteOwner::summary)
        .map(NoteSummary::path)
        .map(Object::toString)
        .orElse("the deleted note " + noteId);
  }

  /** A message comes from a user's code, which must not be able to forge further lines. */
  private static void warn(String line) {
    LoggerFactory.getLogger(ScheduleLog.class).warn(line.replaceAll("\\p{Cc}+", " "));
  }
}
