package aloft.worker;

import aloft.api.Interpreter;
import aloft.api.Names;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Table;
import aloft.protocol.Connection;
import aloft.protocol.WireTables;
import aloft.protocol.generated.RunEnd;
import aloft.protocol.generated.RunRequest;
import aloft.protocol.generated.ServerService;
import aloft.protocol.generated.WireFailure;
import aloft.protocol.generated.WireTable;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run inside the worker, from its arrival to its end. */
final class ActiveRun implements RunContext {
  private final RunRequest request;
  private final Connection<ServerService.Iface> server;
  private final PrintBuffer printed;
  private final List<Runnable> cancelActions = new ArrayList<>();
  private volatile Names names = Names.NONE;
  private volatile boolean cancelled;
  private @Nullable Thread thread;

  ActiveRun(RunRequest request, Connection<ServerService.Iface> server) {
    this.request = request;
    this.server = server;
    printed = new PrintBuffer(text -> server.send(peer -> peer.printed(request.runId, text)));
  }

  void execute(Interpreter interpreter, OutputCapture capture) {
    RunEnd end = new RunEnd();
    if (begin()) {
      server.send(peer -> peer.started(runId()));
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
    server.send(peer -> peer.ended(runId(), end.setDefined(names.defined()).setUsed(names.used())));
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
    server.send(peer -> peer.showed(runId(), encoded));
  }

  @Override
  public void step(String step) {
    server.send(peer -> peer.stepped(runId(), step));
  }

  @Override
  public void report(Names reported) {
    names = reported;
  }
}
