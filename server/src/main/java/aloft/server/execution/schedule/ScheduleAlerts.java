package aloft.server.execution.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.access.auth.Credentials;
import aloft.server.execution.alert.Alert;
import aloft.server.execution.alert.Alert.Event;
import aloft.server.execution.alert.Alerts;
import aloft.server.execution.schedule.ScheduledRun.Verdict;
import aloft.server.execution.setting.Secrets;
import aloft.server.notes.model.NoteId;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns what happens to schedules into alerts. */
record ScheduleAlerts(Alerts alerts, ScheduleLog log, Credentials credentials, AlarmClock alarm) {
  /**
   * For the last attempt at a firing. Its alerts are stored before its end is recorded, so that a
   * crash loses none, and sent afterwards, since a report is made from that record.
   *
   * @param earlierFailures those since a run last finished
   */
  void ended(NoteId noteId, ScheduledRun run, int earlierFailures, Runnable recordEnd) {
    alerts.outbox.sendAfter(
        () -> {
          raiseFor(noteId, run, earlierFailures);
          recordEnd.run();
        });
  }

  private void raiseFor(NoteId noteId, ScheduledRun run, int earlierFailures) {
    if (run.failed()) {
      boolean late = run.status() == Verdict.TIMED_OUT;
      raise(
          late ? Event.TIMED_OUT : Event.FAILED,
          late ? "Timed out" : "Failed",
          noteId,
          run,
          describe(run) + " " + run.message());
    } else if (run.status() == Verdict.FINISHED) {
      if (earlierFailures > 0) {
        String before = earlierFailures == 1 ? "one that" : earlierFailures + " that";
        String detail = "%s It finished, after %s failed.".formatted(describe(run), before);
        raise(Event.RECOVERED, "Recovered", noteId, run, detail);
      }
      raise(Event.REPORT, "Report", noteId, run, describe(run));
    }
  }

  void skipped(NoteId noteId, ScheduledRun run) {
    raise(Event.SKIPPED, "Cannot run", noteId, run, describe(run) + " " + run.message());
  }

  void missed(NoteId noteId, ScheduledRun run) {
    String more = run.firings() > 1 ? " So were " + (run.firings() - 1) + " later ones." : "";
    String detail = "%s It was missed.%s %s".formatted(describe(run), more, run.message());
    raise(Event.MISSED, "Missed", noteId, run, detail);
  }

  void paused(NoteId noteId, String reason) {
    log.warnOfPause(noteId, reason);
    String detail = reason + " It will not run until someone turns it on.";
    raise(Event.PAUSED, "Schedule paused", noteId, null, detail);
  }

  private static String describe(ScheduledRun run) {
    int attempt = run.attempt().number();
    return "Run for %s, %s %s%s."
        .formatted(
            run.input().timeAsText(),
            run.byHand() ? "started by" : "as",
            run.user(),
            attempt > 1 ? ", attempt " + attempt : "");
  }

  /** The worker has masked the secrets that it was given. These are those that it cannot know. */
  List<String> secretsOf(ScheduledRun run) {
    List<String> secrets = new ArrayList<>();
    credentials.of(run.user()).values().forEach(each -> secrets.add(each.password()));
    alerts.destinations.all().forEach(each -> secrets.add(each.url()));
    run.input()
        .params()
        .forEach((name, values) -> secrets.addAll(Secrets.isSecretName(name) ? values : List.of()));
    return secrets;
  }

  private void raise(
      Event event, String word, NoteId noteId, @Nullable ScheduledRun run, String detail) {
    String note = URLEncoder.encode(noteId.value(), UTF_8).replace("+", "%20");
    alerts.raise(
        new Alert(
            UUID.randomUUID().toString(),
            event,
            noteId,
            run == null ? "" : run.id(),
            alarm.now(),
            word + ": " + log.pathOf(noteId),
            detail,
            run != null && run.hasOutputs()
                ? "#/schedules/" + note + "/" + run.id()
                : "#/notebook/" + note));
  }
}
