package aloft.server.pool;

import static aloft.server.common.Refusal.Reason.CONFLICT;
import static aloft.server.common.Refusal.Reason.NOT_FOUND;

import aloft.protocol.generated.Caller;
import aloft.protocol.generated.RunRequest;
import aloft.protocol.generated.WorkerService;
import aloft.server.common.Listeners;
import aloft.server.note.NoteId;
import aloft.server.note.RunState.Status;
import aloft.server.pool.Use.WorkerKey;
import aloft.server.pool.WorkerLine.Farewell;
import aloft.server.setting.Placement;
import aloft.server.setting.Setting;
import aloft.server.setting.Settings;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Which worker serves whom. A worker starts on first use, and one that ends is replaced on the
 * next.
 */
public final class Workers implements AutoCloseable {
  private static final Duration RECOVERY_PATIENCE = Duration.ofSeconds(5);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(30);

  /** What the pool needs of the notes. */
  public interface Notes {
    /** Takes up a run that an earlier server sent. Empty if its paragraph is gone. */
    Optional<Map.Entry<Use, RunListener>> adopt(Worker worker, String runId, String ticket);

    void tell(NoteId noteId, String notice);

    /** The rows that the note's tables have not fetched from that worker need a new run. */
    void loseRows(NoteId noteId, String workerId);
  }

  public final Listeners listeners = new Listeners();
  private final Settings settings;
  private final Admission admission;
  private final WorkerRecords records;
  private final Fleet fleet;
  private final Exchange exchange;
  private final Spares spares;
  private final Roster roster;
  private final PoolKeeper keeper;
  private boolean closed;

  public Workers(
      Settings settings,
      Fleet fleet,
      WorkerRecords records,
      Notes notes,
      Exchange exchange,
      Admission admission) {
    this.admission = admission;
    this.records = records;
    this.exchange = exchange;
    this.settings = settings;
    this.fleet = fleet;
    spares = new Spares(this, fleet);
    roster = new Roster(records);
    keeper = new PoolKeeper(this, roster, fleet, spares, notes, exchange);
    settings.onChange(this::settingChanged);
  }

  /** A worker that lacks only some dependencies stays, and loads them before its next run. */
  private synchronized void settingChanged(String name) {
    List<Worker> staying =
        roster.keepThoseThatSuit(name, settings.find(name).map(admission::applied));
    restart(name, "was stopped when its setting changed", staying);
  }

  /** Takes back the workers that an earlier server left, and waits a moment for their runs. */
  public void recover(Exchange.Notes calls) {
    synchronized (this) {
      roster.restore(fleet, keeper);
      roster.workers().stream()
          .map(worker -> worker.crew)
          .filter(crew -> !crew.isEmpty())
          .forEach(crew -> dismiss(crew, "was stopped with the server"));
      if (!records.areOf(admission.regime())) {
        roster
            .workers()
            .forEach(worker -> keeper.stop(worker, "was stopped, to run as another account"));
        records.startRegime(admission.regime());
      }
    }
    fleet.awaitAnswers(RECOVERY_PATIENCE);
    exchange.open(calls);
  }

  /** Starts the setting's spare at once, if it has one and no worker is in use. */
  public synchronized void prepare(String settingName) {
    spares.want(settingName, roster.workers().isEmpty());
  }

  synchronized Optional<Worker> launchSpare(String settingName) {
    return settings
        .find(settingName)
        .filter(setting -> !closed && fleet.suitsSpare(setting))
        .map(setting -> fleet.launch(setting, "", keeper));
  }

  /** From now on, a use that names this crew gets workers that serve nobody else. */
  public synchronized void openCrew(String crew) {
    if (!exchange.openCrew(crew)) {
      throw CONFLICT.because("There is already a set of workers named '" + crew + "'.");
    }
  }

  /** Cancels the crew's runs and stops its workers. Completes when they are gone. */
  public synchronized CompletableFuture<?> closeCrew(String crew) {
    if (crew.isEmpty()) {
      throw new IllegalArgumentException("The shared workers are no crew.");
    }
    return CompletableFuture.allOf(
        dismiss(crew, "was stopped with its session").stream()
            .flatMap(worker -> Stream.of(worker.line.over, worker.announced))
            .toArray(CompletableFuture[]::new));
  }

  private List<Worker> dismiss(String crew, String what) {
    List<Worker> members = roster.members(crew);
    exchange.closeCrew(crew);
    roster.overrides.removeIf(key -> key.crew().equals(crew));
    members.forEach(worker -> keeper.stop(worker, what));
    return members;
  }

  /** Refuses a use that can have no worker. */
  private WorkerKey keyFor(Use use, Setting setting) {
    if (closed) {
      throw CONFLICT.because("The server is stopping.");
    } else if (!exchange.isOpen(use.crew())) {
      throw CONFLICT.because("The workers of this run or session have been stopped.");
    } else if (!use.crew().isEmpty() && setting.placement() instanceof Placement.Existing) {
      throw CONFLICT.because(
          ("This run needs a fresh worker, but the setting %s has one process that was started by"
                  + " hand. Use a setting whose workers Aloft starts.")
              .formatted(setting.name()));
    }
    return use.workerKey(setting);
  }

  /** Adds the session and the libraries to the request. */
  public synchronized Worker run(
      String settingName, Use use, RunRequest request, RunListener listener) {
    Setting setting = admission.admit(settings.get(settingName), use.user());
    WorkerKey key = keyFor(use, setting);
    Worker worker = roster.find(key).orElse(null);
    Setting wanted = roster.overrides.over(setting, key);
    request.caller.setSessionId(use.sessionId(setting));
    if (worker == null) {
      worker = spares.take(wanted).orElseGet(() -> fleet.launch(wanted, use.user(), keeper));
      roster.assign(key, worker, request.caller.sessionId);
      spares.want(settingName, false);
    }
    worker.uses.add(use);
    keeper.changed(worker);
    request.setLibraries(
        worker.additions.offer(exchange.launcher.command(setting), wanted, use.user()));
    worker.run(use, request, listener);
    return worker;
  }

  /** The worker that a run would go to, if it has been started. Adds the session to the caller. */
  public synchronized Optional<Worker> serving(String settingName, Use use, Caller caller) {
    Setting setting = admission.admit(settings.get(settingName), use.user());
    caller.setSessionId(use.sessionId(setting));
    return roster.find(use.workerKey(setting));
  }

  /** Differs after anything that may have changed what is defined for the use. */
  public synchronized List<String> versionOfSessions(Use use) {
    return settings.all().stream()
        .flatMap(setting -> roster.find(use.workerKey(admission.applied(setting))).stream())
        .map(worker -> worker.id + ":" + worker.errands.changes)
        .toList();
  }

  /** As {@link #forHelp}, but starts a spare if there is no worker. */
  public synchronized Optional<Worker> forCompletion(String settingName, Use use, Caller caller) {
    if (serving(settingName, use, caller).isEmpty()) {
      spares.want(settingName, true);
    }
    return forHelp(settingName, use, caller);
  }

  /** As {@link #serving}, or else a spare, which stays one so that a conf can still come first. */
  public synchronized Optional<Worker> forHelp(String settingName, Use use, Caller caller) {
    Setting setting = admission.applied(settings.get(settingName));
    Worker worker = serving(settingName, use, caller).orElse(null);
    if (worker != null) {
      if (worker.uses.add(use)) {
        keeper.changed(worker);
      }
      return Optional.of(worker);
    }
    Optional<Worker> spare =
        fleet.live().stream()
            .filter(each -> each.spare && each.setting.equals(setting))
            .findFirst();
    spare.ifPresent(each -> each.earlySessions.add(caller.sessionId));
    return spare;
  }

  /** The worker that someone's next run would go to, if it has been started. */
  public synchronized Optional<Worker> serving(String settingName, Use use) {
    return settings
        .find(settingName)
        .map(admission::applied)
        .flatMap(setting -> roster.find(use.workerKey(setting)));
  }

  /** Applies a conf paragraph. Returns the id of a worker that has to restart to take it up. */
  public synchronized Optional<String> override(
      String settingName, Use use, Map<String, String> values) {
    Setting setting = admission.admit(settings.get(settingName), use.user());
    WorkerKey key = keyFor(use, setting);
    admission.admitOverrides(setting, use.user(), values);
    Setting wanted = roster.overrides.add(setting, key, values);
    Optional<Worker> running = roster.find(key);
    Optional<Worker> outdated = running.filter(worker -> !Roster.canBecome(worker, wanted));
    // Whoever is offered the restart has to be allowed to take it.
    outdated.ifPresent(worker -> worker.uses.add(use));
    running.ifPresent(keeper::changed);
    return outdated.map(worker -> worker.id);
  }

  /** Drops the variables that one note sees as one user, and nobody else's. */
  public synchronized void restart(String settingName, Use use) {
    Setting setting = admission.applied(settings.get(settingName));
    String what = "was restarted by " + use.user();
    roster
        .find(use.workerKey(setting))
        .ifPresent(worker -> keeper.closeSession(worker, use.sessionId(setting), what));
  }

  public synchronized void restart(String settingName) {
    restart(settings.get(settingName).name(), "was restarted", List.of());
  }

  private synchronized void restart(String settingName, String what, Collection<Worker> staying) {
    Optional<Setting> current = settings.find(settingName);
    for (Worker worker : fleet.live()) {
      boolean usefulSpare = worker.spare && current.filter(worker.setting::equals).isPresent();
      if (worker.setting.name().equals(settingName) && !usefulSpare && !staying.contains(worker)) {
        keeper.stop(worker, what);
      }
    }
    spares.refill();
  }

  /** Closes what was a deleted note's alone. */
  public synchronized void release(NoteId noteId) {
    keeper.release(
        use -> use.noteId().equals(noteId),
        setting -> setting.sharing().perNote(),
        Use::withoutNote);
  }

  /** Closes what was a removed user's alone. */
  public synchronized void release(String user) {
    keeper.release(
        use -> use.user().equals(user), setting -> setting.sharing().perUser(), Use::withoutUser);
  }

  public List<WorkerInfo> list() {
    return fleet.live().stream().map(Worker::info).toList();
  }

  public synchronized List<WorkerInfo> list(String crew) {
    return roster.members(crew).stream().map(Worker::info).toList();
  }

  /** The list's listeners hear the answers. */
  public void measure() {
    fleet.live().forEach(worker -> worker.line.send(WorkerService.Iface::measure));
  }

  public Worker get(String workerId) {
    return fleet
        .find(workerId)
        .orElseThrow(() -> NOT_FOUND.because("That worker has already stopped."));
  }

  public void stop(Worker worker, String user) {
    keeper.stop(worker, "was stopped by " + user);
  }

  /** Leaves the workers that are in use running, for the next server to take back. */
  public void detach() {
    closeAll(worker -> roster.outlivesTheServer(worker) ? Farewell.DETACH : Farewell.STOP);
  }

  /** Returns when every worker is gone. */
  @Override
  public void close() {
    closeAll(worker -> Farewell.STOP);
  }

  private void closeAll(Function<Worker, Farewell> farewell) {
    synchronized (this) {
      closed = true;
      for (Worker worker : fleet.live()) {
        keeper.end(
            worker, farewell.apply(worker), Status.CANCELLED, "was stopped with the server", "");
      }
    }
    fleet.awaitFarewells(STOP_PATIENCE);
  }
}
