package aloft.server.execution.worker;

import static java.util.Objects.requireNonNull;

import aloft.api.Bindings;
import aloft.api.Job;
import aloft.server.execution.launch.Endpoint;
import aloft.server.execution.launch.machine.WorkerLog;
import aloft.server.execution.setting.Secrets;
import aloft.server.execution.setting.Setting;
import aloft.server.execution.setting.Setting.Dependency;
import aloft.server.execution.setting.Sharing;
import aloft.server.execution.worker.RunListener.Ending;
import aloft.server.execution.worker.RunPrincipal.WorkerKey;
import aloft.server.execution.worker.WorkerConnection.ShutdownMode;
import aloft.server.execution.worker.WorkerLifecycle.Effect;
import aloft.server.execution.worker.WorkerLifecycle.Stage;
import aloft.server.execution.worker.WorkerLifecycle.State;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.RunId;
import aloft.server.notes.model.RunState.Status;
import aloft.server.platform.HeapGuard;
import aloft.server.platform.Threads;
import aloft.server.platform.Throttler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The server's side of one worker: its {@link WorkerLifecycle}, its runs, and who has variables in
 * it. Runs wait here until the worker has connected. If it never does, or if it dies, each of them
 * ends with the reason.
 *
 * <p>An event changes the state under this object's lock, and queues its messages to the worker
 * there, which keeps them in order. Runs and the pool are called only after the lock is released.
 */
public final class WorkerHandle {
  public static final String OUT_OF_MEMORY =
      "The server is out of memory for this run's output, or its note would become too large to open. The"
          + " run was stopped and its large outputs were dropped. Show less, or write it to a file. "
          + HeapGuard.REMEDY;

  /** How long a cancelled run has to stop before its paragraph is ended without it. */
  private static final Duration CANCEL_TIMEOUT = Duration.ofMillis(1500);

  /** Code that is only slow to notice a cancel should not cost anyone their variables. */
  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(5);

  /** No later server takes back a worker of a private scope, so a local one need not wait long. */
  private static final int PRIVATE_ORPHAN_SECONDS = 10;

  private static final RunListener NOBODY = ending -> {};

  record Identity(String id, Setting setting, String host, long startedAt) {}

  /** A run, or a fetch of rows, which reads a result again and is safe to stop at any time. */
  private record Task(RunPrincipal principal, RunListener listener, Runnable send, boolean fetch) {}

  public final WorkerClient client;
  final WorkerPool pool;
  final Identity identity;
  final Setting setting;
  final WorkerLog log;
  final AddedDependencies dependencies;
  final OpenCalls calls = new OpenCalls();

  /** Completes when the worker is gone and its runs and notes have been told. */
  final CompletableFuture<Boolean> gone = new CompletableFuture<>();

  private final Object lock = new Object();
  private final WorkerConnection connection = new WorkerConnection(this);
  private final CompletableFuture<Boolean> answered = new CompletableFuture<>();
  private final Map<String, Task> tasks = new ConcurrentHashMap<>();
  private final Set<RunPrincipal> principals = ConcurrentHashMap.newKeySet();

  /** Those who have changed a template's variable that code in the worker may watch. */
  private final Set<RunPrincipal> guests = ConcurrentHashMap.newKeySet();

  private final Map<String, Long> sessionsClosedAt = new ConcurrentHashMap<>();
  private final AtomicLong sessionChanges = new AtomicLong();
  private final Throttler measuring;
  private volatile WorkerLifecycle lifecycle;
  private volatile WorkerScope scope;
  private volatile @Nullable WorkerKey key;
  private volatile Endpoint.@Nullable Address address;
  private volatile @Nullable RunPrincipal firstPrincipal;

  /** The log may hold one note's output or secrets, which must not be quoted in any note. */
  private volatile boolean logIsPrivate;

  private volatile long lastBusy = System.nanoTime();
  private volatile long pid;
  private volatile long heapUsed;
  private volatile long heapLimit;

  WorkerHandle(WorkerPool pool, Identity identity, WorkerLog log, WorkerScope scope) {
    this.pool = pool;
    this.identity = identity;
    this.log = log;
    this.scope = scope;
    setting = identity.setting;
    lifecycle = WorkerLifecycle.LAUNCHED;
    client = new WorkerClient(this, connection);
    dependencies = new AddedDependencies(setting, identity.host);
    measuring = new Throttler(Duration.ofMillis(500), client::measure);
  }

  /** Makes this the worker that an earlier server recorded. It comes before {@link #open}. */
  void restore(WorkerRecords.WorkerRecord record) {
    lifecycle = WorkerLifecycle.restored(record.instance());
    key = record.key();
    address = record.address();
    logIsPrivate = true;
    principals.addAll(record.principals());
  }

  /** Empty for a spare, and until the worker has answered. */
  Optional<WorkerRecords.WorkerRecord> toRecord() {
    WorkerKey owner = key;
    Endpoint.Address at = address;
    return owner == null || at == null || !hasAnswered()
        ? Optional.empty()
        : Optional.of(
            new WorkerRecords.WorkerRecord(
                identity, owner, at, lifecycle.instanceId(), Set.copyOf(principals)));
  }

  void open(Callable<Endpoint> start) {
    connection.open(start);
    log.rotateUntil(gone);
  }

  /** Gives a new worker or a spare its owner. It keeps only the session that it is taken for. */
  void assign(WorkerKey owner, WorkerScope ownersScope, RunPrincipal first) {
    key = owner;
    scope = ownersScope;
    principals.stream()
        .map(each -> each.sessionId(setting))
        .filter(sessionId -> !sessionId.equals(first.sessionId(setting)))
        .distinct()
        .toList()
        .forEach(this::closeSession);
    principals.clear();
  }

  public String id() {
    return identity.id;
  }

  public Sharing sharing() {
    return setting.sharing();
  }

  /** Null while the worker is a spare. */
  @Nullable WorkerKey key() {
    return key;
  }

  /** Whether it runs in a container of a cluster. */
  boolean isInCluster() {
    Endpoint.Address at = address;
    return at != null && !at.application().isEmpty();
  }

  WorkerScope scope() {
    return scope;
  }

  int orphanSeconds() {
    int seconds = setting.lifecycle().orphanSeconds();
    return scope.isShared() || !identity.host.isEmpty()
        ? seconds
        : Math.min(seconds, PRIVATE_ORPHAN_SECONDS);
  }

  /** Whether it has ever answered, to this server or to an earlier one. */
  boolean hasAnswered() {
    return !lifecycle.instanceId().isEmpty();
  }

  CompletableFuture<Object> answeredOrGone() {
    return CompletableFuture.anyOf(answered, connection.over);
  }

  /** Returns whether the principal is new here. */
  boolean admit(RunPrincipal principal) {
    return principals.add(principal);
  }

  /** Leaves what remains of a principal whose note or user is gone in its shared session. */
  void replace(RunPrincipal principal, RunPrincipal remainder) {
    principals.add(remainder);
    principals.remove(principal);
  }

  List<RunPrincipal> principals(Predicate<RunPrincipal> which) {
    return key == null ? List.of() : principals.stream().filter(which).toList();
  }

  boolean hasRunFor(RunPrincipal principal) {
    return !principals(each -> each.host().equals(principal)).isEmpty();
  }

  public boolean serves(String user) {
    return !principals(each -> each.user().equals(user)).isEmpty();
  }

  boolean isGuest(RunPrincipal principal) {
    return guests.contains(principal);
  }

  /** Tells the worker of a change to a template's variable, if the note has run something here. */
  void tellWatchers(
      RunPrincipal by, Bindings.Key variable, @Nullable Object before, @Nullable Object after) {
    if (scope.name().equals(by.scope())
        && !principals(each -> each.noteId().equals(by.noteId())).isEmpty()) {
      guests.add(by);
      client.rebound(variable, by.user(), before, after);
    }
  }

  /** Names the principal's session here. The name changes when the session is closed. */
  public String sessionLife(RunPrincipal principal) {
    String sessionId = principal.sessionId(setting);
    return id() + " " + sessionId + " " + sessionsClosedAt.getOrDefault(sessionId, 0L);
  }

  /** Changes after anything that may have changed what the sessions have defined. */
  String sessionsVersion() {
    return id() + ":" + sessionChanges;
  }

  /** Queues a run, and returns what its listener has to be told once the caller holds no lock. */
  Runnable submit(RunRequest request, List<Dependency> added, RunListener listener) {
    boolean first = lifecycle.state() != State.CONNECTED && tasks.isEmpty();
    String step = waitingStep();
    RunPrincipal principal = request.origin().principal();
    boolean delayed =
        lifecycle.state() != State.CONNECTED || !runsIn(principal.sessionId(setting)).isEmpty();
    if (firstPrincipal == null) {
      firstPrincipal = principal;
    }
    if (!principal.equals(firstPrincipal) || request.mayHoldSecrets()) {
      logIsPrivate = true;
    }
    Task task = new Task(principal, listener, () -> client.run(request, added), false);
    Runnable afterwards = add(request.id().value(), task, WorkerLifecycle::submit);
    return () -> {
      if (delayed) {
        listener.delayed();
      }
      if (first) {
        listener.preparing(step);
      }
      afterwards.run();
    };
  }

  private String waitingStep() {
    return (hasAnswered() ? "Reconnecting to the " : "Starting the ")
        + setting.name()
        + " interpreter";
  }

  /** Takes over a run that an earlier server sent. It comes before {@link #open}. */
  public void adopt(RunId runId, RunPrincipal principal, RunListener listener) {
    add(runId.value(), new Task(principal, listener, () -> {}, false), WorkerLifecycle::adopt)
        .run();
  }

  /** Has the worker send a truncated result's rows. Returns what cancels that. */
  Runnable fetch(RunPrincipal principal, String resultId, RunListener listener) {
    String runId = UUID.randomUUID().toString();
    Task task =
        new Task(
            principal, listener, () -> client.fetch(runId, principal.noteId(), resultId), true);
    Threads.BACKGROUND.execute(add(runId, task, WorkerLifecycle::submit));
    return () -> cancel(runId);
  }

  private Runnable add(
      String runId,
      Task task,
      BiFunction<WorkerLifecycle, String, Transition<WorkerLifecycle, Effect>> event) {
    synchronized (lock) {
      tasks.put(runId, task);
      return apply(state -> event.apply(state, runId));
    }
  }

  boolean hasRun(RunId runId) {
    return tasks.containsKey(runId.value());
  }

  /** Events of a run that this worker was not given, or that is over, reach nobody. */
  RunListener listener(String runId) {
    Task task = tasks.get(runId);
    return task == null ? NOBODY : task.listener;
  }

  /** The secrets of the run's user. From now on the worker's log may hold one of them. */
  SecretScopes secretsFor(String runId) {
    logIsPrivate = true;
    return new SecretScopes(listener(runId).credentials());
  }

  /** Shows the runs that wait for this worker what it waits for itself, such as a YARN queue. */
  void launchProgressed(Job job) {
    tasks.values().forEach(task -> task.listener.progressed(List.of(job)));
  }

  void attached(String instanceId, long processId, Set<String> heldRuns) {
    pid = processId;
    address = connection.endpoint().orElseThrow().address();
    lastBusy = System.nanoTime();
    apply(state -> state.attach(instanceId, heldRuns)).run();
    answered.complete(true);
    client.measure();
    pool.save(this);
    becameIdle();
  }

  /** The worker and the run are stored before the run may start, so no crash can repeat it. */
  boolean permit(String runId) {
    Task task = tasks.get(runId);
    if (task == null || task.fetch || lifecycle.runs().get(runId) == Stage.STARTED) {
      return task != null;
    }
    pool.save(this);
    task.listener.starting(this);
    apply(state -> state.start(runId)).run();
    return lifecycle.runs().get(runId) == Stage.STARTED;
  }

  void ended(String runId, Ending ending) {
    lastBusy = System.nanoTime();
    sessionChanges.incrementAndGet();
    apply(state -> state.end(runId), ending).run();
    measuring.ask();
    becameIdle();
  }

  private void becameIdle() {
    sessionChanges.incrementAndGet();
    int seconds = setting.lifecycle().idleSeconds();
    if (seconds > 0) {
      Threads.after(Duration.ofSeconds(seconds), () -> pool.stopIfIdle(this));
    }
    pool.changed();
  }

  /** The run ends within two seconds, whatever its code does. */
  void cancel(String runId) {
    apply(state -> state.cancel(runId)).run();
  }

  void failForMemory(String runId) {
    RunListener listener = listener(runId);
    LoggerFactory.getLogger(WorkerHandle.class)
        .warn(
            "A run in the {} worker {} was stopped, since there is no room for its output.",
            setting.name(),
            id());
    listener.outOfMemory();
    listener.ended(Ending.failed(OUT_OF_MEMORY));
    cancel(runId);
  }

  private List<String> runsIn(String sessionId) {
    return tasks.entrySet().stream()
        .filter(task -> task.getValue().principal.sessionId(setting).equals(sessionId))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Cancels the session's runs and drops its variables. */
  void closeSession(String sessionId) {
    synchronized (lock) {
      sessionsClosedAt.put(sessionId, System.nanoTime());
      principals.removeIf(each -> each.sessionId(setting).equals(sessionId));
      List<String> itsRuns = runsIn(sessionId);
      Threads.BACKGROUND.execute(apply(state -> state.closeSession(sessionId, itsRuns)));
    }
    sessionChanges.incrementAndGet();
  }

  /** Returns whether the connection that has ended had worked. */
  boolean disconnected() {
    boolean wasConnected = lifecycle.state() == State.CONNECTED;
    apply(WorkerLifecycle::disconnect).run();
    return wasConnected;
  }

  void unreachable() {
    tasks.values().forEach(task -> task.listener.stepped(waitingStep()));
    pool.listeners.tell();
  }

  /** What may be said of the log in the notes of the runs that a dead worker fails. */
  String logSummary() {
    return logIsPrivate && hasAnswered()
        ? "An admin can read its log, " + log.file() + "."
        : log.summary();
  }

  void lost(String detail) {
    pool.lost(this, hasAnswered() ? "stopped" : "did not start", Secrets.hiddenIn(detail, setting));
  }

  /**
   * Shuts the worker down without waiting. In the background the notes are told first, and then the
   * runs end. With no ending they are left for the next server.
   */
  void stop(ShutdownMode mode, @Nullable Ending ending, Runnable tellNotes) {
    Runnable endRuns = apply(state -> state.stop(ending != null), ending);
    connection.close(mode);
    Runnable tellAll =
        () -> {
          client.pending.refuseAll("The " + setting.name() + " interpreter has stopped.");
          calls.closeAll();
          tellNotes.run();
          endRuns.run();
        };
    Object unused =
        CompletableFuture.allOf(
                connection.over, CompletableFuture.runAsync(tellAll, Threads.BACKGROUND))
            .whenComplete((nothing, failure) -> gone.complete(true));
  }

  private Runnable apply(Function<WorkerLifecycle, Transition<WorkerLifecycle, Effect>> event) {
    return apply(event, null);
  }

  /** Sends what the event calls for, and returns its other effects, to be run without a lock. */
  private Runnable apply(
      Function<WorkerLifecycle, Transition<WorkerLifecycle, Effect>> event,
      @Nullable Ending ending) {
    List<Runnable> afterwards = new ArrayList<>();
    synchronized (lock) {
      Transition<WorkerLifecycle, Effect> transition = event.apply(lifecycle);
      lifecycle = transition.next();
      transition.effects().forEach(effect -> carryOut(effect, ending, afterwards::add));
      tasks.keySet().retainAll(lifecycle.runs().keySet());
    }
    return () -> afterwards.forEach(WorkerHandle::runLoggingFailure);
  }

  /** A failure in one run's listener must not keep the other runs from hearing of their ends. */
  private static void runLoggingFailure(Runnable effect) {
    try {
      effect.run();
    } catch (RuntimeException | OutOfMemoryError failure) {
      LoggerFactory.getLogger(WorkerHandle.class)
          .error("A run could not be brought up to date", failure);
    }
  }

  private void carryOut(Effect effect, @Nullable Ending ending, Executor later) {
    String id = effect.id();
    RunListener listener = listener(id);
    switch (effect.action()) {
      case SEND_RUN -> requireNonNull(tasks.get(id)).send.run();
      case SEND_CANCEL -> client.cancel(id);
      case SEND_CLOSE_SESSION -> client.closeSession(id);
      case START_CANCEL_TIMER ->
          Threads.after(CANCEL_TIMEOUT, () -> apply(state -> state.cancelTimedOut(id)).run());
      case START_KILL_TIMER ->
          Threads.after(
              KILL_TIMEOUT,
              () -> apply(state -> state.killTimedOut(id, servesOthersThan(id))).run());
      case END -> later.execute(() -> listener.ended(requireNonNull(ending)));
      case END_AS_CANCELLED -> later.execute(() -> listener.ended(Ending.of(Status.CANCELLED)));
      case END_AS_LOST ->
          later.execute(
              () ->
                  listener.ended(
                      Ending.failed(
                          "The " + setting.name() + " interpreter no longer has this run.")));
      case END_AS_ABANDONED -> {
        Output notice = abandonedNotice(servesOthersThan(id));
        later.execute(() -> listener.preparing(""));
        later.execute(() -> listener.ended(Ending.of(Status.CANCELLED, notice)));
      }
      case FORGET -> later.execute(() -> client.forget(id, listener.startedAt()));
      case KILL ->
          later.execute(
              () ->
                  pool.lost(
                      this, id.isEmpty() ? "stopped" : "was killed to end a cancelled run", ""));
    }
  }

  private boolean servesOthersThan(String runId) {
    Task task = tasks.get(runId);
    return task == null || !principals(each -> each.isOtherThan(task.principal)).isEmpty();
  }

  private Output abandonedNotice(boolean servesOthers) {
    return servesOthers
        ? new Output.Offer(
            "The code ignores the cancel and is still running, so later paragraphs may wait for it."
                + " Restarting its worker would end it, but other notes or people have variables there.",
            id())
        : Output.Failure.of(
            "The code has not stopped yet. Unless it does within %d seconds, its worker is killed."
                .formatted(KILL_TIMEOUT.toSeconds()));
  }

  void measured(long used, long limit) {
    heapUsed = used;
    heapLimit = limit;
    pool.listeners.tell();
  }

  boolean isIdle() {
    return lifecycle.state() == State.CONNECTED && tasks.isEmpty();
  }

  /** Zero unless it is idle. */
  Duration idleFor() {
    return isIdle() ? Duration.ofNanos(System.nanoTime() - lastBusy) : Duration.ZERO;
  }

  /** Whether stopping the worker now would lose nothing: no variable, value or background job. */
  boolean holdsNothing() {
    return isIdle()
        && !pool.launcher.command(setting).keepsVariables()
        && !scope.names().hasAnyIn(this)
        && connection.endpoint().filter(endpoint -> !endpoint.mayHaveBackgroundJobs()).isPresent();
  }

  WorkerInfo info() {
    WorkerInfo.State shown =
        switch (lifecycle.state()) {
          case STARTING -> WorkerInfo.State.STARTING;
          case RECONNECTING -> WorkerInfo.State.RECONNECTING;
          case CONNECTED, ENDED ->
              !tasks.isEmpty()
                  ? WorkerInfo.State.BUSY
                  : key == null ? WorkerInfo.State.SPARE : WorkerInfo.State.IDLE;
        };
    return new WorkerInfo(
        id(),
        setting.name(),
        shown,
        principals(RunPrincipal::hasBoth).stream().map(RunPrincipal::host).distinct().toList(),
        identity.host,
        pid,
        identity.startedAt,
        heapUsed,
        heapLimit);
  }

  public String endOfLog(int bytes) {
    return Secrets.hiddenIn(log.end(bytes), setting);
  }
}
