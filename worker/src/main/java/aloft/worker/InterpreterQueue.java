package aloft.worker;

import static java.util.concurrent.TimeUnit.DAYS;

import aloft.api.Interpreter;
import aloft.api.RunFailure;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One interpreter of one session, and the runs that wait for it. */
final class InterpreterQueue {
  private static final int MAX_CONCURRENT_RUNS = 10;

  /** Compilers and query planners recurse deeply on long expressions. */
  private static final long STACK_BYTES = 16L << 20;

  private final Callable<Interpreter> opener;
  private final String precode;
  private final OutputCapture capture;
  private final Set<ActiveRun> runs = ConcurrentHashMap.newKeySet();
  private final ExecutorService inOrder =
      Executors.newSingleThreadExecutor(InterpreterQueue::newThread);
  private final ExecutorService sideBySide =
      Executors.newFixedThreadPool(MAX_CONCURRENT_RUNS, InterpreterQueue::newThread);

  /** Has an entry for each of the interpreter's queues that has a run under way. */
  private final Map<String, Queue<Runnable>> waiting = new HashMap<>();

  private @Nullable Interpreter interpreter;
  private boolean closed;
  private volatile String dueFirst;

  InterpreterQueue(Callable<Interpreter> opener, String precode, OutputCapture capture) {
    this.opener = opener;
    this.capture = capture;
    this.precode = precode;
    dueFirst = precode;
  }

  static Thread newThread(Runnable work) {
    return new Thread(null, work, "run", STACK_BYTES);
  }

  synchronized Interpreter interpreter() throws Exception {
    if (closed) {
      throw new RunFailure("The session has been closed.");
    }
    if (interpreter == null) {
      interpreter = opener.call();
    }
    return interpreter;
  }

  /** Opens none. */
  synchronized Optional<Interpreter> opened() {
    return Optional.ofNullable(interpreter);
  }

  boolean hasRuns() {
    return !runs.isEmpty();
  }

  /** The paragraphs, after any precode that has yet to run. */
  List<String> afterPrecode(List<String> paragraphs) {
    return Stream.concat(Stream.of(dueFirst), paragraphs.stream())
        .filter(code -> !code.isBlank())
        .toList();
  }

  void add(ActiveRun run) {
    runs.add(run);
    inOrder.execute(() -> dispatch(run));
  }

  /** For work that waits for no run, and needs no interpreter opened. */
  void addBeside(ActiveRun run, Lifetime.Work work) {
    runs.add(run);
    sideBySide.execute(() -> execute(run, false, work));
  }

  private void dispatch(ActiveRun run) {
    Interpreter opened;
    try {
      opened = interpreter();
      dueFirst = opened.hasLostState() ? precode : dueFirst;
    } catch (Exception | Error failure) {
      // It is this run's failure, and the next run tries again.
      execute(
          run,
          true,
          () -> {
            throw failure;
          });
      return;
    }
    Lifetime.Work work =
        () -> {
          run.copyFiles();
          run.loadLibraries();
          runPrecode(run, opened);
          run.runParagraph(opened);
        };
    if (dueFirst.isBlank() && opened.runsConcurrently()) {
      executeInTurn(opened.queueOf(run), () -> execute(run, false, work));
    } else {
      execute(run, true, work);
    }
  }

  /** One thread works off a queue, so the runs that wait in it hold up no other queue. */
  private void executeInTurn(String queue, Runnable work) {
    synchronized (waiting) {
      Queue<Runnable> others = waiting.putIfAbsent(queue, new ArrayDeque<>());
      if (others != null) {
        others.add(work);
        return;
      }
    }
    sideBySide.execute(
        () -> {
          for (Runnable next = work; next != null; next = nextIn(queue)) {
            next.run();
          }
        });
  }

  private @Nullable Runnable nextIn(String queue) {
    synchronized (waiting) {
      Runnable next = Objects.requireNonNull(waiting.get(queue)).poll();
      if (next == null) {
        waiting.remove(queue);
      }
      return next;
    }
  }

  private void runPrecode(ActiveRun run, Interpreter opened) throws Exception {
    if (dueFirst.isBlank()) {
      return;
    }
    try {
      run.runOther(opened, dueFirst, true);
    } catch (RunFailure failure) {
      throw new RunFailure(
          "The setting's precode failed, so this paragraph did not run:\n" + failure.getMessage(),
          failure.detail(),
          Optional.empty());
    }
    dueFirst = "";
  }

  private void execute(ActiveRun run, boolean exclusive, Lifetime.Work work) {
    try {
      run.execute(work, exclusive, capture);
    } finally {
      runs.remove(run);
    }
  }

  void cancel(Predicate<String> runIds) {
    for (ActiveRun run : runs) {
      if (runIds.test(run.runId()) && run.markCancelled()) {
        // An interpreter's own cancel may block, and the caller has to go on serving.
        new Thread(run::stopWork, "cancel").start();
      }
    }
  }

  /** Cancels the runs, and closes the interpreter after the last has ended. */
  void close(Runnable afterwards) {
    cancel(any -> true);
    inOrder.execute(
        () -> {
          sideBySide.shutdown();
          try {
            if (sideBySide.awaitTermination(1, DAYS)) {
              closeInterpreter();
            }
          } catch (InterruptedException exiting) {
            Thread.currentThread().interrupt();
          }
          afterwards.run();
        });
    inOrder.shutdown();
  }

  private synchronized void closeInterpreter() {
    closed = true;
    if (interpreter != null) {
      interpreter.close();
    }
    interpreter = null;
  }
}
