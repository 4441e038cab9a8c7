package aloft.server.execution.run;

import aloft.server.execution.worker.RunPrincipal;
import aloft.server.notes.model.Change;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.Revision;
import aloft.server.notes.model.RunState.Status;
import aloft.server.notes.notebook.Viewer;
import aloft.server.platform.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Runs that were asked for together in one note, such as those of Run all. Each starts when the one
 * before it has ended. The batch follows its note, since a run whose paragraph is gone could be
 * neither seen nor stopped.
 */
final class RunBatch implements Viewer {
  /**
   * What a batch is. The server stores this, so that the next one can go on with it.
   *
   * @param wholeNote whether it is a Run all or the like, of which a note has one at a time. Such a
   *     batch stops at a run that fails; any other stops only at one that is cancelled. Both stop
   *     at a run whose code exits
   */
  record Spec(
      String id, RunPrincipal principal, boolean wholeNote, long askedAt, List<RunSpec> runs) {}

  final Spec spec;
  final List<Run> runs = new CopyOnWriteArrayList<>();

  /**
   * Completes when all of the runs have ended, with whether each of them finished. Those after an
   * exit do not count.
   */
  final CompletableFuture<Boolean> finished = new CompletableFuture<>();

  private final RunStore store;
  private final Consumer<Run> dispatcher;
  private boolean stored;

  RunBatch(Spec spec, RunStore store, Consumer<Run> dispatcher) {
    this.spec = spec;
    this.store = store;
    this.dispatcher = dispatcher;
  }

  /** Starts the first run on this thread, so that calls in a row reach a worker in their order. */
  void start() {
    startFrom(0);
  }

  private void startFrom(int index) {
    if (index == runs.size()) {
      finished.complete(
          runs.stream()
              .takeWhile(run -> !exits(run))
              .allMatch(run -> run.result.join().status() == Status.FINISHED));
      return;
    }
    Run run = runs.get(index);
    dispatcher.accept(run);
    Object unused =
        run.result.thenRunAsync(
            () -> {
              // The next run must not start while a restart could still repeat this one.
              storeProgress();
              if (stopsAt(run)) {
                runs.forEach(Run::drop);
              }
              startFrom(stopsAt(run) ? runs.size() : index + 1);
            },
            Threads.BACKGROUND);
  }

  private boolean stopsAt(Run run) {
    Status status = run.result.isDone() ? run.result.join().status() : Status.FINISHED;
    return status == Status.CANCELLED || (status == Status.FAILED && spec.wholeNote) || exits(run);
  }

  private static boolean exits(Run run) {
    return run.result.isDone() && run.result.join().exit().isPresent();
  }

  /** Whether code has ended the batch with success, so that its other runs are left out. */
  boolean hasExited() {
    return runs.stream().anyMatch(RunBatch::exits);
  }

  /** No private scope outlives the server, so its batches are not stored. */
  synchronized void store() {
    if (!stored && spec.principal().scope().isEmpty() && busy()) {
      stored = true;
      store.add(spec);
    }
  }

  synchronized void storeProgress() {
    if (!stored) {
      return;
    }
    int to = (int) runs.stream().takeWhile(run -> !stopsAt(run)).count();
    int from = 0;
    while (from < to && runs.get(from).result.isDone()) {
      from++;
    }
    if (from == to) {
      store.remove(spec);
    } else {
      // A batch that an earlier server began has only its remaining runs.
      int earlier = spec.runs().indexOf(runs.get(0).spec);
      store.setRemaining(spec, earlier + from, earlier + to);
    }
  }

  NoteId noteId() {
    return spec.principal.noteId();
  }

  boolean busy() {
    return runs.stream().anyMatch(run -> !run.result.isDone());
  }

  void cancel(Predicate<ParagraphId> which) {
    runs.stream().filter(run -> which.test(run.spec.paragraphId())).forEach(Run::cancel);
  }

  /** Only the run whose turn it is counts as cancelled. Those after it are dropped. */
  void cancelAll() {
    List<Run> open = runs.stream().filter(run -> !run.result.isDone()).toList();
    open.stream().skip(1).forEach(Run::drop);
    open.forEach(Run::cancel);
  }

  @Override
  public void changed(NoteId id, Update update) {
    for (Change change : update.changes()) {
      if (change instanceof Change.ParagraphRemoved removed) {
        Threads.BACKGROUND.execute(() -> cancel(removed.paragraphId()::equals));
      }
    }
  }

  @Override
  public void snapshot(Note note, Revision revision) {
    if (!runs.isEmpty()) {
      // The file was changed from outside, which is no reason to lose hours of work.
      Threads.BACKGROUND.execute(
          () -> {
            cancel(paragraphId -> !note.has(paragraphId));
            runs.forEach(Run::showAgain);
          });
    }
  }

  @Override
  public void gone(NoteId id) {
    Threads.BACKGROUND.execute(this::cancelAll);
  }
}
