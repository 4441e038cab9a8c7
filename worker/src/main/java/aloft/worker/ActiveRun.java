package aloft.worker;

import aloft.api.Interpreter;
import aloft.api.Names;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Table;
import aloft.protocol.WireTables;
import aloft.protocol.generated.RunEnd;
import aloft.protocol.generated.RunRequest;
import aloft.protocol.generated.WireFailure;
import aloft.protocol.generated.WireTable;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run inside the worker, from its arrival to its end. */
final class ActiveRun implements RunContext {
  private final RunRequest request;
  private final RunRecord record;
  private final PrintBuffer printed;
  private final List<Runnable> cancelActions = new ArrayList<>();
  private volatile Names names = Names.NONE;
  private volatile boolean cancelled;
  private volatile boolean quiet;
  private @Nullable Thread thread;

  ActiveRun(RunRequest request, RunRecord record) {
    this.request = request;
    this.record = record;
    printed =
        new PrintBuffer(
            request.sessionId,
            text -> {
              if (!quiet) {
                record.printed(text);
              }
            });
  }

  void execute(Interpreter interpreter, OutputCapture capture) {
    RunEnd end = new RunEnd();
    long start = System.nanoTime();
    if (begin()) {
      record.add(peer -> peer.started(runId(), millisSince(start)));
      capture.begin(printed, !interpreter.runsConcurrently());
      try {
        interpreter.run(request.code, this);
      } catch (Throwable thrown) {
        end.setCancelled(cancelled).setFailure(cancelled ? null : describe(thrown));
      } finally {
        capture.end(printed);
        release();
      }
    } else {
      end.setCancelled(true);
    }
    printed.close();
    end.setDefined(names.defined()).setUsed(names.used()).setElapsedMillis(millisSince(start));
    record.add(peer -> peer.ended(runId(), end));
  }

  private static long millisSince(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos).toMillis();
  }

  /** Runs other code than the paragraph's as part of this run, and shows nothing of it. */
  void runQuietly(Interpreter interpreter, String code) throws Exception {
    quiet = true;
    try {
      interpreter.run(code, this);
    } finally {
      printed.flush();
      names = Names.NONE;
      quiet = false;
    }
  }

  private synchronized boolean begin() {
    if (!cancelled) {
      thread = Thread.currentThread();
    }
    return !cancelled;
  }

  /** After this no interrupt can reach the thread, which goes on to serve other runs. */
  private synchronized void release() {
    thread = null;
    cancelActions.clear();
    Thread.interrupted();
  }

  private static WireFailure describe(Throwable thrown) {
    if (thrown instanceof RunFailure failure) {
      WireFailure described = new WireFailure(failure.getMessage(), failure.detail());
      failure.position().ifPresent(at -> described.setLine(at.line()).setColumn(at.column()));
      return described;
    }
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return new WireFailure("The interpreter failed: " + thrown, trace.toString());
  }

  /** Returns whether there is work to stop. */
  synchronized boolean markCancelled() {
    cancelled = true;
    return thread != null;
  }

  void stopWork() {
    List<Runnable> actions;
    synchronized (this) {
      actions = List.copyOf(cancelActions);
    }
    try {
      actions.forEach(Runnable::run);
    } finally {
      interrupt();
    }
  }

  private synchronized void interrupt() {
    if (thread != null) {
      thread.interrupt();
    }
  }

  @Override
  public void onCancel(Runnable action) {
    synchronized (this) {
      if (!cancelled) {
        cancelActions.add(action);
        return;
      }
    }
    action.run();
  }

  @Override
  public String runId() {
    return request.runId;
  }

  @Override
  public String sessionId() {
    return request.sessionId;
  }

  @Override
  public String user() {
    return request.user;
  }

  @Override
  public Map<String, String> properties() {
    return request.properties;
  }

  @Override
  public void print(String text) {
    printed.print(text);
  }

  @Override
  public void show(Table table) {
    WireTable encoded = WireTables.encode(table);
    printed.flush();
    if (!quiet) {
      record.add(peer -> peer.showed(runId(), encoded));
    }
  }

  @Override
  public void step(String step) {
    record.add(peer -> peer.stepped(runId(), step));
  }

  @Override
  public void report(Names reported) {
    names = reported;
  }
}
