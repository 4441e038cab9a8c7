package aloft.server.execution.schedule;

import static aloft.server.platform.ApiException.Reason.FORBIDDEN;
import static aloft.server.platform.ApiException.Reason.NOTE_ALREADY_RUNNING;
import static aloft.server.platform.ApiException.Reason.SERVER_STOPPING;

import aloft.server.access.auth.Level;
import aloft.server.access.auth.Permissions;
import aloft.server.execution.run.RunService;
import aloft.server.execution.schedule.ScheduledRun.Attempt;
import aloft.server.execution.schedule.ScheduledRun.Verdict;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Timing;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.ApiException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * Decides what is run and with which input: at a schedule's times, after another note, as a retry,
 * and when a person asks.
 */
final class Firings {
  /** How long a retry waits again if someone is running the note when it is due. */
  private static final long BUSY_MILLIS = 5000;

  private static final String NO_FILE = "The note's file is no longer in the notes folder.";

  private final Schedules schedules;
  private final Notebook notebook;
  private final Permissions permissions;
  private final SchedulePolicy policy;
  private final ScheduleStore store;
  private final RunHistory history;
  private final ScheduleAlerts alerts;
  private final AlarmClock alarm;
  private final ScheduledRuns runs;
  private volatile boolean closed;

  Firings(
      Schedules schedules,
      RunService runner,
      SchedulePolicy policy,
      ScheduleStore store,
      ScheduleAlerts alerts) {
    this.schedules = schedules;
    this.policy = policy;
    this.store = store;
    this.alerts = alerts;
    notebook = runner.dispatcher.notebook();
    permissions = runner.dispatcher.permissions();
    history = schedules.history;
    alarm = alerts.alarm();
    runs = new ScheduledRuns(runner, store, history, alerts, alarm, this::ended);
  }

  void start() {
    for (NoteId noteId : history.noteIds()) {
      runs.closeUnfinished(noteId);
      history.of(noteId).forEach(run -> armRetry(noteId, run));
    }
    store.start(this::due);
  }

  private Optional<NoteOwner> schedulable(NoteId noteId) {
    return notebook
        .find(noteId)
        .filter(owner -> policy.denialReason(owner.summary().path()).isEmpty());
  }

  private void due(NoteId noteId, List<Long> missed, long firing) {
    NoteOwner owner = schedulable(noteId).orElse(null);
    Schedule schedule = store.find(noteId).orElse(null);
    if (owner == null || schedule == null) {
      if (schedule != null && notebook.find(noteId).isEmpty()) {
        skipWithoutFile(noteId, schedule, missed.isEmpty() ? firing : missed.get(0));
      }
      return;
    }
    if (!missed.isEmpty()) {
      String count =
          missed.size() < ScheduleStore.MAX_COUNTED ? "" : " There were more than these.";
      ScheduledRun entry =
          entryFor(schedule, missed.get(0), missed.get(0))
              .withFirings(missed.size())
              .ended(
                  Verdict.MISSED,
                  missed.get(missed.size() - 1),
                  "The server was not running at the time." + count);
      history.add(noteId, entry);
      // A schedule that fires often misses some at each restart, and is running again by now.
      if (firing == 0) {
        alerts.missed(noteId, entry);
      }
    }
    if (firing > 0) {
      fireOrSkip(owner, schedule, firing, false);
    }
  }

  /** Says so only once, since the file may have been removed on purpose. It may also come back. */
  private void skipWithoutFile(NoteId noteId, Schedule schedule, long scheduledAt) {
    if (history.of(noteId).stream().limit(1).noneMatch(run -> run.message().equals(NO_FILE))) {
      ScheduledRun skipped = skippedEntry(schedule, scheduledAt, NO_FILE);
      history.add(noteId, skipped);
      alerts.skipped(noteId, skipped);
    }
  }

  private ScheduledRun skippedEntry(Schedule schedule, long scheduledAt, String reason) {
    long now = alarm.now();
    return entryFor(schedule, now, scheduledAt).ended(Verdict.SKIPPED, now, reason);
  }

  /** Even a firing that does not run has its input, so that it can be repeated. */
  private static ScheduledRun entryFor(Schedule schedule, long startedAt, long scheduledAt) {
    return ScheduledRun.begun(
        schedule.user(), false, startedAt, schedule.inputAt(scheduledAt), Attempt.FIRST);
  }

  /**
   * A firing of the clock that meets an earlier run raises no alert. One that follows another note
   * does, since that note's result would otherwise go unprocessed with nobody told.
   */
  private void fireOrSkip(NoteOwner owner, Schedule schedule, long scheduledAt, boolean follows) {
    NoteId noteId = owner.summary().id();
    try {
      permissions.confirm(schedule.user());
      fire(owner, current -> Optional.of(entryFor(current, alarm.now(), scheduledAt)));
    } catch (ApiException refused) {
      ScheduledRun skipped = skippedEntry(schedule, scheduledAt, refused.getMessage());
      boolean passing =
          !follows
              && (refused.reason() == NOTE_ALREADY_RUNNING || refused.reason() == SERVER_STOPPING);
      // A schedule that has been paused for this has an alert of its own.
      if (history.add(noteId, skipped)
          && !passing
          && store.find(noteId).filter(Schedule::isOn).isPresent()) {
        alerts.skipped(noteId, skipped);
      }
    }
  }

  /** Starts the run that the function gives for the schedule, and returns whether there was one. */
  private boolean fire(NoteOwner owner, Function<Schedule, Optional<ScheduledRun>> runFor) {
    Note note;
    Schedule schedule;
    // Together, so that no edit comes between the two.
    synchronized (owner) {
      note = owner.note();
      schedule = schedules.current(owner).filter(Schedule::isOn).orElse(null);
    }
    ScheduledRun entry = schedule == null ? null : runFor.apply(schedule).orElse(null);
    if (schedule == null || entry == null) {
      return false;
    }
    Optional<String> reasonToPause = schedules.review(note.id());
    if (reasonToPause.isPresent()) {
      throw FORBIDDEN.because(reasonToPause.get());
    }
    // A suspension that has only just begun skips the firing, and does not pause the schedule.
    permissions.confirm(schedule.user());
    runs.start(
        ScheduleApproval.distrustUnapproved(note, schedule.vouched()),
        entry,
        schedule.timing().limitSeconds());
    return true;
  }

  private void ended(NoteId noteId, ScheduledRun run) {
    armRetry(noteId, run);
    if (run.status() == Verdict.FINISHED) {
      store.noteIds().forEach(follower -> fireIfAfter(follower, noteId, run));
    }
  }

  private void fireIfAfter(NoteId follower, NoteId finished, ScheduledRun run) {
    store
        .find(follower)
        .filter(schedule -> schedule.isOn() && schedule.timing().after().equals(finished.value()))
        .ifPresent(
            schedule ->
                schedulable(follower)
                    .ifPresent(
                        owner -> fireOrSkip(owner, schedule, run.input().scheduledAt(), true)));
  }

  private void armRetry(NoteId noteId, ScheduledRun run) {
    if (run.awaitsRetry()) {
      alarm.at(run.attempt().retryAt(), () -> retry(noteId, run));
    }
  }

  private void retry(NoteId noteId, ScheduledRun failed) {
    if (closed) {
      return;
    }
    Attempt next = new Attempt(failed.attempt().number() + 1, failed.id(), 0, false);
    Function<Schedule, Optional<ScheduledRun>> runFor =
        schedule ->
            Optional.of(
                    ScheduledRun.begun(
                        failed.user(), failed.byHand(), alarm.now(), failed.input(), next))
                .filter(any -> schedule.retries(failed));
    boolean started;
    try {
      started = schedulable(noteId).filter(owner -> fire(owner, runFor)).isPresent();
    } catch (ApiException refused) {
      if (refused.reason() == NOTE_ALREADY_RUNNING) {
        alarm.at(alarm.now() + BUSY_MILLIS, () -> retry(noteId, failed));
        return;
      }
      started = false;
    }
    if (!started) {
      runs.dropRetries(noteId, run -> run.id().equals(failed.id()));
    }
  }

  /** Drops the note's waiting retries that its schedule, as it is now, would not make. */
  void reviewRetries(NoteId noteId) {
    runs.dropRetries(noteId, run -> store.find(noteId).filter(it -> it.retries(run)).isEmpty());
  }

  ScheduledRun runNow(NoteId noteId, String user, Map<String, JsonNode> overrides) {
    NoteOwner owner = notebook.owner(noteId);
    ScheduleRules.refusePasswords(owner.note(), overrides.keySet());
    Optional<Schedule> schedule = schedules.current(owner);
    Timing timing = schedule.map(Schedule::timing).orElse(new Timing("", "", 0));
    Map<String, JsonNode> params = new HashMap<>(timing.params());
    params.putAll(overrides);
    boolean trusted =
        (timing.params().isEmpty() || schedule.filter(Schedule::paramsTrusted).isPresent())
            && (overrides.isEmpty() || permissions.level(user, noteId).includes(Level.WRITE));
    return runByHand(
        owner, user, RunInput.of(alarm.now(), timing.zone(), params, trusted), Attempt.FIRST);
  }

  ScheduledRun repeat(NoteId noteId, String runId, String user) {
    ScheduledRun earlier = history.get(noteId, runId);
    return runByHand(
        notebook.owner(noteId), user, earlier.input(), new Attempt(1, earlier.id(), 0, false));
  }

  private ScheduledRun runByHand(NoteOwner owner, String user, RunInput input, Attempt attempt) {
    int limit =
        schedules.current(owner).map(schedule -> schedule.timing().limitSeconds()).orElse(0);
    return runs.start(
        owner.note(), ScheduledRun.begun(user, true, alarm.now(), input, attempt), limit);
  }

  void cancel(NoteId noteId, String runId, String user) {
    runs.cancel(noteId, history.get(noteId, runId).id(), user);
  }

  void close() {
    closed = true;
    store.stop();
    runs.close();
  }
}
