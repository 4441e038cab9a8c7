package aloft.server.launch;

import aloft.api.Names;
import aloft.api.RunFailure.Position;
import aloft.protocol.WireTables;
import aloft.protocol.generated.RunEnd;
import aloft.protocol.generated.ServerService;
import aloft.protocol.generated.WireFailure;
import aloft.protocol.generated.WireTable;
import aloft.server.note.Output.Failure;
import aloft.server.note.RunState.Status;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Passes what a worker reports to the listeners of its runs. */
final class RunEvents implements ServerService.Iface {
  private final Map<String, RunListener> listeners = new ConcurrentHashMap<>();

  void add(String runId, RunListener listener) {
    listeners.put(runId, listener);
  }

  void endAll(Status status, Failure failure) {
    for (String runId : List.copyOf(listeners.keySet())) {
      take(runId).ifPresent(listener -> listener.ended(status, failure, Names.NONE));
    }
  }

  private Optional<RunListener> find(String runId) {
    return Optional.ofNullable(listeners.get(runId));
  }

  private Optional<RunListener> take(String runId) {
    return Optional.ofNullable(listeners.remove(runId));
  }

  @Override
  public void started(String runId) {
    find(runId).ifPresent(RunListener::started);
  }

  @Override
  public void printed(String runId, String text) {
    find(runId).ifPresent(listener -> listener.printed(text));
  }

  @Override
  public void showed(String runId, WireTable table) {
    find(runId).ifPresent(listener -> listener.showed(WireTables.decode(table)));
  }

  @Override
  public void stepped(String runId, String step) {
    find(runId).ifPresent(listener -> listener.stepped(step));
  }

  @Override
  public void ended(String runId, RunEnd end) {
    Failure failure = end.isSetFailure() ? decode(end.failure) : null;
    Status status =
        end.cancelled ? Status.CANCELLED : failure == null ? Status.FINISHED : Status.FAILED;
    take(runId).ifPresent(run -> run.ended(status, failure, new Names(end.defined, end.used)));
  }

  private static Failure decode(WireFailure failure) {
    Position position = failure.isSetLine() ? new Position(failure.line, failure.column) : null;
    return new Failure(failure.message, failure.detail, position);
  }
}
