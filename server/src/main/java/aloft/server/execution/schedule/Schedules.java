package aloft.server.execution.schedule;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.SCHEDULE_NOT_FOUND;

import aloft.server.access.auth.Access;
import aloft.server.access.auth.Level;
import aloft.server.access.auth.Permissions;
import aloft.server.access.auth.RoleRules.Ability;
import aloft.server.execution.alert.Alerts;
import aloft.server.execution.alert.ReportMails;
import aloft.server.execution.alert.Subscription;
import aloft.server.execution.run.RunService;
import aloft.server.notes.format.TimingJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Timing;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.ApiException;
import aloft.server.platform.Listeners;
import aloft.server.platform.Threads;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.store.Database;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * The notes' schedules. A note's file says when it should run, and only this server's database says
 * that it does and as whom. So a schedule that comes with a file, an import or a clone is not on.
 */
public final class Schedules implements AutoCloseable {
  /** Told of each change to a schedule or a history. */
  public final Listeners listeners = new Listeners();

  public final RunHistory history;
  public final Alerts alerts;
  private final Notebook notebook;
  private final Permissions permissions;
  private final SchedulePolicy policy;
  private final ScheduleStore store;
  private final ScheduleRules rules;
  private final ScheduleAlerts alerting;
  private final Firings firings;
  private final SharedCodeApproval sharedCode;

  /**
   * Keeps two schedules that are set at once from making a cycle. It comes before a note's lock.
   */
  private final Object setLock = new Object();

  /** Keeps a review from seeing a user whose schedules and rights are under different names. */
  private final Object renameLock = new Object();

  private Runnable stopReviews = () -> {};

  public Schedules(
      Database database,
      Path folder,
      Configuration configuration,
      RunService runner,
      AlarmClock alarm)
      throws IOException {
    notebook = runner.dispatcher.notebook();
    permissions = runner.dispatcher.permissions();
    policy = new SchedulePolicy(configuration);
    store = new ScheduleStore(database, alarm, listeners);
    rules = new ScheduleRules(notebook, permissions, store, alarm);
    ScheduleLog log = new ScheduleLog(notebook);
    history = new RunHistory(database, folder, listeners, log);
    alerts =
        new Alerts(database, configuration, permissions, () -> Instant.ofEpochMilli(alarm.now()));
    alerting = new ScheduleAlerts(alerts, log, runner.dispatcher.credentials(), alarm);
    firings = new Firings(this, runner, policy, store, alerting);
    sharedCode = new SharedCodeApproval(database, runner, store, this::hold);
    runner.guardSharedCode(sharedCode);
    notebook.onEdit(this::editing);
    notebook.onGuessed(this::holdPossibleCopy);
    notebook.listeners.add(listeners::tell);
  }

  /** Nothing fires and no alert is sent before this. Links in alerts start with the root. */
  public void start(URI root, ReportMails reports) {
    stopReviews = permissions.listeners.add(() -> store.noteIds().forEach(this::reviewIfPossible));
    firings.start();
    alerts.start(root, reports);
  }

  /** Refuses a timing that is not valid, or that would never fire. */
  public List<Long> upcoming(Timing timing) {
    return rules.upcoming(timing);
  }

  /** Turns it on, to run as this user, who has chosen its parameters. */
  public void set(NoteId noteId, Timing timing, String user) {
    turnOn(noteId, timing, user, permissions.level(user, noteId).includes(Level.WRITE));
  }

  /** Turns it on, to run as this user, and changes only its expression. */
  public void setCron(NoteId noteId, String cron, String user) {
    Timing earlier = TimingJson.read(notebook.owner(noteId).note()).orElse(new Timing(cron, "", 0));
    if (cron.isEmpty()) {
      throw BAD_REQUEST.because("Give a cron expression.");
    }
    turnOn(noteId, earlier.withCron(cron), user, false);
  }

  public void resume(NoteId noteId, String user) {
    turnOn(noteId, existing(noteId).timing(), user, false);
  }

  /** Parameters that no writer has chosen never become code, whoever turns the schedule on. */
  private void turnOn(NoteId noteId, Timing timing, String user, boolean paramsByWriter) {
    NoteOwner owner = notebook.owner(noteId);
    permissions.require(user, Ability.SCHEDULE);
    policy.check(owner.summary().path());
    long next = upcoming(timing).stream().findFirst().orElse(0L);
    ScheduleRules.refusePasswords(owner.note(), timing.params().keySet());
    RunInput.of(next, timing.zone(), timing.params(), false).checkReaches(owner.note());
    synchronized (setLock) {
      rules.checkAfter(noteId, timing, user);
      synchronized (owner) {
        boolean trusted =
            paramsByWriter
                || store
                    .find(noteId)
                    .filter(
                        it -> it.paramsTrusted() && it.timing().params().equals(timing.params()))
                    .isPresent();
        if (!TimingJson.read(owner.note()).equals(Optional.of(timing))) {
          owner.apply(TimingJson.write(timing), user);
        }
        Set<String> approved = ScheduleApproval.values(owner.note());
        store.put(
            noteId, new Schedule(timing, ScheduleStatus.ON, user, "", next, approved, trusted));
      }
    }
    sharedCode.approve(noteId);
    firings.reviewRetries(noteId);
  }

  public void pause(NoteId noteId, String user) {
    permissions.require(user, Ability.SCHEDULE);
    existing(noteId);
    store.change(
        noteId, schedule -> schedule.off(ScheduleStatus.PAUSED, "Paused by " + user + "."));
    firings.reviewRetries(noteId);
  }

  /** Chooses who hears of it. That changes neither whether it is on nor whom it runs as. */
  public void subscribe(NoteId noteId, Subscription subscription, String user) {
    permissions.require(user, Ability.SCHEDULE);
    existing(noteId);
    alerts.subscribe(noteId, subscription);
    listeners.tell();
  }

  public void removeDestination(String name) {
    alerts.removeDestination(name);
    listeners.tell();
  }

  /** For the note's owners, and whoever it runs as. The history stays. */
  public void remove(NoteId noteId, String user) {
    permissions.require(user, Ability.SCHEDULE);
    NoteOwner owner = notebook.owner(noteId);
    if (store.find(noteId).filter(schedule -> schedule.user().equals(user)).isEmpty()) {
      permissions.check(user, new Access.OnNote(noteId, Level.OWN));
    }
    synchronized (owner) {
      if (current(owner).isPresent()) {
        owner.apply(TimingJson.remove(), user);
        store.remove(noteId);
      }
    }
    firings.reviewRetries(noteId);
    alerts.forget(List.of(noteId));
  }

  private Schedule existing(NoteId noteId) {
    return current(notebook.owner(noteId))
        .orElseThrow(() -> SCHEDULE_NOT_FOUND.because("The note has no schedule."));
  }

  /** Takes up whatever the note's file has come to say. */
  Optional<Schedule> current(NoteOwner owner) {
    synchronized (owner) {
      Note note = owner.note();
      Optional<Timing> timing = TimingJson.read(note);
      Optional<Schedule> known = store.find(note.id());
      if (timing.isEmpty()) {
        known.ifPresent(gone -> store.remove(note.id()));
        if (known.filter(Schedule::isOn).isPresent()) {
          announceHold(note.id(), "It was removed from the note's file, outside Aloft.");
        }
      } else if (!timing.equals(known.map(Schedule::timing))) {
        String reason =
            known.filter(schedule -> !schedule.user().isEmpty()).isPresent()
                ? "It was changed in the note's file, outside Aloft."
                : "It came with the note, and another server may still be running it.";
        store.put(note.id(), Schedule.arrived(timing.get(), reason));
        if (known.filter(Schedule::isOn).isPresent()) {
          announceHold(note.id(), reason);
        }
      }
      return store.find(note.id());
    }
  }

  /** For whatever reads all notes anyway. The value may be out of date. */
  public void notice(Note note) {
    if (!TimingJson.read(note).equals(store.find(note.id()).map(Schedule::timing))) {
      try {
        current(notebook.owner(note.id()));
      } catch (ApiException goneOrDamaged) {
        // It is noticed when it is next read.
      }
    }
  }

  private void editing(String user, Note before, Note after) {
    Schedule schedule = store.find(before.id()).orElse(null);
    if (schedule == null || schedule.standing() == ScheduleStatus.HELD) {
      return;
    } else if (schedule.user().equals(user)) {
      store.change(
          before.id(),
          same -> same.withApproved(ScheduleApproval.approvedAfter(same.vouched(), before, after)));
    } else if (ScheduleApproval.changesCode(before, after)) {
      hold(
          before.id(),
          "%s changed the note's code since %s turned it on."
              .formatted(user.isEmpty() ? "Someone" : user, schedule.user()));
    }
  }

  private void holdPossibleCopy(NoteId noteId) {
    if (store.find(noteId).filter(Schedule::isOn).isPresent()) {
      hold(noteId, "The note's file may be a copy of the one that was scheduled. Check its code.");
    }
  }

  private void hold(NoteId noteId, String reason) {
    hold(noteId, schedule -> true, reason);
  }

  private void hold(NoteId noteId, Predicate<Schedule> applies, String reason) {
    if (store.hold(noteId, applies, reason)) {
      announceHold(noteId, reason);
    }
  }

  private void announceHold(NoteId noteId, String reason) {
    alerting.paused(noteId, reason);
    // On another thread, since this one may hold the note's lock, which comes after that of the
    // runs.
    Threads.BACKGROUND.execute(() -> firings.reviewRetries(noteId));
  }

  /** Pauses a schedule whose user has lost a right that it needs, and returns the reason if so. */
  Optional<String> review(NoteId noteId) {
    synchronized (renameLock) {
      Schedule schedule = store.find(noteId).filter(Schedule::isOn).orElse(null);
      if (schedule == null || notebook.find(noteId).isEmpty()) {
        return Optional.empty();
      }
      Optional<String> reason = rules.reasonToPause(noteId, schedule);
      reason.ifPresent(
          why -> hold(noteId, now -> now.isOn() && now.user().equals(schedule.user()), why));
      return reason;
    }
  }

  private void reviewIfPossible(NoteId noteId) {
    try {
      review(noteId);
    } catch (ApiException notStored) {
      // The disk is full. The schedule is reviewed again before it fires.
    }
  }

  /**
   * Runs it as the caller, who is never lent the rights of the schedule's user. The parameters are
   * laid over the schedule's.
   */
  public ScheduledRun runNow(NoteId noteId, String user, Map<String, JsonNode> params) {
    return firings.runNow(noteId, user, params);
  }

  /** Runs the note's present code as the caller, with an earlier run's parameters and time. */
  public ScheduledRun repeat(NoteId noteId, String runId, String user) {
    return firings.repeat(noteId, runId, user);
  }

  public void cancel(NoteId noteId, String runId, String user) {
    firings.cancel(noteId, runId, user);
  }

  public Optional<ScheduleInfo> of(NoteId noteId, String user) {
    NoteOwner owner = notebook.owner(noteId);
    reviewIfPossible(noteId);
    return current(owner).map(schedule -> info(owner, schedule, user));
  }

  /** Of the notes that the user may read, but for those in the trash. */
  public List<ScheduleInfo> all(String user) {
    return store.noteIds().stream()
        .filter(noteId -> permissions.level(user, noteId).includes(Level.READ))
        .flatMap(noteId -> notebook.find(noteId).stream())
        .flatMap(
            owner -> {
              reviewIfPossible(owner.summary().id());
              return store.find(owner.summary().id()).map(it -> info(owner, it, user)).stream();
            })
        .filter(info -> !info.path().isInTrash())
        .sorted(Comparator.comparing(info -> info.path().value()))
        .toList();
  }

  private ScheduleInfo info(NoteOwner owner, Schedule schedule, String user) {
    NoteId noteId = owner.summary().id();
    NotePath path = owner.summary().path();
    Optional<String> denialReason = policy.denialReason(path);
    String reason = schedule.isOn() ? rules.obstacle(owner.summary(), schedule) : schedule.reason();
    return new ScheduleInfo(
        noteId,
        path,
        schedule.timing(),
        schedule.timing().retries(),
        schedule.timing().params(),
        rules.readablePath(schedule.timing().after(), user).orElse(null),
        alerts.subscriptionOf(noteId),
        denialReason.isPresent() ? ScheduleStatus.PAUSED : schedule.standing(),
        schedule.user(),
        denialReason.orElse(reason),
        denialReason.isPresent() || schedule.next() == 0 ? null : schedule.next(),
        history.last(noteId).orElse(null),
        history.failures(noteId).stream().findFirst().orElse(null),
        denialReason.isEmpty() && permissions.level(user, noteId).includes(Level.RUN));
  }

  public void forget(List<NoteId> noteIds) {
    store.removeAll(noteIds);
    history.delete(noteIds);
    alerts.forget(noteIds);
    Set<String> deleted = noteIds.stream().map(NoteId::value).collect(Collectors.toSet());
    for (NoteId noteId : store.noteIds()) {
      hold(
          noteId,
          schedule -> schedule.isOn() && deleted.contains(schedule.timing().after()),
          "The note that it runs after has been deleted.");
    }
  }

  /**
   * Whoever gets a removed user's name next must find neither their schedules nor their address.
   */
  public void release(String user) {
    for (NoteId noteId : store.noteIds()) {
      hold(noteId, it -> it.isOn() && it.user().equals(user), ScheduleRules.userRemoved(user));
    }
    alerts.destinations.of(user).forEach(this::removeDestination);
  }

  /** The action renames the user's rights, which has to be one step with this. */
  public void rename(String from, String to, Runnable renameRights) {
    synchronized (renameLock) {
      renameRights.run();
      for (NoteId noteId : store.noteIds()) {
        store.change(noteId, it -> it.user().equals(from) ? it.withUser(to) : it);
      }
    }
    alerts.destinations.rename(from, to);
  }

  @Override
  public void close() {
    stopReviews.run();
    firings.close();
    alerts.close();
  }
}
