package aloft.mapreduce.task;

import cascading.flow.FlowProcess;
import org.jspecify.annotations.Nullable;

/**
 * Records which task or local flow a thread works for, so that counters reach that one although
 * several may run in one JVM. Threads that it starts inherit this until it is closed.
 */
public final class CurrentProcess implements AutoCloseable {
  private static final ThreadLocal<CurrentProcess> OF_THREAD = new InheritableThreadLocal<>();

  private volatile @Nullable FlowProcess<?> process;

  private CurrentProcess(FlowProcess<?> process) {
    this.process = process;
  }

  public static CurrentProcess set(FlowProcess<?> process) {
    CurrentProcess current = new CurrentProcess(process);
    OF_THREAD.set(current);
    return current;
  }

  public static @Nullable FlowProcess<?> get() {
    CurrentProcess current = OF_THREAD.get();
    return current == null ? null : current.process;
  }

  @Override
  public void close() {
    process = null;
  }
}
