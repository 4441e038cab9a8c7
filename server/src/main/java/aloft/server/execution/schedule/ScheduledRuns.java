package aloft.server.execution.schedule;

import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static aloft.server.platform.ApiException.Reason.NOTE_ALREADY_RUNNING;
import static aloft.server.platform.ApiException.Reason.SERVER_STOPPING;
import static java.util.concurrent.TimeUnit.SECONDS;

import aloft.server.execution.paragraph.Params;
import aloft.server.execution.run.IsolatedRun;
import aloft.server.execution.run.RunService;
import aloft.server.execution.schedule.ScheduledRun.Verdict;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.platform.ApiException;
import aloft.server.platform.Threads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Starts and tracks scheduled runs, and decides at the end of each whether a retry follows. A note
 * has at most one run at a time. A retry that is waiting is recorded in the history, and so
 * outlasts the server.
 */
final class ScheduledRuns {
  private static final String INTERRUPTED_MESSAGE = "The server stopped during this run.";

  private record Cause(Verdict verdict, String message) {}

  private static final class ActiveRun {
    final ScheduledRun entry;
    final IsolatedRun run;
    final CompletableFuture<Boolean> recorded = new CompletableFuture<>();
    volatile @Nullable Cause stoppedFor;

    ActiveRun(ScheduledRun entry, IsolatedRun run) {
      this.entry = entry;
      this.run = run;
    }
  }

  private final RunService runner;
  private final ScheduleStore store;
  private final RunHistory history;
  private final ScheduleAlerts alerts;
  private final AlarmClock alarm;
  private final BiConsumer<NoteId, ScheduledRun> onEnd;
  private final Map<NoteId, ActiveRun> active = new ConcurrentHashMap<>();
  private boolean closed;

  ScheduledRuns(
      RunService runner,
      ScheduleStore store,
      RunHistory history,
      ScheduleAlerts alerts,
      AlarmClock alarm,
      BiConsumer<NoteId, ScheduledRun> onEnd) {
    this.runner = runner;
    this.store = store;
    this.history = history;
    this.alerts = alerts;
    this.alarm = alarm;
    this.onEnd = onEnd;
  }

  /**
   * Refuses while all of the note is being run, by a schedule or by anyone. A new firing is also
   * refused while an earlier one waits for its retry.
   */
  synchronized ScheduledRun start(Note note, ScheduledRun entry, int limitSeconds) {
    NoteId noteId = note.id();
    List<String> waiting =
        history.of(noteId).stream()
            .filter(ScheduledRun::awaitsRetry)
            .map(ScheduledRun::id)
            .toList();
    boolean isRetry = entry.attempt().number() > 1;
    if (closed) {
      throw SERVER_STOPPING.because("The server is stopping.");
    } else if (active.containsKey(noteId)) {
      throw NOTE_ALREADY_RUNNING.because("The note's previous run has not ended.");
    } else if (isRetry && !waiting.contains(entry.attempt().repeats())) {
      throw CONFLICT.because("The retry has been cancelled.");
    } else if (!isRetry && !entry.byHand() && !waiting.isEmpty()) {
      throw NOTE_ALREADY_RUNNING.because("The note's previous run is waiting for its retry.");
    }
    try {
      entry.input().checkReaches(note);
    } catch (ApiException refused) {
      return failWithoutRunning(noteId, entry, refused.getMessage());
    }
    Note filled = entry.input().filledInto(note);
    ActiveRun one = new ActiveRun(entry, runner.runIsolated(entry.user(), filled, Params.NONE));
    active.put(noteId, one);
    history.add(noteId, entry);
    if (limitSeconds > 0) {
      Cause late = new Cause(Verdict.TIMED_OUT, "It was cancelled at its time limit.");
      alarm.at(entry.startedAt() + limitSeconds * 1000L, () -> cancel(noteId, entry.id(), late));
    }
    Object unused =
        one.run.ended.whenCompleteAsync(
            (outcome, failure) -> finish(noteId, one), Threads.BACKGROUND);
    return entry;
  }

  private ScheduledRun failWithoutRunning(NoteId noteId, ScheduledRun entry, String reason) {
    history.add(noteId, entry);
    ScheduledRun failed = conclude(noteId, entry.ended(Verdict.FAILED, alarm.now(), reason));
    Threads.BACKGROUND.execute(() -> onEnd.accept(noteId, failed));
    return failed;
  }

  private void finish(NoteId noteId, ActiveRun one) {
    long endedAt = alarm.now();
    ScheduledRun entry;
    try {
      IsolatedRun.IsolatedResult outcome = one.run.ended.join();
      Cause cause = causeOf(outcome, one);
      entry =
          one.entry
              .ended(cause.verdict, endedAt, cause.message)
              .withOutputs(history.writeOutputs(one.entry, outcome.note()));
    } catch (RuntimeException failure) {
      LoggerFactory.getLogger(ScheduledRuns.class).error("A scheduled run was lost", failure);
      entry = one.entry.ended(Verdict.FAILED, endedAt, "Aloft failed; its log says more.");
    }
    synchronized (this) {
      active.remove(noteId);
      entry = conclude(noteId, entry);
    }
    one.recorded.complete(true);
    onEnd.accept(noteId, entry);
  }

  private ScheduledRun conclude(NoteId noteId, ScheduledRun run) {
    Schedule schedule = store.find(noteId).orElse(null);
    ScheduledRun concluded =
        schedule != null && run.failed() && schedule.retries(run)
            ? run.withRetry(alarm.now() + schedule.timing().retryDelaySeconds() * 1000L, false)
            : run;
    if (schedule == null || concluded.awaitsRetry()) {
      history.end(noteId, concluded);
    } else {
      alerts.ended(noteId, run, history.failures(noteId).size(), () -> history.end(noteId, run));
    }
    return concluded;
  }

  /** Ends the runs that a killed server left. */
  synchronized void closeUnfinished(NoteId noteId) {
    for (ScheduledRun run : history.of(noteId)) {
      if (run.status() == Verdict.RUNNING && !active.containsKey(noteId)) {
        conclude(noteId, run.ended(Verdict.INTERRUPTED, 0, INTERRUPTED_MESSAGE));
      }
    }
  }

  /** Drops those of the note's waiting retries that match, which makes their failures final. */
  synchronized void dropRetries(NoteId noteId, Predicate<ScheduledRun> which) {
    for (ScheduledRun run : history.of(noteId)) {
      if (!closed && run.awaitsRetry() && which.test(run)) {
        alerts.ended(noteId, run, 0, () -> history.update(noteId, run.withRetry(0, false)));
      }
    }
  }

  private Cause causeOf(IsolatedRun.IsolatedResult outcome, ActiveRun one) {
    Cause stoppedFor = one.stoppedFor;
    IsolatedRun.Fault fault = outcome.fault().orElse(null);
    if (fault == null) {
      return new Cause(Verdict.FINISHED, "");
    } else if (stoppedFor != null) {
      return stoppedFor;
    }
    String message = fault.describe(outcome.note());
    return new Cause(
        switch (fault.result().status()) {
          case CANCELLED -> Verdict.CANCELLED;
          default -> Verdict.FAILED;
        },
        FailureSummary.of(message, alerts.secretsOf(one.entry)));
  }

  /** Cancels the run, or the retry that it is waiting for. */
  void cancel(NoteId noteId, String runId, String user) {
    dropRetries(noteId, run -> run.id().equals(runId));
    cancel(noteId, runId, new Cause(Verdict.CANCELLED, "It was cancelled by " + user + "."));
  }

  private void cancel(NoteId noteId, String runId, Cause cause) {
    Optional.ofNullable(active.get(noteId))
        .filter(one -> one.entry.id().equals(runId) && one.stoppedFor == null)
        .ifPresent(
            one -> {
              one.stoppedFor = cause;
              one.run.cancel();
            });
  }

  /** Stops them all, and returns when they are in the history. */
  void close() {
    List<ActiveRun> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(active.values());
    }
    for (ActiveRun one : all) {
      one.stoppedFor = new Cause(Verdict.INTERRUPTED, INTERRUPTED_MESSAGE);
      one.run.stop();
    }
    CompletableFuture.allOf(all.stream().map(one -> one.recorded).toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, 15, SECONDS)
        .join();
  }
}
