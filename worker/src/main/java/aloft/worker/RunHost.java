package aloft.worker;

import aloft.api.Interpreter;
import aloft.api.InterpreterGroup;
import aloft.protocol.Connection;
import aloft.protocol.generated.RunRequest;
import aloft.protocol.generated.ServerService;
import aloft.protocol.generated.WorkerService;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Takes runs from the server, and gives each to its session's interpreter in turn. */
final class RunHost implements WorkerService.Iface {
  private static final int MAX_CONCURRENT_RUNS = 10;

  /** Compilers and query planners recurse deeply on long expressions. */
  private static final long STACK_BYTES = 16L << 20;

  private final InterpreterGroup group;
  private final Connection<ServerService.Iface> server;
  private final OutputCapture capture;
  private final Map<Address, Lane> lanes = new ConcurrentHashMap<>();
  private final Map<String, ActiveRun> runs = new ConcurrentHashMap<>();
  private final Executor cancellations = Executors.newCachedThreadPool();

  private record Address(String sessionId, String interpreter) {}

  RunHost(InterpreterGroup group, Connection<ServerService.Iface> server, OutputCapture capture) {
    this.group = group;
    this.server = server;
    this.capture = capture;
  }

  @Override
  public void run(RunRequest request) {
    ActiveRun run = new ActiveRun(request, server);
    runs.put(request.runId, run);
    lanes.computeIfAbsent(new Address(request.sessionId, request.interpreter), Lane::new).add(run);
  }

  @Override
  public void cancel(String runId) {
    ActiveRun run = runs.get(runId);
    if (run != null && run.markCancelled()) {
      // An interpreter's own cancel may block, and this thread has to go on serving.
      cancellations.execute(run::stopWork);
    }
  }

  /** One interpreter of one session, and the runs that wait for it. */
  private final class Lane {
    private final Address address;
    private final Executor inOrder;
    private final Executor sideBySide;
    private @Nullable Interpreter interpreter;

    Lane(Address address) {
      this.address = address;
      inOrder = Executors.newSingleThreadExecutor(this::newThread);
      sideBySide = Executors.newFixedThreadPool(MAX_CONCURRENT_RUNS, this::newThread);
    }

    private Thread newThread(Runnable work) {
      return new Thread(null, work, "run-" + address.interpreter, STACK_BYTES);
    }

    void add(ActiveRun run) {
      inOrder.execute(() -> dispatch(run));
    }

    private void dispatch(ActiveRun run) {
      Interpreter opened = open();
      if (opened.runsConcurrently()) {
        sideBySide.execute(() -> execute(run, opened));
      } else {
        execute(run, opened);
      }
    }

    /** A failure to open is the run's failure, and the next run tries again. */
    private Interpreter open() {
      try {
        if (interpreter == null) {
          interpreter = group.open(address.interpreter, address.sessionId);
        }
        return interpreter;
      } catch (Exception | LinkageError failure) {
        return (code, context) -> {
          throw failure;
        };
      }
    }

    private void execute(ActiveRun run, Interpreter opened) {
      try {
        run.execute(opened, capture);
      } finally {
        runs.remove(run.runId());
      }
    }
  }
}
