package aloft.server.execution.schedule;

import aloft.server.notes.model.NoteId;
import aloft.server.platform.ApiException;
import aloft.server.platform.Listeners;
import aloft.server.platform.Threads;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Documents;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Stores the schedules, and keeps one alarm set for the earliest of them. Its lock is taken after a
 * note's lock, so it never calls other code while holding it.
 */
final class ScheduleStore {
  /** A firing that is less late than this still runs, so a restart costs none. */
  private static final long GRACE_MILLIS = 60_000;

  static final int MAX_COUNTED = 10_000;

  /** What has come due. Each call has a thread of its own. */
  interface Due {
    /** The missed firings were too long ago to run. The firing is the time to run for, or 0. */
    void due(NoteId noteId, List<Long> missed, long firing);
  }

  private final Documents<Schedule> stored;
  private final AlarmClock alarm;
  private final Listeners listeners;
  private final Set<Long> armed = new HashSet<>();

  /** Next firings that a full disk kept from being stored, by note. */
  private final Map<String, Long> passed = new HashMap<>();

  private @Nullable Due due;

  ScheduleStore(Database database, AlarmClock alarm, Listeners listeners) throws IOException {
    stored = new Documents<>(database, "schedule", Schedule.class);
    this.alarm = alarm;
    this.listeners = listeners;
  }

  Optional<Schedule> find(NoteId noteId) {
    return stored.find(noteId.value());
  }

  List<NoteId> noteIds() {
    return stored.all().keySet().stream().map(NoteId::new).toList();
  }

  /** A change of only the next firing is bookkeeping, and does not wait for the disk. */
  synchronized void put(NoteId noteId, Schedule schedule) {
    Optional<Schedule> before = find(noteId);
    if (before.filter(schedule::equals).isEmpty()) {
      if (before.filter(old -> old.nextAt(schedule.next()).equals(schedule)).isPresent()) {
        stored.putUnsynced(noteId.value(), schedule);
      } else {
        stored.put(noteId.value(), schedule);
      }
      passed.remove(noteId.value());
      listeners.tell();
      arm(schedule.next());
    }
  }

  synchronized void change(NoteId noteId, UnaryOperator<Schedule> change) {
    find(noteId).ifPresent(schedule -> put(noteId, change.apply(schedule)));
  }

  /** Pauses it for the server, and returns whether it had been on. */
  synchronized boolean hold(NoteId noteId, Predicate<Schedule> stillApplies, String reason) {
    Optional<Schedule> before = find(noteId).filter(stillApplies);
    before.ifPresent(schedule -> put(noteId, schedule.off(ScheduleStatus.HELD, reason)));
    return before.filter(Schedule::isOn).isPresent();
  }

  void remove(NoteId noteId) {
    removeAll(List.of(noteId));
  }

  synchronized void removeAll(List<NoteId> noteIds) {
    stored.removeAll(noteIds.stream().map(NoteId::value).toList());
    listeners.tell();
  }

  synchronized void start(Due listener) {
    due = listener;
    arm(earliest());
  }

  synchronized void stop() {
    due = null;
  }

  private long next(String noteId, Schedule schedule) {
    return passed.getOrDefault(noteId, schedule.next());
  }

  private long earliest() {
    return stored.all().entrySet().stream()
        .mapToLong(each -> next(each.getKey(), each.getValue()))
        .filter(next -> next > 0)
        .min()
        .orElse(0);
  }

  private void arm(long time) {
    if (due != null && time > 0 && armed.stream().noneMatch(set -> set <= time)) {
      armed.add(time);
      alarm.at(time, () -> ring(time));
    }
  }

  private synchronized void ring(long time) {
    Due listener = due;
    if (listener != null) {
      long now = alarm.now();
      stored
          .all()
          .forEach(
              (noteId, schedule) -> {
                long next = next(noteId, schedule);
                if (next > 0 && next <= now) {
                  pass(new NoteId(noteId), schedule.nextAt(next), now, listener);
                }
              });
    }
    armed.remove(time);
    arm(earliest());
  }

  private void pass(NoteId noteId, Schedule schedule, long now, Due listener) {
    long next = 0;
    try {
      Cron cron = new Cron(schedule.timing());
      next = cron.after(now).findFirst().orElse(0L);
      long last =
          cron.after(Math.max(schedule.next() - 1, now - GRACE_MILLIS))
              .takeWhile(each -> each <= now)
              .reduce(0L, Math::max);
      Threads.BACKGROUND.execute(
          () -> {
            List<Long> missed =
                cron.after(schedule.next() - 1)
                    .takeWhile(each -> each <= now && each != last)
                    .limit(MAX_COUNTED)
                    .toList();
            listener.due(noteId, missed, last);
          });
      put(noteId, schedule.nextAt(next));
    } catch (ApiException notStored) {
      passed.put(noteId.value(), next);
    }
  }
}
