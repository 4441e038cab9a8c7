package aloft.server.execution.run;

import static java.util.Objects.requireNonNull;

import aloft.api.Bundle;
import aloft.api.Form;
import aloft.api.Job;
import aloft.api.Markup;
import aloft.api.Names;
import aloft.api.NamesBuilder;
import aloft.api.Notebook.Credential;
import aloft.api.RunFailure.Position;
import aloft.api.Table;
import aloft.protocol.RowBatch;
import aloft.server.access.auth.Credentials;
import aloft.server.execution.paragraph.Include;
import aloft.server.execution.paragraph.Prefix;
import aloft.server.execution.paragraph.Target;
import aloft.server.execution.run.RunLifecycle.Effect;
import aloft.server.execution.run.RunLifecycle.Event;
import aloft.server.execution.stale.Definitions;
import aloft.server.execution.stale.Digests;
import aloft.server.execution.stale.RunReport;
import aloft.server.execution.worker.RunListener.Ending;
import aloft.server.execution.worker.RunRequest;
import aloft.server.execution.worker.Transition;
import aloft.server.execution.worker.WorkerHandle;
import aloft.server.execution.worker.WorkerPool;
import aloft.server.notes.format.Bundles;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.FullResultState;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Operation;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.RunId;
import aloft.server.notes.model.RunState.Status;
import aloft.server.notes.model.RunUpdates;
import aloft.server.notes.model.Trace;
import aloft.server.notes.model.UpdateDisplay;
import aloft.server.notes.notebook.NoteHolder;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.platform.ApiException;
import aloft.server.platform.HeapGuard;
import aloft.server.platform.Threads;
import aloft.server.results.output.FullTextStore;
import aloft.server.results.output.FullTextWriter;
import aloft.server.results.output.PrintedTable;
import aloft.server.results.output.ResultOptions;
import aloft.server.results.output.RunOutputs;
import aloft.server.results.table.ResultWriter;
import aloft.server.results.table.Tables;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a paragraph, which follows the {@link RunLifecycle}. It has its own outputs and
 * mirrors them in the paragraph, so two callers of one paragraph each get their own result.
 *
 * <p>Under its lock it writes to the note and the database. It calls the pool, and completes its
 * result, only after releasing the lock.
 */
final class Run implements Dispatched {
  private static final int MAX_FORMS = 1000;
  private static final Output INTERRUPTED_INCLUDE =
      Output.Failure.of(
          "The server was restarted before all of the included code had run. Run the paragraph again.");

  /** What all runs work with. */
  record Context(
      WorkerPool workers,
      RunStore store,
      FullTextStore fullTexts,
      Tables tables,
      Definitions definitions,
      Credentials credentials) {}

  /** How one included paragraph has ended, and where it ran. */
  record StepEnd(Status status, Optional<Output> last, Names names, Trace.Place place) {}

  /**
   * What has been made of the paragraph's text.
   *
   * @param target null if there is no code for an interpreter to run
   * @param forms those that are written in the code
   * @param queries the pool names of the queries that give those their options
   */
  record Parsed(Prefix prefix, @Nullable Target target, List<Form> forms, List<String> queries) {
    static final Parsed NOTHING = new Parsed(Prefix.parse(""), null, List.of(), List.of());
  }

  final RunSpec spec;
  final RunUpdates updates;
  final NoteHolder owner;
  final Prompts prompts;
  final CompletableFuture<RunResult> result = new CompletableFuture<>();

  /** Whether someone has accepted a failure's offer. A later server runs the paragraph without. */
  volatile boolean setsUp;

  /** Those among the parameters that a calling note has given. */
  volatile List<String> secrets = List.of();

  private final Context context;

  private final RunBatch batch;
  private final Map<String, List<Table.Column>> truncatedTables = new HashMap<>();
  private final Map<String, ResultWriter> resultWriters = new HashMap<>();
  private final Map<List<Object>, Form> forms = new LinkedHashMap<>();
  private RunLifecycle state = RunLifecycle.QUEUED;
  private volatile Parsed parsed = Parsed.NOTHING;
  private volatile long startedAt;
  private volatile boolean adopted;
  private volatile Names names = Names.NONE;
  private RunOutputs outputs;
  private RunResult outcome = new RunResult(Status.CANCELLED, List.of());
  private @Nullable WorkerHandle worker;
  private Trace.@Nullable Place place;
  private long beganAt;
  private boolean refreshScheduled;

  /** The id under which the pool knows the code. Each included paragraph has one of its own. */
  private volatile RunId inPool;

  /** The index of the first output of the included paragraph that is running. */
  private int stepStart;

  private Trace.Included included = Trace.Included.NONE;

  Run(RunSpec spec, NoteHolder owner, Context context, RunBatch batch) {
    this.batch = batch;
    this.spec = spec;
    this.owner = owner;
    this.context = context;
    inPool = spec.id();
    updates = new RunUpdates(spec.paragraphId(), spec.id());
    prompts = new Prompts(spec, prompt -> owner.report(updates.prompted(prompt)));
    outputs = newOutputs();
    owner.report(updates.queued(""));
  }

  private RunOutputs newOutputs() {
    return new RunOutputs(
        updates,
        owner::report,
        output -> owner.store(output, result),
        () -> new FullTextWriter(context.fullTexts, spec.principal().noteId()),
        () -> new PrintedTable(this::resultWriter, options().limit()),
        this::refreshSoon);
  }

  private ResultOptions options() {
    return new ResultOptions(parsed.prefix.properties());
  }

  private void apply(Event event) {
    apply(event, () -> {});
  }

  /** The payload is what the event carries, for the effects that show it or hand it over. */
  private void apply(Event event, Runnable payload) {
    List<Effect> effects = List.of();
    try {
      synchronized (this) {
        Transition<RunLifecycle, Effect> transition = state.on(event);
        state = transition.next();
        effects = transition.effects();
        effects.forEach(effect -> show(effect, payload));
      }
    } finally {
      effects.forEach(effect -> passOn(effect, payload));
    }
  }

  private void show(Effect effect, Runnable payload) {
    switch (effect) {
      case BEGIN -> begin(0);
      case SHOW -> payload.run();
      case SHOW_CANCELLING -> owner.report(updates.stepped("Cancelling"));
      case SHOW_WITHDRAWN -> owner.report(updates.cancelledWhileWaiting());
      case SHOW_DROPPED -> owner.report(updates.dropped());
      default -> {}
    }
  }

  private void passOn(Effect effect, Runnable payload) {
    switch (effect) {
      case HAND_OVER -> {
        payload.run();
        apply(Event.ACCEPTED);
      }
      case CANCEL_IN_POOL -> context.workers.cancel(inPool);
      case COMPLETE -> {
        result.complete(outcome);
        // The batch stores its progress first, or a restart would take this run for one never sent.
        batch.storeProgress();
        context.store.remove(spec.id());
      }
      default -> {}
    }
  }

  synchronized boolean isQueued() {
    return state == RunLifecycle.QUEUED;
  }

  /** It has started, and nobody has cancelled it. */
  synchronized boolean isRunning() {
    return state == RunLifecycle.RUNNING;
  }

  @Override
  public RunSpec spec() {
    return spec;
  }

  @Override
  public Paragraph paragraph(Note note) {
    return note.paragraph(spec.paragraphId());
  }

  @Override
  public List<String> secrets() {
    return secrets;
  }

  @Override
  public Map<String, Credential> credentials() {
    return context.credentials.of(spec.principal().user());
  }

  @Override
  public void describe(Parsed text) {
    parsed = text;
  }

  @Override
  public void submit(RunRequest request) {
    apply(Event.SUBMIT, () -> context.workers.submit(context.workers.files.begin(request), this));
  }

  /** Takes over a run that an earlier server sent to this worker. */
  void adopt(WorkerHandle holder) {
    synchronized (this) {
      worker = holder;
    }
    adopted = true;
    apply(Event.SUBMIT, () -> holder.adopt(spec.id(), spec.principal(), this));
  }

  void cancel() {
    apply(Event.CANCEL);
  }

  /** Withdraws a run whose turn has not come, and leaves its paragraph as it was. */
  void drop() {
    apply(Event.DROP);
  }

  @Override
  public void queued(String reason) {
    apply(Event.WAIT, () -> owner.report(updates.queued(reason)));
  }

  @Override
  public void preparing(String step) {
    apply(Event.PREPARE, () -> owner.report(updates.stepped(step)));
  }

  @Override
  public void delayed() {
    batch.store();
  }

  @Override
  public synchronized void starting(WorkerHandle to) {
    if (!to.equals(worker) && state != RunLifecycle.ENDED) {
      worker = to;
      if (spec.principal().scope().isEmpty()) {
        context.store.add(new RunStore.SentRun(spec, to.id()));
      }
    }
  }

  @Override
  public void started(long millisAgo) {
    apply(Event.START, () -> begin(millisAgo));
  }

  private void begin(long millisAgo) {
    outputs.close();
    abandonResultWriters();
    outputs = newOutputs();
    startedAt = System.currentTimeMillis() - millisAgo;
    place = presentPlace();
    beganAt = context.definitions.nextMoment();
    owner.report(updates.started(startedAt));
    parsed.forms.forEach(this::showForm);
  }

  /** The place is taken at the start, since a restart may replace the session before the end. */
  private Trace.Place presentPlace() {
    Target target = parsed.target;
    return StaleRuns.place(
        target == null ? "" : target.setting(),
        target == null ? "" : target.interpreter(),
        worker,
        spec.principal());
  }

  /** The events that follow are those of the included paragraph with this id. */
  synchronized void beginStep(RunId stepId) {
    inPool = stepId;
    parsed = Parsed.NOTHING;
    stepStart = outputs.close().size();
  }

  /** After a lost connection this comes again, and so do the step's outputs. */
  void stepStarted() {
    apply(
        Event.OUTPUT,
        () -> {
          outputs.dropFrom(stepStart);
          if (parsed.target != null && parsed.target.needsWorker()) {
            place = presentPlace();
          }
          if (state == RunLifecycle.RUNNING) {
            owner.report(updates.stepped(""));
          }
        });
  }

  synchronized StepEnd endStep(Ending ending) {
    Status status = ending.status();
    Optional<Output> last = ending.last();
    if (status == Status.FINISHED) {
      last.ifPresent(outputs::add);
      last = Optional.empty();
      status = saveInPool(outputs.close().stream().skip(stepStart).toList());
    }
    Names all = withServersNames(ending.names(), status == Status.FINISHED);
    return new StepEnd(status, last, all, requireNonNull(place));
  }

  /** Records what has been included: a digest of its code, and the place of each of its names. */
  synchronized void endSteps(String digest, Map<String, Trace.Place> places) {
    parsed = Parsed.NOTHING;
    Map<String, Trace.Place> elsewhere = new LinkedHashMap<>(places);
    elsewhere.values().removeIf(each -> each.equals(place));
    included = new Trace.Included(digest, elsewhere);
  }

  @Override
  public long startedAt() {
    return startedAt;
  }

  @Override
  public void printed(String text) {
    apply(Event.OUTPUT, () -> outputs.print(text));
  }

  @Override
  public void omitted(long lines, long characters) {
    apply(Event.OUTPUT, () -> outputs.skip(lines, characters));
  }

  @Override
  public void drew(Markup markup) {
    apply(Event.OUTPUT, () -> outputs.add(markup));
  }

  @Override
  public void drew(Bundle bundle) {
    Output output = Bundles.toOutput(bundle);
    apply(Event.OUTPUT, () -> outputs.add(output));
  }

  @Override
  public void updated(Bundle bundle) {
    Output output = Bundles.toOutput(bundle);
    apply(
        Event.OUTPUT,
        () ->
            owner.report(
                new UpdateDisplay(requireNonNull(place).worker(), outputs.update(output))));
  }

  @Override
  public void cleared() {
    apply(
        Event.OUTPUT,
        () -> {
          if (stepStart == 0) {
            outputs.clear();
          } else {
            outputs.dropFrom(stepStart);
          }
        });
  }

  @Override
  public CompletableFuture<String> readLine(long callId, String prompt, boolean secret) {
    return prompts.ask(callId, prompt, secret);
  }

  @Override
  public void showed(Table table, @Nullable FullResultState fullResult) {
    apply(
        Event.OUTPUT,
        () -> {
          outputs.add(options().show(table, fullResult));
          if (fullResult != null && options().keepsTables()) {
            truncatedTables.put(fullResult.resultId(), table.columns());
          }
        });
  }

  @Override
  public void fetched(RowBatch batch) {
    apply(
        Event.OUTPUT,
        () -> {
          List<Table.Column> columns = truncatedTables.get(batch.resultId());
          if (columns != null) {
            resultWriter(batch.resultId()).add(batch, columns, false);
          }
        });
  }

  private ResultWriter resultWriter(String resultId) {
    return resultWriters.computeIfAbsent(
        resultId, id -> context.tables.receive(owner, spec.paragraphId(), id, this::cancel));
  }

  private void abandonResultWriters() {
    resultWriters.values().forEach(writer -> writer.abandon(""));
    resultWriters.clear();
  }

  @Override
  public void stepped(String step) {
    apply(Event.OUTPUT, () -> owner.report(updates.stepped(step)));
  }

  @Override
  public void progressed(List<Job> jobs) {
    apply(Event.OUTPUT, () -> owner.report(updates.progressed(jobs)));
  }

  @Override
  public void asked(Form form) {
    apply(Event.OUTPUT, () -> showForm(form));
  }

  private void showForm(Form form) {
    if (forms.size() < MAX_FORMS) {
      forms.put(List.of(form.name(), form.noteWide()), form);
      owner.report(updates.asked(form));
      if (spec.answers().kept() && !form.noteWide()) {
        owner.report(updates.answered(form.name(), spec.answers().to(form).orElse(null)));
      }
    }
  }

  private void refreshSoon(Duration delay) {
    if (!refreshScheduled) {
      refreshScheduled = true;
      Threads.after(delay, this::refresh);
    }
  }

  private synchronized void refresh() {
    refreshScheduled = false;
    outputs.refresh();
  }

  @Override
  public void outOfMemory() {
    apply(Event.OUTPUT, () -> outputs.dropLarge());
  }

  @Override
  public void ended(Ending reported) {
    Ending ending = context.workers.files.end(spec.id(), reported);
    if (adopted && ending.status() == Status.FAILED && ending.elapsedMillis().isEmpty()) {
      // The worker was lost while the server was away. What the run had shown is all there will be.
      ending
          .last()
          .map(reason -> Include.starts(spec.text()) ? INTERRUPTED_INCLUDE : reason)
          .ifPresent(reason -> refuse(any -> true, reason));
    }
    apply(
        ending.status() == Status.CANCELLED ? Event.END_CANCELLED : Event.END,
        () -> showEnd(ending));
  }

  private void showEnd(Ending ending) {
    Status status = Status.FAILED;
    try {
      ending.last().map(this::placedInText).map(this::checkForms).ifPresent(outputs::addLast);
      List<Output> all = outputs.close();
      if (ending.status() == Status.FINISHED) {
        owner.report(updates.askedOnly(List.copyOf(forms.values())));
      }
      status = ending.status() == Status.FINISHED ? saveInPool(all) : ending.status();
    } catch (OutOfMemoryError exhausted) {
      outputs.dropLarge();
      outputs.addLast(Output.Failure.of(WorkerHandle.OUT_OF_MEMORY));
    }
    outputs.refresh();
    prompts.close();
    status = keepOutputs() ? status : Status.FAILED;
    outcome =
        new RunResult(
            status, outputs.close(), status == Status.FINISHED ? ending.exit() : Optional.empty());
    long elapsed = ending.elapsedMillis().orElse(System.currentTimeMillis() - startedAt);
    names = withServersNames(ending.names(), status == Status.FINISHED);
    // A report's or a call's run is no part of the note's own history.
    if (owner instanceof NoteOwner) {
      owner.report(traced(status == Status.FINISHED));
    }
    owner.report(updates.ended(status, startedAt + elapsed));
    abandonResultWriters();
  }

  /** Takes back the answers that the run has refused, and returns the failure to show. */
  private Output checkForms(Output last) {
    if (!(last instanceof Output.Failure failure)) {
      return last;
    }
    FormFailures failures = new FormFailures(spec.answers(), failure);
    List<Form> rejected = forms.values().stream().filter(failures::rejects).toList();
    for (Form form : rejected) {
      spec.answers().to(form).ifPresent(answer -> owner.report(updates.rejected(form, answer)));
    }
    return rejected.isEmpty()
        ? failures.explained(parsed.forms, spec.principal().inReport())
        : failure;
  }

  /** Returns false if the note has no room for the outputs, which then give way to the reason. */
  private boolean keepOutputs() {
    try {
      owner.size().checkAfterRuns();
      return true;
    } catch (ApiException full) {
      if (!HeapGuard.isShortage(full)) {
        // The note has been deleted.
        return true;
      }
      outputs.dropAll();
      outputs.addLast(
          Output.Failure.of(
              "The paragraph ran, but its outputs were not kept. " + full.getMessage()));
      return false;
    }
  }

  /**
   * Fails a run that cannot start. Outputs that could not be made again stay, before the reason.
   */
  void refuse(Predicate<Output> kept, Output reason) {
    apply(
        Event.REFUSE,
        () -> {
          outcome = new RunResult(Status.FAILED, List.of(reason));
          Stream<Output> before =
              owner.note().find(spec.paragraphId()).stream()
                  .flatMap(each -> each.outputs().stream());
          long now = System.currentTimeMillis();
          owner.report(updates.started(now));
          owner.report(
              updates.produced(0, Stream.concat(before.filter(kept), Stream.of(reason)).toList()));
          owner.report(updates.ended(Status.FAILED, now));
        });
  }

  private Status saveInPool(List<Output> all) {
    String name = options().poolName().orElse(null);
    try {
      if (name != null && worker != null) {
        boolean trusted =
            forms.values().stream()
                .flatMap(form -> spec.answers().to(form).stream())
                .allMatch(Answer::trusted);
        worker.client.keep(name, spec.principal(), trusted, ResultOptions.poolValue(all));
      }
      return Status.FINISHED;
    } catch (ApiException | IllegalStateException refused) {
      outputs.addLast(Output.Failure.of(String.valueOf(refused.getMessage())));
      return Status.FAILED;
    }
  }

  /**
   * A failure's position counts from the start of the code, which may follow the prefix on a line.
   */
  private Output placedInText(Output output) {
    Position codeStart = parsed.prefix.codeStart();
    if (output instanceof Output.Failure failure
        && failure.position() != null
        && failure.position().line() == codeStart.line()) {
      int column = failure.position().column() + codeStart.column() - 1;
      return new Output.Failure(
          failure.message(),
          failure.detail(),
          new Position(codeStart.line(), column),
          failure.setUp());
    }
    return output;
  }

  private Names withServersNames(Names reported, boolean succeeded) {
    NamesBuilder all = new NamesBuilder();
    all.add(reported);
    parsed.queries.forEach(name -> all.add(Names.using("pool:" + name)));
    options()
        .poolName()
        .filter(name -> succeeded)
        .ifPresent(name -> all.add(Names.defining("pool:" + name)));
    return all.build();
  }

  /** What the run has defined and used, once it has ended. */
  Names names() {
    return names;
  }

  /** Names the session that the run has defined the name in. It is empty if there is none. */
  synchronized String sessionOf(String name) {
    return place == null ? "" : included.places().getOrDefault(name, place).session();
  }

  /** The trace is worked out under the note's lock, so that runs which end together take turns. */
  private Operation traced(boolean succeeded) {
    RunReport report =
        new RunReport(
            spec.paragraphId(),
            Digests.ofCode(spec.text()),
            spec.manner(),
            requireNonNull(place),
            beganAt,
            succeeded,
            names,
            Digests.ofForms(List.copyOf(forms.values()), spec.answers()::to),
            included);
    return note -> updates.traced(report.enter(note, context.definitions)).applyTo(note);
  }

  /** Puts the run back into a paragraph that has been read from its file again. */
  synchronized void showAgain() {
    if (state != RunLifecycle.ENDED && startedAt == 0) {
      owner.report(updates.queued(""));
    } else if (state != RunLifecycle.ENDED) {
      owner.report(updates.started(startedAt));
      outputs.mirrorAll();
      prompts.show();
    }
  }
}
