package aloft.repl;

import aloft.repl.task.Cancellation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Stops the note's code on one thread if its run is cancelled before this is closed. */
final class RunGuard implements AutoCloseable {
  /** An engine kills a cancelled job's tasks a moment later, and they have to stop as well. */
  private static final int SECONDS_FOR_TASKS = 5;

  private final Thread thread = Thread.currentThread();
  private boolean cancelled;
  private boolean closed;

  synchronized void cancel() {
    if (!closed && !cancelled) {
      cancelled = true;
      Cancellation.arm(thread);
    }
  }

  synchronized boolean isCancelled() {
    return cancelled;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (cancelled) {
      Cancellation.release(thread);
      CompletableFuture.delayedExecutor(SECONDS_FOR_TASKS, TimeUnit.SECONDS, Runnable::run)
          .execute(Cancellation::disarm);
    }
  }
}
