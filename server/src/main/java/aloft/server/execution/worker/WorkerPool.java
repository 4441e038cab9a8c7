package aloft.server.execution.worker;

import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static aloft.server.platform.ApiException.Reason.SERVER_STOPPING;
import static aloft.server.platform.ApiException.Reason.SERVICE_UNAVAILABLE;
import static aloft.server.platform.ApiException.Reason.WORKER_NOT_FOUND;
import static java.util.Objects.requireNonNull;

import aloft.api.Bindings;
import aloft.protocol.ProtocolConstants;
import aloft.server.execution.launch.Launcher;
import aloft.server.execution.launch.WorkerCommand;
import aloft.server.execution.setting.Placement;
import aloft.server.execution.setting.Setting;
import aloft.server.execution.setting.Setting.Dependency;
import aloft.server.execution.setting.Settings;
import aloft.server.execution.setting.Sharing;
import aloft.server.execution.setting.Sharing.BindingMode;
import aloft.server.execution.worker.RunListener.Ending;
import aloft.server.execution.worker.RunPrincipal.WorkerKey;
import aloft.server.execution.worker.WorkerConnection.ShutdownMode;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.RunId;
import aloft.server.notes.model.RunState.Status;
import aloft.server.platform.ApiException;
import aloft.server.platform.Listeners;
import aloft.server.platform.Threads;
import aloft.server.platform.config.Option;
import aloft.server.platform.config.Separation;
import aloft.server.platform.store.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Decides which worker serves whom. A worker starts on first use, and one that ends is replaced on
 * the next. Only so many may run on the server's machine; past that, runs wait in the {@link
 * LaunchQueue}. For each setting that has been used, the pool keeps a spare that is already
 * started.
 *
 * <p>One private lock guards all of this. Under it the pool calls only its workers' handles, which
 * never wait. Runs, notes and the database are reached through {@link #callbacks}, outside the
 * lock.
 */
public final class WorkerPool implements AutoCloseable {
  private static final Duration RECOVERY_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);

  /** Nothing reports the end of a background job, which may make its worker expendable. */
  private static final Duration QUEUE_RECHECK = Duration.ofSeconds(2);

  /** A spare shares the machine with people at work, so it starts only after this much quiet. */
  private static final Duration QUIET = Duration.ofSeconds(4);

  /** The worker that a principal's runs go to, and its setting with what conf paragraphs add. */
  private record WorkerRoute(
      WorkerKey key, WorkerScope scope, Setting setting, WorkerCommand command) {}

  /** They are told of any change to the list of workers. */
  public final Listeners listeners = new Listeners();

  public final WorkerFiles files;
  final Launcher launcher;
  private final Settings settings;
  private final WorkerPolicy policy;
  private final WorkerRecords records;
  private final WorkerStarter starter;
  private final ConfOverrides overrides;
  private final Logger logger;
  private final ExecutorService callbacks = Executors.newSingleThreadExecutor(Threads::daemon);
  private final CompletableFuture<NoteAccess> notes = new CompletableFuture<>();
  private final CompletableFuture<Boolean> recovered = new CompletableFuture<>();

  private final Object lock = new Object();
  private final WorkerScope shared = new WorkerScope("", false);
  private final List<WorkerHandle> live = new CopyOnWriteArrayList<>();
  private final List<WorkerHandle> stopping = new CopyOnWriteArrayList<>();
  private final LaunchQueue queue;

  /** The open scopes by name, oldest first. */
  private final Map<String, WorkerScope> scopes = new LinkedHashMap<>(Map.of("", shared));

  private final Set<String> settingsWithSpares = new LinkedHashSet<>();
  private boolean refillScheduled;
  private boolean recheckScheduled;
  private @Nullable ShutdownMode shutdown;

  public WorkerPool(
      Settings settings,
      Launcher launcher,
      WorkerPolicy policy,
      WorkerFiles files,
      Database database,
      Path logs,
      Logger logger)
      throws IOException {
    this.logger = logger;
    this.settings = settings;
    this.launcher = launcher;
    this.policy = policy;
    this.files = files;
    starter = new WorkerStarter(launcher, logs);
    overrides = new ConfOverrides(database);
    records = new WorkerRecords(database);
    queue = new LaunchQueue(policy.configuration().number(Option.MAX_WORKERS));
    settings.onChange(this::settingChanged);
  }

  /**
   * Takes back the workers that an earlier server left, and waits a moment for them to answer.
   *
   * @param adoptRuns is called when the workers can be found but have not been dialled yet
   */
  public void recover(NoteAccess access, Runnable adoptRuns) {
    notes.complete(access);
    boolean otherAccounts = records.changeSeparation(policy.separation());
    List<Runnable> dials = new ArrayList<>();
    synchronized (lock) {
      for (WorkerRecords.WorkerRecord record : records.all()) {
        String scope = record.key().scope();
        WorkerHandle worker =
            create(record.identity(), scope.isEmpty() ? shared : new WorkerScope(scope, false));
        worker.restore(record);
        dials.add(() -> starter.reconnect(worker, record));
        if (otherAccounts || !scope.isEmpty()) {
          stop(
              worker,
              otherAccounts
                  ? "was stopped, to run as another account"
                  : "was stopped with the server");
        }
      }
    }
    adoptRuns.run();
    // A worker that has been stopped is killed as soon as it is found.
    dials.forEach(Runnable::run);
    Threads.awaitAll(live.stream().map(WorkerHandle::answeredOrGone), RECOVERY_TIMEOUT);
    recovered.complete(true);
  }

  NoteAccess notes() {
    return notes.join();
  }

  void awaitRecovery() {
    recovered.join();
  }

  /**
   * Gives the run to its worker, now or when there is room for one. The listener hears the rest.
   */
  public void submit(RunRequest request, RunListener listener) {
    synchronized (lock) {
      queue.add(new LaunchQueue.QueuedLaunch(request, listener));
      dispatch();
      if (!queue.isEmpty() && live.stream().noneMatch(worker -> worker.hasRun(request.id()))) {
        callbacks.execute(listener::delayed);
      }
    }
  }

  public void cancel(RunId runId) {
    List<LaunchQueue.QueuedLaunch> waiting;
    synchronized (lock) {
      waiting = queue.remove(entry -> entry.request.id().equals(runId));
      dispatch();
    }
    waiting.forEach(entry -> entry.listener.ended(Ending.of(Status.CANCELLED)));
    live.stream()
        .filter(worker -> worker.hasRun(runId))
        .forEach(worker -> worker.cancel(runId.value()));
  }

  /** Finds workers for as many waiting runs as it can, and tells the others where they stand. */
  private void dispatch() {
    if (queue.isEmpty() || shutdown == ShutdownMode.DETACH) {
      return;
    }
    Map<LaunchQueue.QueuedLaunch, WorkerRoute> routes = new LinkedHashMap<>();
    Set<WorkerKey> waitingFor = new LinkedHashSet<>();
    for (LaunchQueue.QueuedLaunch entry : queue.inTurn(this::holdsOtherWorkers)) {
      try {
        WorkerRoute route = route(entry.request.origin().setting(), entry.principal());
        if (find(route.key).isEmpty() && !provide(route, entry)) {
          waitingFor.add(route.key);
        }
        routes.put(entry, route);
      } catch (ApiException refused) {
        endWaiting(entry::equals, Ending.failed(refused.getMessage()));
      }
    }
    for (LaunchQueue.QueuedLaunch entry :
        queue.remove(each -> find(requireNonNull(routes.get(each)).key).isPresent())) {
      handOver(entry, requireNonNull(routes.remove(entry)));
    }
    makeRoomFor(waitingFor.size());
    if (!waitingFor.isEmpty() && !recheckScheduled) {
      recheckScheduled = true;
      Threads.after(QUEUE_RECHECK, this::recheck);
    }
    List<WorkerKey> line = List.copyOf(waitingFor);
    routes.forEach(
        (entry, route) -> {
          int place = line.indexOf(route.key) + 1;
          // A run for which a worker is already making room will hardly wait.
          String reason = place > countLocal(stopping) ? queue.reason(place) : "";
          if (!reason.equals(entry.reason)) {
            entry.reason = reason;
            callbacks.execute(() -> entry.listener.queued(reason));
          }
        });
  }

  private void recheck() {
    synchronized (lock) {
      recheckScheduled = false;
      dispatch();
    }
  }

  /** Refuses a principal that can have no worker of this setting. */
  private WorkerRoute route(String settingName, RunPrincipal principal) {
    Setting setting = policy.admit(settings.get(settingName), principal.user());
    WorkerScope scope = scopes.get(principal.host().scope());
    if (shutdown != null) {
      throw SERVER_STOPPING.because("The server is stopping.");
    } else if (scope == null) {
      throw CONFLICT.because("The workers of this run or session have been stopped.");
    } else if (!scope.isShared() && setting.placement() instanceof Placement.Existing) {
      throw CONFLICT.because(
          ("This run needs a fresh worker, but the setting %s has one process that was started by"
                  + " hand. Use a setting whose workers Aloft starts.")
              .formatted(setting.name()));
    }
    WorkerKey key = principal.workerKey(setting);
    return new WorkerRoute(key, scope, overrides.over(setting, key), launcher.command(setting));
  }

  /** Takes a spare for the route, or launches a worker if there is room. */
  private boolean provide(WorkerRoute route, LaunchQueue.QueuedLaunch entry) {
    String user = entry.principal().user();
    WorkerHandle worker =
        spareOf(route.setting.name())
            .filter(spare -> spare.setting.launchesAs(route.setting))
            .orElse(null);
    if (worker == null
        && isLocal(route.setting)
        && !hasRoom()
        && !mayExceedCapacity(route, entry)) {
      return false;
    }
    boolean isNew = worker == null;
    worker = worker == null ? create(starter.identify(route.setting, live), route.scope) : worker;
    worker.assign(route.key, route.scope, entry.principal());
    if (isNew) {
      launch(worker, user);
    }
    queue.recordLaunch(user);
    settingsWithSpares.add(route.setting.name());
    return true;
  }

  private void handOver(LaunchQueue.QueuedLaunch entry, WorkerRoute route) {
    WorkerHandle worker = find(route.key).orElseThrow();
    admit(worker, entry.principal());
    List<Dependency> added =
        worker.dependencies.offer(route.command, route.setting, entry.principal().user());
    if (!entry.reason.isEmpty()) {
      callbacks.execute(() -> entry.listener.queued(""));
    }
    callbacks.execute(
        worker.submit(
            entry.request.with(overrides.ofSession(route.setting, entry.principal())),
            added,
            entry.listener));
    listeners.tell();
  }

  private void admit(WorkerHandle worker, RunPrincipal principal) {
    if (worker.admit(principal)) {
      saveSoon(worker);
    }
  }

  private void endWaiting(Predicate<LaunchQueue.QueuedLaunch> which, Ending ending) {
    queue.remove(which).forEach(entry -> callbacks.execute(() -> entry.listener.ended(ending)));
  }

  /** A worker that is stopping still has its memory, so it counts until it is gone. */
  private boolean hasRoom() {
    return countLocal(live) + countLocal(stopping) < queue.capacity;
  }

  private static long countLocal(List<WorkerHandle> workers) {
    return workers.stream().filter(worker -> isLocal(worker.setting)).count();
  }

  private static boolean isLocal(Setting setting) {
    return setting.placement() instanceof Placement.Local;
  }

  private boolean holdsOtherWorkers(LaunchQueue.QueuedLaunch entry) {
    String scope = entry.principal().scope();
    return entry.request.calledByCode()
        || (!scope.isEmpty() && !members(scope).isEmpty())
        || (scopes.containsKey(scope) && scopes.get(scope).caller() != null);
  }

  /**
   * Some runs are waited for by the very workers that fill the capacity, so queueing them would be
   * a deadlock. One kind is a run that code has asked for. The other is a later step of an isolated
   * run; of those only the oldest may go ahead, since its end frees workers for the next. The same
   * goes for a called note, whose caller holds a worker while it waits.
   */
  private boolean mayExceedCapacity(WorkerRoute route, LaunchQueue.QueuedLaunch entry) {
    Optional<WorkerScope> oldest =
        scopes.values().stream()
            .filter(scope -> scope.endsByItself() && !members(scope.name()).isEmpty())
            .findFirst();
    int callDepth = WorkerScope.oldestCallChain(scopes.values()).indexOf(route.scope) + 1;
    boolean blocksOthers =
        route.scope.endsByItself()
            ? callDepth > 0 || oldest.equals(Optional.of(route.scope))
            : entry.request.calledByCode();
    if (!blocksOthers || countLocal(stopping) > 0 || expendable().findAny().isPresent()) {
      return false;
    } else if (countLocal(live) >= queue.hardLimit() + callDepth) {
      throw SERVICE_UNAVAILABLE.because(
          ("This run needs another worker, but the server already has %d. Restart an interpreter that is"
                  + " no longer needed, or ask an admin to raise %s.")
              .formatted(countLocal(live), Option.MAX_WORKERS.key));
    }
    return true;
  }

  /** Spares give way first, and then idle workers that hold nothing. Nobody's variables ever do. */
  private Stream<WorkerHandle> expendable() {
    return Stream.concat(
        live.stream().filter(worker -> worker.key() == null),
        live.stream()
            .filter(
                worker ->
                    worker.key() != null && isLocal(worker.setting) && worker.holdsNothing()));
  }

  private void makeRoomFor(int wanted) {
    long missing = wanted - countLocal(stopping);
    if (missing > 0) {
      for (WorkerHandle worker : expendable().limit(missing).toList()) {
        logger.info("The {} makes room for a run that is waiting.", describe(worker));
        remove(worker, ShutdownMode.KILL, null, () -> {});
      }
    }
  }

  private WorkerHandle create(WorkerHandle.Identity identity, WorkerScope scope) {
    WorkerHandle worker = new WorkerHandle(this, identity, starter.logOf(identity), scope);
    live.add(worker);
    return worker;
  }

  private void launch(WorkerHandle worker, String user) {
    logger.info(
        "Launching the {} {}.", describe(worker), user.isEmpty() ? "as a spare" : "for " + user);
    starter.launch(worker, user, live, stopping);
  }

  /** Starts the setting's spare, at once if no worker is in use. */
  public void prepare(String settingName) {
    synchronized (lock) {
      settingsWithSpares.add(settingName);
      if (live.stream().allMatch(worker -> worker.key() == null)) {
        launchSpare(settingName);
      }
      refillSoon(QUIET);
    }
  }

  private Optional<WorkerHandle> spareOf(String settingName) {
    return live.stream()
        .filter(worker -> worker.key() == null && worker.setting.name().equals(settingName))
        .findFirst();
  }

  private void launchSpare(String settingName) {
    if (shutdown == null && spareOf(settingName).isEmpty() && queue.isEmpty() && hasRoom()) {
      settings
          .find(settingName)
          .filter(launcher::suitsSpare)
          .ifPresent(setting -> launch(create(starter.identify(setting, live), shared), ""));
    }
  }

  private void refillSoon(Duration delay) {
    if (!refillScheduled && settingsWithSpares.stream().anyMatch(name -> spareOf(name).isEmpty())) {
      refillScheduled = true;
      Threads.after(delay, this::refillIfQuiet);
    }
  }

  private void refillIfQuiet() {
    synchronized (lock) {
      refillScheduled = false;
      Duration quiet =
          live.stream().map(WorkerHandle::idleFor).min(Duration::compareTo).orElse(QUIET);
      // While a worker is busy there is nothing to wait out, since the end of its run comes back
      // here.
      if (quiet.compareTo(QUIET) >= 0) {
        settingsWithSpares.forEach(this::launchSpare);
      } else if (!quiet.isZero()) {
        refillSoon(QUIET.minus(quiet).plusMillis(1));
      }
    }
  }

  /** A worker has connected or has ended a run, which may let others go ahead. */
  void changed() {
    synchronized (lock) {
      dispatch();
      refillSoon(QUIET);
    }
    listeners.tell();
  }

  private void saveSoon(WorkerHandle worker) {
    callbacks.execute(() -> save(worker));
    listeners.tell();
  }

  /** Brings the worker's record up to date. It must not be called under the pool's lock. */
  void save(WorkerHandle worker) {
    records.update(
        worker.id(),
        () -> {
          synchronized (lock) {
            return live.contains(worker) ? worker.toRecord() : Optional.empty();
          }
        });
  }

  /** From now on, a principal that names this scope gets workers that serve nobody else. */
  public void openScope(String name, boolean endsByItself) {
    open(new WorkerScope(name, endsByItself));
  }

  /** The same for the run of a note that code in the caller's scope has called. */
  public void openCalledScope(String name, String callersScope) {
    open(new WorkerScope(name, true, callersScope, new SharedNames()));
  }

  private void open(WorkerScope scope) {
    synchronized (lock) {
      if (scopes.putIfAbsent(scope.name(), scope) != null) {
        throw CONFLICT.because("There is already a set of workers named '" + scope.name() + "'.");
      }
    }
  }

  /** Cancels the runs of a private scope and stops its workers. Completes when they are gone. */
  public CompletableFuture<?> closeScope(String name) {
    synchronized (lock) {
      if (name.isEmpty() || scopes.remove(name) == null) {
        return CompletableFuture.completedFuture(true);
      }
      overrides.removeIf(key -> key.scope().equals(name));
      endWaiting(entry -> entry.principal().scope().equals(name), Ending.of(Status.CANCELLED));
      List<WorkerHandle> members = members(name);
      members.forEach(worker -> stop(worker, "was stopped with its session"));
      dispatch();
      return CompletableFuture.allOf(
          members.stream().map(worker -> worker.gone).toArray(CompletableFuture[]::new));
    }
  }

  private List<WorkerHandle> members(String scope) {
    return live.stream().filter(worker -> worker.scope().name().equals(scope)).toList();
  }

  private Optional<WorkerHandle> find(WorkerKey key) {
    return live.stream().filter(worker -> key.equals(worker.key())).findFirst();
  }

  public Optional<WorkerHandle> find(String workerId) {
    return live.stream().filter(worker -> worker.id().equals(workerId)).findFirst();
  }

  public WorkerHandle get(String workerId) {
    return find(workerId)
        .orElseThrow(() -> WORKER_NOT_FOUND.because("That worker has already stopped."));
  }

  /** The worker that the principal's next run would go to, if it has been started. */
  public Optional<WorkerHandle> serving(String settingName, RunPrincipal principal) {
    return settings
        .find(settingName)
        .flatMap(setting -> find(principal.workerKey(policy.applied(setting))));
  }

  /** As {@link #serving}, but refuses a user who may not run code there. */
  public Optional<WorkerHandle> serving(CodeOrigin origin) {
    policy.admit(settings.get(origin.setting()), origin.principal().user());
    return serving(origin.setting(), origin.principal());
  }

  /**
   * The worker that answers an editor's questions: the one that is {@link #serving}, or else a
   * spare. The spare stays one, so that a conf paragraph can still come before the first run.
   */
  public Optional<WorkerHandle> forEditor(CodeOrigin origin, boolean startSpare) {
    synchronized (lock) {
      Optional<WorkerHandle> worker = serving(origin);
      if (worker.isEmpty() && startSpare) {
        settingsWithSpares.add(origin.setting());
        launchSpare(origin.setting());
      }
      worker = worker.or(() -> spareOf(origin.setting()));
      worker.ifPresent(found -> admit(found, origin.principal()));
      return worker;
    }
  }

  /** Differs after anything that may have changed what is defined for the principal. */
  public List<String> versionOfSessions(RunPrincipal principal) {
    return settings.all().stream()
        .flatMap(setting -> serving(setting.name(), principal).stream())
        .map(WorkerHandle::sessionsVersion)
        .toList();
  }

  /** Passes on a change that a person has made to a template's variable. */
  public void tellWatchers(
      RunPrincipal by, Bindings.Key key, @Nullable Object before, @Nullable Object after) {
    live.forEach(worker -> worker.tellWatchers(by, key, before, after));
  }

  public Separation separation() {
    return Separation.of(policy.configuration());
  }

  public List<WorkerInfo> list() {
    return live.stream().map(WorkerHandle::info).toList();
  }

  public List<WorkerInfo> list(String scope) {
    return members(scope).stream().map(WorkerHandle::info).toList();
  }

  /** Asks each worker for its use of memory. The listeners are told as the answers come. */
  public void measure() {
    live.forEach(worker -> worker.client.measure());
  }

  /** Applies a conf paragraph. Returns the id of a worker that has to restart to take it up. */
  public Optional<String> override(
      String settingName, RunPrincipal principal, Map<String, String> values) {
    Optional<WorkerHandle> outdated;
    synchronized (lock) {
      WorkerKey key = route(settingName, principal).key;
      Setting setting = policy.applied(settings.get(settingName));
      policy.admitOverrides(setting, principal.user(), values);
      Predicate<String> isOfSession =
          name ->
              !key.equals(principal.sessionKey(setting))
                  && launcher.command(setting).isSessionProperty(name);
      Setting wanted = overrides.add(setting, key, only(values, isOfSession.negate()));
      overrides.add(setting, principal.sessionKey(setting), only(values, isOfSession));
      outdated = find(key).filter(worker -> !canBecome(worker, wanted));
      // Whoever is offered the restart has to be allowed to take it.
      outdated.ifPresent(worker -> admit(worker, principal));
    }
    overrides.save();
    return outdated.map(WorkerHandle::id);
  }

  private static Map<String, String> only(Map<String, String> values, Predicate<String> names) {
    Map<String, String> chosen = new HashMap<>(values);
    chosen.keySet().removeIf(names.negate());
    return chosen;
  }

  private boolean canBecome(WorkerHandle worker, Setting wanted) {
    return worker.dependencies.suffice(launcher.command(worker.setting), wanted);
  }

  /** A worker that lacks only some dependencies stays, and loads them before its next run. */
  private void settingChanged(String name) {
    synchronized (lock) {
      Optional<Setting> changed = settings.find(name).map(policy::applied);
      restart(
          name,
          "was stopped when its setting changed",
          worker ->
              changed
                  .filter(
                      setting ->
                          canBecome(worker, overrides.over(setting, requireNonNull(worker.key()))))
                  .isPresent());
      overrides.removeIf(key -> key.setting().equals(name) && find(key).isEmpty());
      dispatch();
    }
    overrides.save();
  }

  public void restart(String settingName) {
    restart(settings.get(settingName).name(), "was restarted", worker -> false);
  }

  private void restart(String settingName, String what, Predicate<WorkerHandle> stays) {
    Optional<Setting> current = settings.find(settingName);
    stopAll(
        worker ->
            worker.setting.name().equals(settingName)
                && !(worker.key() == null
                    ? current.equals(Optional.of(worker.setting))
                    : stays.test(worker)),
        what);
  }

  /** Drops the variables that one note sees as one user, and nobody else's. */
  public void restart(String settingName, RunPrincipal principal) {
    synchronized (lock) {
      serving(settings.get(settingName).name(), principal)
          .ifPresent(
              worker -> closeSession(worker, principal, "was restarted by " + principal.user()));
    }
  }

  /** Closes what was a deleted note's alone. */
  public void release(NoteId noteId) {
    overrides.removeIf(key -> key.noteId().equals(noteId.value()));
    overrides.save();
    closeReportSessions(noteId);
    release(each -> each.noteId().equals(noteId), Sharing::perNote, RunPrincipal::withoutNote);
  }

  /** Drops the variables of the sessions that serve the note's reports. */
  public void closeReportSessions(NoteId noteId) {
    synchronized (lock) {
      for (WorkerHandle worker : live) {
        closeSessions(
            worker,
            worker.principals(each -> each.hasReportSession() && each.noteId().equals(noteId)));
        worker
            .scope()
            .names()
            .removeAll(ProtocolConstants.reportNamespace(noteId.value()))
            .forEach((name, puts) -> puts.forEach(put -> put.drop(name)));
      }
    }
  }

  private void closeSessions(WorkerHandle worker, List<RunPrincipal> leaving) {
    if (!leaving.isEmpty()) {
      leaving.stream()
          .map(each -> each.sessionId(worker.setting))
          .distinct()
          .forEach(worker::closeSession);
      saveSoon(worker);
    }
  }

  /** Closes what was a removed user's alone. */
  public void release(String user) {
    release(each -> each.user().equals(user), Sharing::perUser, RunPrincipal::withoutUser);
  }

  private void release(
      Predicate<RunPrincipal> isGone,
      Function<Sharing, BindingMode> mode,
      UnaryOperator<RunPrincipal> remainder) {
    synchronized (lock) {
      endWaiting(entry -> isGone.test(entry.principal()), Ending.of(Status.CANCELLED));
      for (WorkerHandle worker : live) {
        for (RunPrincipal principal : worker.principals(isGone)) {
          if (mode.apply(worker.sharing()) == BindingMode.SHARED) {
            worker.replace(principal, remainder.apply(principal));
            saveSoon(worker);
          } else {
            closeSession(worker, principal, "was closed");
          }
        }
      }
    }
  }

  /** A session takes those of its reports with it, and the last one its worker. */
  private void closeSession(WorkerHandle worker, RunPrincipal principal, String what) {
    String sessionId = principal.host().sessionId(worker.setting);
    List<RunPrincipal> leaving =
        worker.principals(each -> each.host().sessionId(worker.setting).equals(sessionId));
    if (leaving.size() == worker.principals(any -> true).size()) {
      stop(worker, what);
    } else {
      worker.closeSession(sessionId);
      saveSoon(worker);
      closeSessions(worker, leaving.stream().filter(RunPrincipal::hasReportSession).toList());
      callbacks.execute(() -> tellNotes(worker, leaving, sentence(worker, what)));
    }
  }

  /** While any worker of a private scope is busy, all of them may yet be needed. */
  void stopIfIdle(WorkerHandle worker) {
    synchronized (lock) {
      Duration limit = Duration.ofSeconds(worker.setting.lifecycle().idleSeconds());
      if (worker.key() == null || worker.idleFor().compareTo(limit) < 0) {
        return;
      } else if (worker.scope().isShared()
          || members(worker.scope().name()).stream().allMatch(WorkerHandle::isIdle)) {
        stop(worker, "was stopped for being idle");
      } else {
        Threads.after(limit, () -> stopIfIdle(worker));
      }
    }
  }

  public void stopFor(String user, WorkerHandle worker) {
    stopAll(worker::equals, "was stopped by " + user);
  }

  private void stopAll(Predicate<WorkerHandle> which, String what) {
    synchronized (lock) {
      live.stream().filter(which).forEach(worker -> stop(worker, what));
      refillSoon(QUIET);
    }
  }

  /** What happened follows "The spark interpreter" in a sentence. */
  private void stop(WorkerHandle worker, String what) {
    if (live.contains(worker)) {
      logger.info("The {} {}.", describe(worker), what);
      end(worker, ShutdownMode.STOP, Status.CANCELLED, what, "");
    }
  }

  /** The worker has died, has failed to start, or has to be killed. */
  void lost(WorkerHandle worker, String what, String detail) {
    synchronized (lock) {
      if (live.contains(worker)) {
        logger.warn("The {} {}. {}", describe(worker), what, detail.lines().findFirst().orElse(""));
        if (!worker.hasAnswered()) {
          starter.failedOn(worker.identity.host());
        }
        end(worker, ShutdownMode.KILL, Status.FAILED, what, dropFailedOverrides(worker) + detail);
      }
    }
  }

  /** A conf paragraph in one note must not keep a worker from starting for everyone. */
  private String dropFailedOverrides(WorkerHandle worker) {
    WorkerKey key = worker.key();
    Set<String> names = key == null || worker.hasAnswered() ? Set.of() : overrides.remove(key);
    if (names.isEmpty()) {
      return "";
    }
    callbacks.execute(overrides::save);
    return "It was launched with a conf paragraph's values for %s, which have now been dropped.\n"
        .formatted(String.join(", ", names));
  }

  private void end(
      WorkerHandle worker, ShutdownMode mode, Status status, String what, String detail) {
    String sentence = sentence(worker, what);
    List<RunPrincipal> losers = worker.hasAnswered() ? worker.principals(any -> true) : List.of();
    Ending ending = Ending.of(status, Output.Failure.of((sentence + "\n" + detail).strip()));
    remove(worker, mode, ending, () -> tellNotes(worker, losers, sentence));
    // A spare that has ended is not replaced until its setting is used again, or a broken one would
    // be for ever.
    if (worker.key() != null) {
      refillSoon(QUIET);
    }
  }

  private void remove(
      WorkerHandle worker, ShutdownMode mode, @Nullable Ending ending, Runnable tellNotes) {
    live.remove(worker);
    stopping.add(worker);
    worker.scope().names().forget(worker);
    saveSoon(worker);
    worker.stop(mode, ending, tellNotes);
    Object unused =
        worker.gone.thenRunAsync(
            () -> {
              synchronized (lock) {
                stopping.remove(worker);
                dispatch();
              }
            },
            Threads.BACKGROUND);
  }

  /** A private scope's variables were never those of the people who have the note open. */
  private void tellNotes(WorkerHandle worker, List<RunPrincipal> losers, String sentence) {
    for (NoteId noteId : losers.stream().map(RunPrincipal::noteId).distinct().toList()) {
      if (worker.scope().isShared()) {
        notes().tell(noteId, sentence);
      } else if (!live.contains(worker)) {
        notes().loseRows(noteId, worker.id());
      }
    }
  }

  private static String sentence(WorkerHandle worker, String what) {
    return "The %s interpreter %s%s."
        .formatted(
            worker.setting.name(), what, worker.hasAnswered() ? ", so its variables are gone" : "");
  }

  private static String describe(WorkerHandle worker) {
    String host = worker.identity.host();
    return worker.setting.name() + " worker " + worker.id() + (host.isEmpty() ? "" : " on " + host);
  }

  /**
   * Leaves the shared workers that are in use running, and their runs open, for the next server.
   */
  public void detach() {
    shutDown(ShutdownMode.DETACH);
  }

  public boolean isStopped() {
    synchronized (lock) {
      return shutdown == ShutdownMode.STOP;
    }
  }

  /** Returns when every worker is gone. */
  @Override
  public void close() {
    shutDown(ShutdownMode.STOP);
  }

  private void shutDown(ShutdownMode mode) {
    List<WorkerHandle> all;
    synchronized (lock) {
      shutdown = mode;
      all = Stream.concat(live.stream(), stopping.stream()).toList();
      boolean stopsAll = mode == ShutdownMode.STOP;
      overrides.removeIf(key -> stopsAll);
      endWaiting(
          entry -> stopsAll || !entry.principal().scope().isEmpty(), Ending.of(Status.CANCELLED));
      for (WorkerHandle worker : live) {
        if (stopsAll || !worker.scope().isShared()) {
          stop(worker, "was stopped with the server");
        } else if (worker.toRecord().isPresent()) {
          saveSoon(worker);
          worker.stop(ShutdownMode.DETACH, null, () -> {});
        } else {
          remove(worker, ShutdownMode.STOP, null, () -> {});
        }
      }
    }
    overrides.save();
    Threads.awaitAll(all.stream().map(worker -> worker.gone), STOP_TIMEOUT);
    Threads.awaitAll(Stream.of(CompletableFuture.runAsync(() -> {}, callbacks)), STOP_TIMEOUT);
  }
}
