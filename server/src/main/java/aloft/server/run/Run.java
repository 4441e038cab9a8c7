package aloft.server.run;

import aloft.api.RunFailure.Position;
import aloft.api.Table;
import aloft.server.common.Threads;
import aloft.server.note.Output;
import aloft.server.note.Progress;
import aloft.server.note.RunState.Status;
import aloft.server.notebook.NoteOwner;
import aloft.server.pool.RunListener;
import aloft.server.pool.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a paragraph. It has its own outputs, and mirrors them in the paragraph, so two
 * callers of one paragraph each get their own result.
 */
final class Run implements RunListener {
  /** Text that has been cut is sent to viewers whole, so it is sent seldom. */
  private static final Duration FLOOD_REFRESH = Duration.ofMillis(500);

  private enum Phase {
    WAITING,
    RUNNING,
    ENDED
  }

  final Progress progress;
  final CompletableFuture<RunResult> result = new CompletableFuture<>();

  private final NoteOwner owner;
  private final WholeTexts wholeTexts;
  private final List<Output> outputs = new ArrayList<>();
  private Phase phase = Phase.WAITING;
  private long startedAt;
  private @Nullable PrintedText openText;
  private boolean refreshDue;
  private @Nullable Worker worker;
  private Position codeStart = new Position(1, 1);

  Run(NoteOwner owner, Progress progress, WholeTexts wholeTexts) {
    this.owner = owner;
    this.progress = progress;
    this.wholeTexts = wholeTexts;
    owner.report(progress.queued());
  }

  /** Gives the run to a worker, unless it has been cancelled. */
  synchronized void handOver(Ticket ticket, Supplier<Worker> send) {
    if (phase == Phase.WAITING) {
      codeStart = ticket.codeStart();
      worker = send.get();
    }
  }

  @Override
  public synchronized void started(long millisAgo) {
    if (phase != Phase.ENDED) {
      closeText();
      outputs.clear();
      phase = Phase.RUNNING;
      startedAt = System.currentTimeMillis() - millisAgo;
      owner.report(progress.started(startedAt));
    }
  }

  @Override
  public synchronized void printed(String text) {
    if (phase == Phase.RUNNING) {
      PrintedText printed = openText();
      printed.append(text);
      if (printed.cut()) {
        refreshSoon();
      } else {
        owner.report(progress.appended(text));
      }
    }
  }

  @Override
  public synchronized void omitted(long lines, long characters) {
    if (phase == Phase.RUNNING) {
      openText().skip(lines, characters);
      refreshSoon();
    }
  }

  private PrintedText openText() {
    if (openText == null) {
      owner.report(progress.produced(outputs.size(), new Output.Text("")));
      openText = new PrintedText(() -> new WholeText(wholeTexts, owner.summary().id()));
    }
    return openText;
  }

  private void refreshSoon() {
    if (!refreshDue) {
      refreshDue = true;
      Threads.after(FLOOD_REFRESH, this::refresh);
    }
  }

  private synchronized void refresh() {
    if (refreshDue && openText != null) {
      owner.report(progress.produced(outputs.size(), openText.soFar()));
    }
    refreshDue = false;
  }

  private void closeText() {
    PrintedText closing = openText;
    if (closing != null) {
      closing.close();
      refresh();
      outputs.add(closing.soFar());
      openText = null;
    }
  }

  @Override
  public void showed(Table table) {
    add(new Output.Rows(table));
  }

  private synchronized void add(Output output) {
    if (phase == Phase.RUNNING) {
      closeText();
      owner.report(progress.produced(outputs.size(), output));
      outputs.add(output);
    }
  }

  @Override
  public synchronized void stepped(String step) {
    if (phase == Phase.RUNNING) {
      owner.report(progress.stepped(step));
    }
  }

  @Override
  public synchronized void ended(Ending ending) {
    if (phase == Phase.WAITING && ending.status() == Status.CANCELLED) {
      owner.report(progress.cancelledWhileWaiting());
    } else if (phase != Phase.ENDED) {
      if (phase == Phase.WAITING) {
        started(0);
      }
      ending.last().map(this::placedInText).ifPresent(this::add);
      closeText();
      long elapsed = ending.elapsedMillis().orElse(System.currentTimeMillis() - startedAt);
      owner.report(progress.ended(ending.status(), startedAt + elapsed, ending.names()));
    }
    finish(ending.status());
  }

  private Output placedInText(Output output) {
    if (output instanceof Output.Failure failure
        && failure.position() != null
        && failure.position().line() == codeStart.line()) {
      int column = failure.position().column() + codeStart.column() - 1;
      return new Output.Failure(
          failure.message(), failure.detail(), new Position(codeStart.line(), column));
    }
    return output;
  }

  /** Puts the run back into a paragraph that has been read from its file again. */
  synchronized void mirrorAgain() {
    if (phase == Phase.WAITING) {
      owner.report(progress.queued());
    } else if (phase == Phase.RUNNING) {
      owner.report(progress.started(startedAt));
      for (int index = 0; index < outputs.size(); index++) {
        owner.report(progress.produced(index, outputs.get(index)));
      }
      if (openText != null) {
        owner.report(progress.produced(outputs.size(), openText.soFar()));
      }
    }
  }

  /** A waiting run ends at once. A running one ends when its worker has seen to it. */
  synchronized void cancel() {
    stopWork();
    if (phase == Phase.WAITING) {
      ended(Ending.of(Status.CANCELLED));
    } else {
      stepped("Cancelling");
    }
  }

  /** Withdraws a run that has not started, and leaves its paragraph as it was. */
  synchronized void drop() {
    if (phase == Phase.WAITING) {
      stopWork();
      owner.report(progress.dropped());
      finish(Status.CANCELLED);
    }
  }

  private void stopWork() {
    if (worker != null && phase != Phase.ENDED) {
      worker.cancel(progress.runId().value());
    }
  }

  private void finish(Status status) {
    phase = Phase.ENDED;
    result.complete(new RunResult(status, List.copyOf(outputs)));
  }
}
