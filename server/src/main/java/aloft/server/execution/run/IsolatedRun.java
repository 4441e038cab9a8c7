package aloft.server.execution.run;

import aloft.server.execution.worker.RunListener;
import aloft.server.notes.model.FullResultState;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.RunState.Status;
import aloft.server.notes.model.RunUpdates;
import aloft.server.notes.notebook.NoteHolder;
import aloft.server.platform.ApiException;
import aloft.server.platform.Threads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * One run of a whole note in a private scope of workers. It is over once whatever its code has
 * queued is over too, in any note.
 */
public final class IsolatedRun {
  /**
   * What the run came to.
   *
   * @param note as it was when the run began, with this run's outputs and no others
   * @param fault the first of its runs that did not finish
   * @param exit what the note's code has exited with, if it has
   */
  public record IsolatedResult(Note note, Optional<Fault> fault, Optional<RunListener.Exit> exit) {
    public Status status() {
      return fault.map(each -> each.result.status()).orElse(Status.FINISHED);
    }
  }

  /** The paragraph may be another note's. */
  public record Fault(NoteId noteId, ParagraphId paragraphId, RunResult result) {
    /** Says which paragraph it was, to someone who asked for a run of that note, and its error. */
    public String describe(Note asked) {
      boolean own = noteId.equals(asked.id()) && asked.has(paragraphId);
      String which =
          own ? asked.label(paragraphId) : "Paragraph %s of note %s".formatted(paragraphId, noteId);
      String what = result.status() == Status.CANCELLED ? " was cancelled" : " failed";
      List<Output> outputs = result.outputs();
      // The other note may have other readers.
      Output last = own && !outputs.isEmpty() ? outputs.get(outputs.size() - 1) : null;
      if (last instanceof Output.Failure failure) {
        return which + what + ": " + failure.message();
      }
      return which + what + (last instanceof Output.Offer offer ? ": " + offer.message() : ".");
    }
  }

  /**
   * Where a run comes from that another note has called.
   *
   * @param root the run that has made the first of the calls, or null if that is no isolated run
   * @param depth how many calls lead to the run, counting its own
   * @param secrets those among its parameters
   */
  record CallOrigin(
      String callersScope, @Nullable IsolatedRun root, int depth, List<String> secrets) {}

  private record Ran(RunUpdates updates, RunResult result, long startedAt, long endedAt) {}

  /** Completes when the workers are gone. */
  public final CompletableFuture<IsolatedResult> ended = new CompletableFuture<>();

  final String scope = UUID.randomUUID().toString();
  final Note asked;
  final long askedAt = System.currentTimeMillis();
  final NoteHolder owner;

  /** Null unless another note has called this run. */
  final @Nullable CallOrigin call;

  private volatile Optional<RunListener.Exit> exit = Optional.empty();
  private final Run.Context context;
  private final Set<RunBatch> batches = ConcurrentHashMap.newKeySet();
  private final Queue<CompletableFuture<?>> open = new ConcurrentLinkedQueue<>();
  private final Map<ParagraphId, Ran> latest = new ConcurrentHashMap<>();
  private volatile Optional<Fault> fault = Optional.empty();
  private volatile boolean cancelled;

  IsolatedRun(NoteHolder owner, Note asked, Run.Context context, @Nullable CallOrigin call) {
    this.call = call;
    this.owner = owner;
    this.asked = asked;
    this.context = context;
    if (call == null) {
      context.workers().openScope(scope, true);
    } else {
      context.workers().openCalledScope(scope, call.callersScope);
    }
  }

  /** The run that this one is part of. It is null for a call from the shared workers. */
  @Nullable IsolatedRun root() {
    return call == null ? this : call.root;
  }

  void add(RunBatch batch) {
    batches.removeIf(each -> !each.busy());
    batches.add(batch);
    for (Run run : batch.runs) {
      run.secrets = call == null ? List.of() : call.secrets;
      open.add(
          run.result.thenAccept(
              result -> {
                if (run.startedAt() > 0 || !batch.hasExited()) {
                  record(batch.noteId(), run.updates, run.startedAt(), result);
                }
              }));
    }
    if (cancelled) {
      batch.cancelAll();
    }
  }

  private synchronized void record(
      NoteId noteId, RunUpdates updates, long startedAt, RunResult result) {
    // The runs after one that fails are dropped, and may be heard of first.
    boolean telling = fault.isEmpty() || (fault.get().result.outputs().isEmpty() && startedAt > 0);
    if (result.status() != Status.FINISHED && telling) {
      fault = Optional.of(new Fault(noteId, updates.paragraphId(), result));
    }
    if (noteId.equals(asked.id()) && startedAt > 0) {
      exit = exit.or(result::exit);
      latest.put(
          updates.paragraphId(), new Ran(updates, result, startedAt, System.currentTimeMillis()));
    }
  }

  void finishAfter(CompletableFuture<?> inOrder) {
    Object unused = inOrder.whenCompleteAsync((nothing, failure) -> finish(), Threads.BACKGROUND);
  }

  private void finish() {
    try {
      for (CompletableFuture<?> next = open.poll(); next != null; next = open.poll()) {
        next.join();
      }
      context.workers().closeScope(scope).join();
      ended.complete(new IsolatedResult(executed(), fault, exit));
    } catch (RuntimeException failure) {
      ended.completeExceptionally(failure);
    }
  }

  /** Leaves alone what others have started in the same notes. */
  public void cancel() {
    cancelled = true;
    batches.forEach(RunBatch::cancelAll);
  }

  /** Does not wait for its code to give way. */
  public void stop() {
    cancel();
    Object unused = context.workers().closeScope(scope);
  }

  private Note executed() {
    Note note = asked.withParagraphs(asked.paragraphs().stream().map(Paragraph::unrun).toList());
    for (Ran ran : latest.values()) {
      List<Output> outputs = finalOutputs(ran);
      note = ran.updates.started(ran.startedAt).applyTo(note).next();
      note = ran.updates.produced(0, outputs).applyTo(note).next();
      note = ran.updates.ended(ran.result.status(), ran.endedAt).applyTo(note).next();
    }
    return note;
  }

  /**
   * A truncated table gets its count and its chart after its run's end, and late output may follow.
   */
  private List<Output> finalOutputs(Ran ran) {
    List<Output> own = ran.result.outputs();
    for (Output output : own) {
      if (output.rest() != null) {
        context.tables().awaitStored(output.resultId());
      }
    }
    try {
      Paragraph shown = owner.note().paragraph(ran.updates.paragraphId());
      if (shown.run() != null && ran.updates.runId().equals(shown.run().id())) {
        return shown.outputs();
      }
    } catch (ApiException deleted) {
      // The run's own outputs are all that there is.
    }
    return own.stream().map(IsolatedRun::withoutWorker).toList();
  }

  private static Output withoutWorker(Output output) {
    FullResultState rest = output.rest();
    return rest == null ? output : output.withRest(rest.withoutWorker());
  }
}
