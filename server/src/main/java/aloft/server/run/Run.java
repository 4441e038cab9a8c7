package aloft.server.run;

import aloft.api.Names;
import aloft.api.RunFailure.Position;
import aloft.api.Table;
import aloft.server.common.Threads;
import aloft.server.launch.RunListener;
import aloft.server.note.Output;
import aloft.server.note.ParagraphId;
import aloft.server.note.Progress;
import aloft.server.note.RunId;
import aloft.server.note.RunState.Status;
import aloft.server.notebook.NoteOwner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a paragraph. It has its own text and outputs, and mirrors them in the paragraph,
 * so two callers of one paragraph each get their own result.
 */
final class Run implements RunListener {
  /** Text that has been cut is sent to viewers whole, so it is sent seldom. */
  private static final Duration FLOOD_REFRESH = Duration.ofMillis(500);

  private static final Duration STOP_PATIENCE = Duration.ofSeconds(3);

  record Source(ParagraphId paragraphId, String text, String defaultGroup, String user) {}

  private enum Phase {
    WAITING,
    RUNNING,
    ENDED
  }

  final RunId id = RunId.random();
  final Source source;
  final CompletableFuture<RunResult> result = new CompletableFuture<>();

  private final NoteOwner owner;
  private final Progress progress;
  private final List<Output> outputs = new ArrayList<>();
  private Phase phase = Phase.WAITING;
  private @Nullable PrintedText openText;
  private boolean refreshDue;
  private Runnable stopWork = () -> {};
  private UnaryOperator<Position> positionInText = UnaryOperator.identity();

  Run(NoteOwner owner, Source source) {
    this.owner = owner;
    this.source = source;
    progress = new Progress(source.paragraphId(), id);
    owner.report(progress.queued());
  }

  /** Does nothing if the run has been cancelled. */
  synchronized void handOver(Runnable start, Runnable stop, UnaryOperator<Position> positions) {
    if (phase == Phase.WAITING) {
      stopWork = stop;
      positionInText = positions;
      start.run();
    }
  }

  @Override
  public synchronized void started() {
    if (phase == Phase.WAITING) {
      phase = Phase.RUNNING;
      owner.report(progress.started(System.currentTimeMillis()));
    }
  }

  @Override
  public synchronized void printed(String text) {
    if (phase != Phase.RUNNING) {
      return;
    }
    if (openText == null) {
      openText = new PrintedText();
      owner.report(progress.produced(outputs.size(), new Output.Text("")));
    }
    openText.append(text);
    if (!openText.cut()) {
      owner.report(progress.appended(text));
    } else if (!refreshDue) {
      refreshDue = true;
      Threads.after(FLOOD_REFRESH, this::refreshFlood);
    }
  }

  private synchronized void refreshFlood() {
    if (refreshDue && openText != null) {
      owner.report(progress.produced(outputs.size(), new Output.Text(openText.text())));
    }
    refreshDue = false;
  }

  private void closeText() {
    refreshFlood();
    if (openText != null) {
      outputs.add(new Output.Text(openText.text()));
      openText = null;
    }
  }

  @Override
  public void showed(Table table) {
    add(new Output.Rows(table));
  }

  synchronized void add(Output output) {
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
  public synchronized void ended(Status status, Output.@Nullable Failure failure, Names names) {
    if (phase == Phase.WAITING && status == Status.CANCELLED) {
      owner.report(progress.cancelledWhileWaiting());
    } else if (phase != Phase.ENDED) {
      started();
      if (failure != null) {
        Position at = failure.position();
        add(
            new Output.Failure(
                failure.message(), failure.detail(), at == null ? null : positionInText.apply(at)));
      }
      closeText();
      owner.report(progress.ended(status, System.currentTimeMillis(), names));
    }
    finish(status);
  }

  /** A waiting run ends at once. A running one ends when its worker says that it has stopped. */
  synchronized void cancel() {
    stopWork.run();
    if (phase == Phase.WAITING) {
      ended(Status.CANCELLED, null, Names.NONE);
    } else if (phase == Phase.RUNNING) {
      stepped("Cancelling");
      Threads.after(
          STOP_PATIENCE,
          () -> stepped("The code ignores the cancel; restart the interpreter to end it"));
    }
  }

  /** Withdraws a run that has not started, and leaves its paragraph as it was. */
  synchronized void drop() {
    if (phase == Phase.WAITING) {
      stopWork.run();
      owner.report(progress.dropped());
      finish(Status.CANCELLED);
    }
  }

  private void finish(Status status) {
    phase = Phase.ENDED;
    result.complete(new RunResult(status, List.copyOf(outputs)));
  }
}
