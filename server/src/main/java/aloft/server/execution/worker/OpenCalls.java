package aloft.server.execution.worker;

import aloft.server.execution.worker.NoteAccess.StartedCall;
import aloft.server.platform.Threads;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The calls of other notes that one worker's code is waiting for, by the worker's own handles. */
final class OpenCalls {
  private final Map<String, CompletableFuture<StartedCall>> calls = new ConcurrentHashMap<>();

  /** The handle is known at once, so that a cancel cannot overtake the start. */
  CompletableFuture<StartedCall> start(String handle, Supplier<StartedCall> starting) {
    return calls.computeIfAbsent(
        handle, same -> CompletableFuture.supplyAsync(starting, Threads.BACKGROUND));
  }

  CompletableFuture<RunListener.Exit> result(String handle) {
    CompletableFuture<StartedCall> call = calls.get(handle);
    return call == null
        ? CompletableFuture.failedFuture(
            new IllegalStateException("The server was restarted, which ended the called note."))
        : call.thenCompose(StartedCall::result);
  }

  /** Cancels the call if it has not ended. */
  void close(String handle) {
    CompletableFuture<StartedCall> call = calls.remove(handle);
    if (call != null) {
      Object unused = call.thenAcceptAsync(started -> started.cancel().run(), Threads.BACKGROUND);
    }
  }

  void closeAll() {
    calls.keySet().forEach(this::close);
  }
}
