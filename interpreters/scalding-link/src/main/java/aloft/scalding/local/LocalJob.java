package aloft.scalding.local;

import aloft.mapreduce.task.CurrentProcess;
import cascading.flow.local.LocalFlowProcess;
import cascading.flow.local.LocalFlowStep;
import cascading.flow.planner.FlowStepJob;
import cascading.flow.stream.element.SourceStage;
import cascading.management.state.ClientState;
import cascading.stats.FlowNodeStats;
import cascading.stats.FlowStepStats;
import cascading.stats.local.LocalStepStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs a local flow's one step, with a thread for each source. The first failure stops them all.
 */
final class LocalJob extends FlowStepJob<Properties> {
  private static final long POLL_MILLIS = 200;
  private static final long STATISTICS_MILLIS = 1000;
  private static final long DETAIL_TIMEOUT_MILLIS = 60_000;

  private final LocalFlowProcess process;
  private final LocalFlowStep step;
  private final ThreadGroup threads;
  private final CountDownLatch ended = new CountDownLatch(1);

  /** Its lock also guards changes to {@link #failure}. */
  private final List<Thread> readers = new ArrayList<>();

  private volatile boolean started;
  private volatile @Nullable Throwable failure;

  LocalJob(ClientState state, LocalFlowProcess process, LocalFlowStep step, ThreadGroup threads) {
    super(state, step.getConfig(), step, POLL_MILLIS, STATISTICS_MILLIS, DETAIL_TIMEOUT_MILLIS);
    this.process = process;
    this.step = step;
    this.threads = threads;
    process.setStepStats((LocalStepStats) flowStepStats);
  }

  @Override
  protected void internalNonBlockingStart() {
    started = true;
    new Thread(threads, this::run, "local flow").start();
  }

  @SuppressWarnings("try") // The resource only marks the thread.
  private void run() {
    try (CurrentProcess current = CurrentProcess.set(process)) {
      LocalPipeline pipeline = new LocalPipeline(process, step);
      try {
        pipeline.prepare();
        for (List<SourceStage> sources : pipeline.sourcesInTurns()) {
          readTogether(sources);
        }
      } catch (Throwable thrown) {
        fail(thrown);
      }
      pipeline.cleanup();
    } catch (Throwable thrown) {
      fail(thrown);
    } finally {
      ended.countDown();
    }
  }

  private void readTogether(List<SourceStage> sources) throws InterruptedException {
    List<Thread> turn = new ArrayList<>();
    synchronized (readers) {
      if (failure == null) {
        sources.forEach(source -> turn.add(new Thread(() -> read(source), "local flow's source")));
        readers.addAll(turn);
        turn.forEach(Thread::start);
      }
    }
    for (Thread reader : turn) {
      reader.join();
    }
  }

  private void read(SourceStage source) {
    try {
      source.run(null);
    } catch (Throwable thrown) {
      fail(thrown);
    }
  }

  private void fail(Throwable thrown) {
    synchronized (readers) {
      if (failure == null) {
        failure = thrown;
        readers.forEach(Thread::interrupt);
      }
    }
  }

  @Override
  protected void internalBlockOnStop() {
    if (internalNonBlockingIsComplete()) {
      return;
    }
    fail(new CancellationException("The flow was stopped."));
    if (started) {
      awaitEnd(Long.MAX_VALUE);
    }
  }

  /** Cascading asks again and again whether the step has ended. This wakes it as soon as it has. */
  @Override
  protected void sleepForPollingInterval() {
    awaitEnd(pollingInterval);
  }

  private void awaitEnd(long milliseconds) {
    try {
      ended.await(milliseconds, TimeUnit.MILLISECONDS);
    } catch (InterruptedException interruption) {
      fail(interruption);
    }
  }

  @Override
  protected boolean internalIsStartedRunning() {
    return started;
  }

  @Override
  protected boolean internalNonBlockingIsComplete() {
    return ended.getCount() == 0;
  }

  @Override
  protected boolean internalNonBlockingIsSuccessful() {
    return internalNonBlockingIsComplete() && failure == null;
  }

  @Override
  protected @Nullable Throwable getThrowable() {
    return failure;
  }

  @Override
  protected FlowStepStats createStepStats(ClientState state) {
    return new LocalStepStats(flowStep, state);
  }

  @Override
  protected boolean isRemoteExecution() {
    return false;
  }

  @Override
  protected String internalJobId() {
    return "local";
  }

  @Override
  protected void updateNodeStatus(FlowNodeStats node) {}

  @Override
  protected void dumpDebugInfo() {}
}
