package aloft.server.execution.run;

import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static aloft.server.platform.ApiException.Reason.NOTE_ALREADY_RUNNING;
import static aloft.server.platform.ApiException.Reason.PARAGRAPH_DISABLED;
import static aloft.server.platform.ApiException.Reason.RUN_QUEUE_FULL;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import aloft.server.access.auth.Level;
import aloft.server.execution.paragraph.Answers;
import aloft.server.execution.paragraph.Include;
import aloft.server.execution.paragraph.Params;
import aloft.server.execution.stale.Definitions;
import aloft.server.execution.stale.Digests;
import aloft.server.execution.stale.RunReport.Manner;
import aloft.server.execution.worker.NoteAccess;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.execution.worker.WorkerHandle;
import aloft.server.execution.worker.WorkerPool;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.RunId;
import aloft.server.notes.model.RunUpdates;
import aloft.server.notes.notebook.NoteHolder;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.notes.notebook.PresenceRegistry;
import aloft.server.platform.ApiException;
import aloft.server.platform.Listeners;
import aloft.server.platform.Threads;
import aloft.server.platform.store.Database;
import aloft.server.results.output.FullTextStore;
import aloft.server.results.table.Tables;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts and cancels runs, and knows those that have not ended, whether this server or an earlier
 * one was asked for them. A run takes its text from the note as it is when the run is asked for,
 * and its paragraph is marked as waiting before any of these calls returns.
 */
public final class RunService implements AutoCloseable {
  /** Paragraphs that run each other could otherwise multiply without end. */
  private static final int MAX_QUEUED_BY_CODE = 1000;

  /** A run that has not ended. Its start is zero while it waits. */
  public record Pending(RunPrincipal principal, RunUpdates updates, long askedAt, long startedAt) {}

  /** They are told when runs are asked for, and when one ends. */
  public final Listeners listeners = new Listeners();

  public final RunMetrics metrics = new RunMetrics();
  public final Reports reports = new Reports(this);
  public final Dispatcher dispatcher;
  public final Includes includes;
  public final CalledNotes calls;

  private final IncludeOrder order = new IncludeOrder(this::start);
  private volatile SharedCodeGuard guard = (root, user, askedAt, reference, used) -> {};
  final Run.Context context;
  private final Notebook notebook;
  private final Set<RunBatch> batches = ConcurrentHashMap.newKeySet();
  private final Map<String, IsolatedRun> isolatedByScope = new ConcurrentHashMap<>();

  /** Makes one step of checking that a note is not running and starting it. */
  private final Object startLock = new Object();

  public RunService(
      Dispatcher dispatcher,
      Database database,
      FullTextStore fullTexts,
      Tables tables,
      NoteLocator locator,
      CallHistory history)
      throws IOException {
    this.dispatcher = dispatcher;
    notebook = dispatcher.notebook();
    WorkerPool workers = dispatcher.workers();
    Definitions definitions =
        new Definitions(
            () -> workers.list().stream().map(worker -> Digests.of(worker.id())).collect(toSet()));
    context =
        new Run.Context(
            workers,
            new RunStore(database),
            fullTexts,
            tables,
            definitions,
            dispatcher.credentials());
    includes = new Includes(dispatcher, locator);
    calls = new CalledNotes(this, history);
  }

  /** Sets what is asked before an isolated run includes or calls another note. */
  public void guardSharedCode(SharedCodeGuard next) {
    guard = next;
  }

  /** The isolated run that the principal's code is part of, if there is one. */
  Optional<IsolatedRun> isolatedRunOf(RunPrincipal principal) {
    return Optional.ofNullable(isolatedByScope.get(principal.scope()));
  }

  /** It is called once the other note's text has been read, so that no edit escapes the guard. */
  void admitSharedCode(RunPrincipal principal, String path, NoteId used) {
    isolatedRunOf(principal)
        .map(IsolatedRun::root)
        .ifPresent(
            root ->
                guard.admit(
                    root.asked.id(),
                    principal.user(),
                    root.askedAt,
                    new Includes.Reference(principal.noteId(), path),
                    used));
  }

  /** Starts a run whose turn has come. */
  void start(Run run) {
    dispatcher.start(run, () -> includedBy(run));
  }

  private Optional<List<Includes.Part>> includedBy(Run run) {
    RunPrincipal principal = run.spec.principal();
    List<Include> written =
        includes.in(run.spec.text(), principal.noteId(), run.spec.interpreters());
    if (written.isEmpty()) {
      return Optional.empty();
    }
    List<Includes.Part> parts = includes.expand(principal.user(), run.owner.note(), written);
    for (Include include : written) {
      admitSharedCode(
          principal,
          include.path(),
          includes.find(principal.user(), principal.noteId(), include.path()));
    }
    return Optional.of(parts);
  }

  public CompletableFuture<RunResult> run(
      RunPrincipal principal, ParagraphId paragraphId, Params params) {
    return run(principal, notebook.owner(principal.noteId()).note(), paragraphId, params);
  }

  /** Runs the text that this value of the note has, whatever has been typed since. */
  public CompletableFuture<RunResult> run(
      RunPrincipal principal, Note note, ParagraphId paragraphId, Params params) {
    return run(principal, note, paragraphId, params, false);
  }

  private CompletableFuture<RunResult> run(
      RunPrincipal principal, Note note, ParagraphId paragraphId, Params params, boolean setsUp) {
    if (!note.paragraph(paragraphId).display().enabled()) {
      throw PARAGRAPH_DISABLED.because("This paragraph is disabled. Enable it to run it.");
    }
    RunBatch batch =
        enqueue(
            principal,
            false,
            List.of(specOf(principal, note, paragraphId, params, Manner.ALONE, false)));
    batch.runs.get(0).setsUp = setsUp;
    batch.start();
    return batch.runs.get(0).result;
  }

  /** Runs the paragraph after its interpreter has installed what its last failure offered. */
  public CompletableFuture<RunResult> setUpAndRun(
      RunPrincipal principal, ParagraphId paragraphId, Params params) {
    return run(principal, notebook.owner(principal.noteId()).note(), paragraphId, params, true);
  }

  /** Goes from top to bottom, and stops at the first paragraph that does not finish. */
  public CompletableFuture<Boolean> runAll(RunPrincipal principal, Params params) {
    return runAll(principal, notebook.owner(principal.noteId()).note(), id -> params);
  }

  /** The same for the paragraphs of this value, which may be only some of the note's. */
  public CompletableFuture<Boolean> runAll(
      RunPrincipal principal, Note note, Function<ParagraphId, Params> params) {
    return runWhole(principal, specsOf(principal, note, params)).finished;
  }

  private List<RunSpec> specsOf(
      RunPrincipal principal, Note note, Function<ParagraphId, Params> params) {
    return enabled(note.paragraphs().stream())
        .map(id -> specOf(principal, note, id, params.apply(id), Manner.IN_TURN, false))
        .toList();
  }

  /** As {@link #runAll}, for these paragraphs in this order. Any that have gone are left out. */
  public CompletableFuture<Boolean> runInOrder(
      RunPrincipal principal, List<ParagraphId> paragraphIds, Params params) {
    Note note = notebook.owner(principal.noteId()).note();
    List<Paragraph> wanted =
        paragraphIds.stream().distinct().filter(note::has).map(note::paragraph).toList();
    return runAll(principal, note.withParagraphs(wanted), id -> params);
  }

  /** Starts the runs as one run of their whole note. */
  RunBatch runWhole(RunPrincipal principal, List<RunSpec> runs) {
    RunBatch batch;
    synchronized (startLock) {
      // The note shows a run's end a moment before the batch knows of it.
      if (copyFor(principal).isEmpty()
          && notebook.owner(principal.noteId()).note().busy()
          && of(principal.noteId()).anyMatch(each -> each.spec.wholeNote() && each.busy())) {
        throw alreadyRunning();
      }
      batch = enqueue(principal, true, runs);
    }
    Threads.BACKGROUND.execute(batch::start);
    return batch;
  }

  static ApiException alreadyRunning() {
    return NOTE_ALREADY_RUNNING.because("The note is already running. Wait for it, or cancel it.");
  }

  /** As {@link #runAll}, in fresh workers that serve nobody else and are stopped at its end. */
  public IsolatedRun runIsolated(RunPrincipal principal, Params params) {
    return runIsolated(principal.user(), notebook.owner(principal.noteId()).note(), params);
  }

  /** The same for the text that this value of the note has. */
  public IsolatedRun runIsolated(String user, Note note, Params params) {
    return begin(new IsolatedRun(notebook.owner(note.id()), note, context, null), user, params);
  }

  IsolatedRun begin(IsolatedRun isolated, String user, Params params) {
    Note note = isolated.asked;
    isolatedByScope.put(isolated.scope, isolated);
    Object unused =
        isolated.ended.whenComplete((outcome, failure) -> isolatedByScope.remove(isolated.scope));
    try {
      isolated.finishAfter(
          runAll(new RunPrincipal(note.id(), user, isolated.scope), note, id -> params));
    } catch (RuntimeException refused) {
      isolated.stop();
      isolated.ended.completeExceptionally(refused);
      throw refused;
    }
    return isolated;
  }

  /** For code that runs paragraphs. They go in order, and only a cancel stops the rest. */
  void queue(RunPrincipal principal, List<ParagraphId> paragraphIds) {
    if (of(principal.noteId()).count() >= MAX_QUEUED_BY_CODE) {
      throw RUN_QUEUE_FULL.because(
          "That note has 1,000 runs waiting. Let them finish, or cancel them.");
    }
    // An isolated run is of one version of its note throughout.
    Note note =
        Optional.ofNullable(isolatedByScope.get(principal.scope()))
            .map(isolated -> isolated.asked)
            .filter(asked -> asked.id().equals(principal.noteId()))
            .orElseGet(notebook.owner(principal.noteId())::note);
    List<ParagraphId> wanted = enabled(paragraphIds.stream().map(note::paragraph)).toList();
    Manner manner = wanted.size() == 1 ? Manner.ALONE : Manner.IN_TURN;
    enqueue(
            principal,
            false,
            wanted.stream()
                .map(id -> specOf(principal, note, id, Params.NONE, manner, true))
                .toList())
        .start();
  }

  private static Stream<ParagraphId> enabled(Stream<Paragraph> paragraphs) {
    return paragraphs.filter(paragraph -> paragraph.display().enabled()).map(Paragraph::id);
  }

  RunSpec specOf(
      RunPrincipal principal,
      Note note,
      ParagraphId paragraphId,
      Params params,
      Manner manner,
      boolean calledByCode) {
    boolean byWriter =
        dispatcher.permissions().level(principal.user(), note.id()).includes(Level.WRITE);
    Answers answers = Answers.of(note, paragraphId, params, byWriter, manner != Manner.ALONE);
    String text = note.paragraph(paragraphId).text();
    return new RunSpec(
        RunId.random(),
        principal,
        paragraphId,
        text,
        note.interpreters(),
        answers,
        manner,
        calledByCode,
        params.attended());
  }

  /** A run that is no part of the note's. It shows as waiting, and the caller starts it. */
  Run newRun(RunSpec spec, NoteHolder holder) {
    RunBatch.Spec alone =
        new RunBatch.Spec("", spec.principal(), false, System.currentTimeMillis(), List.of(spec));
    Run run = new Run(spec, holder, context, new RunBatch(alone, context.store(), this::start));
    metrics.follow(run);
    return run;
  }

  private RunBatch enqueue(RunPrincipal principal, boolean wholeNote, List<RunSpec> runs) {
    RunBatch.Spec spec =
        new RunBatch.Spec(
            UUID.randomUUID().toString(), principal, wholeNote, System.currentTimeMillis(), runs);
    RunBatch batch = enqueue(spec, runs);
    // A single run that starts at once needs no more than its own record.
    if (wholeNote || runs.size() > 1) {
      batch.store();
    }
    return batch;
  }

  /** The call whose copy of the note takes the principal's results, if the note has been called. */
  private Optional<IsolatedRun> copyFor(RunPrincipal principal) {
    return isolatedRunOf(principal)
        .filter(run -> run.call != null && run.asked.id().equals(principal.noteId()));
  }

  /** Marks the paragraphs as waiting. The caller starts the batch. */
  private RunBatch enqueue(RunBatch.Spec spec, List<RunSpec> remaining) {
    RunBatch batch = new RunBatch(spec, context.store(), order::start);
    IsolatedRun called = copyFor(spec.principal()).orElse(null);
    if (called != null) {
      remaining.forEach(run -> batch.runs.add(new Run(run, called.owner, context, batch)));
      batch.runs.forEach(metrics::follow);
      called.add(batch);
      return batch;
    }
    NoteOwner owner = notebook.owner(spec.principal().noteId());
    owner.follow(batch, null);
    if (spec.wholeNote()) {
      owner.noteRunChanged(true);
    }
    batch.runs.addAll(remaining.stream().map(run -> new Run(run, owner, context, batch)).toList());
    batch.runs.forEach(metrics::follow);
    batches.add(batch);
    listeners.tell();
    Runnable disown =
        owner
            .presence()
            .attribute(
                new PresenceRegistry.Asked(
                    spec.principal().user(), remaining.stream().map(RunSpec::id).toList()));
    Optional.ofNullable(isolatedByScope.get(spec.principal().scope()))
        .ifPresent(isolated -> isolated.add(batch));
    Object unused =
        CompletableFuture.allOf(
                batch.runs.stream()
                    .map(run -> run.result.thenRun(listeners::tell))
                    .toArray(CompletableFuture[]::new))
            .thenRun(
                () -> {
                  batches.remove(batch);
                  owner.unfollow(batch);
                  if (spec.wholeNote()) {
                    owner.noteRunChanged(false);
                  }
                  disown.run();
                });
    return batch;
  }

  /**
   * Takes back the workers and the runs that an earlier server left, and goes on with its batches.
   */
  public void recover(NoteAccess notes) {
    context.workers().recover(notes, this::resume);
  }

  private void resume() {
    RunStore store = context.store();
    Map<RunId, RunStore.SentRun> sent =
        store.sentRuns().stream().collect(toMap(run -> run.spec().id(), run -> run));
    for (RunBatch.Spec batch : store.batches()) {
      List<RunSpec> remaining = store.remainingRuns(batch);
      resume(batch, remaining, sent.remove(remaining.get(0).id()));
    }
    for (RunStore.SentRun run : sent.values()) {
      List<RunSpec> one = List.of(run.spec());
      resume(
          new RunBatch.Spec("", run.spec().principal(), false, System.currentTimeMillis(), one),
          one,
          run);
    }
  }

  /**
   * A first run that has no record has not been permitted to start, so it is submitted now. One
   * whose worker is gone may have done part of its work, so it is not repeated, and its batch
   * stops.
   */
  private void resume(
      RunBatch.Spec spec, List<RunSpec> remaining, RunStore.@Nullable SentRun first) {
    try {
      Note note = notebook.owner(spec.principal().noteId()).note();
      note.paragraph(remaining.get(0).paragraphId());
      WorkerHandle holder = first == null ? null : context.workers().get(first.workerId());
      RunBatch batch =
          enqueue(spec, remaining.stream().takeWhile(run -> note.has(run.paragraphId())).toList());
      if (!spec.id().isEmpty()) {
        batch.store();
      }
      if (holder != null) {
        batch.runs.get(0).adopt(holder);
        dispatcher.describe(batch.runs.get(0));
      }
      batch.start();
    } catch (ApiException gone) {
      context.store().remove(spec);
      context.store().remove(remaining.get(0).id());
    }
  }

  public List<Pending> active() {
    return batches.stream()
        .flatMap(
            batch ->
                batch.runs.stream()
                    .filter(run -> !run.result.isDone())
                    .map(
                        run ->
                            new Pending(
                                run.spec.principal(),
                                run.updates,
                                batch.spec.askedAt(),
                                run.startedAt())))
        .toList();
  }

  private Stream<RunBatch> of(NoteId noteId) {
    return batches.stream().filter(batch -> batch.noteId().equals(noteId));
  }

  public void cancel(NoteId noteId, ParagraphId paragraphId) {
    of(noteId).forEach(batch -> batch.cancel(paragraphId::equals));
  }

  /** Gives a run the line of text that it is waiting for. */
  public void answerPrompt(RunPrincipal principal, String promptId, String text) {
    if (of(principal.noteId())
        .flatMap(batch -> batch.runs.stream())
        .noneMatch(run -> run.prompts.answer(promptId, principal.user(), text))) {
      throw CONFLICT.because("The paragraph is no longer waiting for this answer.");
    }
  }

  public void cancelAll(NoteId noteId) {
    of(noteId).forEach(RunBatch::cancelAll);
  }

  /**
   * This comes after the pool has shut down. If that has left its workers, open runs stay stored.
   */
  @Override
  public void close() {
    if (context.workers().isStopped()) {
      batches.forEach(RunBatch::cancelAll);
    }
    context.store().close();
  }
}
