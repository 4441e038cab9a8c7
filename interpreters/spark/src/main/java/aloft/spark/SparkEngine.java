package aloft.spark;

import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.repl.Workspace;
import aloft.spark.catalog.SavedCatalog;
import com.google.common.base.Throwables;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;

/** The worker's one Spark session, and the way that runs share it. */
public final class SparkEngine implements AutoCloseable {
  private final CompletableFuture<SparkSession> session = new CompletableFuture<>();
  private final Workspace workspace = SparkWorkspace.create();

  /** Starts Spark in the background. */
  public void start(Path dataFolder, Map<String, String> properties) {
    session.completeAsync(() -> createSession(dataFolder, properties), this::inBackground);
  }

  private void inBackground(Runnable work) {
    Thread thread = new Thread(work, "spark-start");
    thread.setDaemon(true);
    // Spark's threads inherit this loader, and read tasks' results with it.
    thread.setContextClassLoader(workspace);
    thread.start();
  }

  private SparkSession createSession(Path dataFolder, Map<String, String> properties) {
    SparkConf configuration = SparkDefaults.configuration(dataFolder, properties);
    SparkWorkspace.connect(workspace, configuration);
    SparkSession started = SparkSession.builder().config(configuration).getOrCreate();
    SavedCatalog.install(started, dataFolder.resolve("warehouse"));
    return started;
  }

  Workspace workspace() {
    return workspace;
  }

  /** Waits until Spark has started, and has the run say so meanwhile. */
  public SparkSession awaitSession(RunContext context) throws InterruptedException, RunFailure {
    boolean starting = !session.isDone();
    if (starting) {
      context.step("Starting Spark");
    }
    try {
      return session.get();
    } catch (ExecutionException failure) {
      throw new RunFailure(
          "Spark did not start: " + Throwables.getRootCause(failure),
          Throwables.getStackTraceAsString(failure),
          Optional.empty());
    } finally {
      if (starting) {
        context.step("");
      }
    }
  }

  /** Does a run's work on this thread, so that a cancel kills its jobs and no other run's. */
  public <T> T runJobs(RunContext context, Callable<T> work) throws Exception {
    SparkContext spark = awaitSession(context).sparkContext();
    // A tag, unlike a job group, stays when the user's code names a group of its own.
    String tag = "aloft-run-" + context.runId();
    AtomicBoolean cancelled = new AtomicBoolean();
    spark.addJobTag(tag);
    spark.setInterruptOnCancel(true);
    // Pools take turns, so one session's long job does not starve another's.
    spark.setLocalProperty("spark.scheduler.pool", context.sessionId());
    context.onCancel(
        () -> {
          cancelled.set(true);
          spark.cancelJobsWithTag(tag);
        });
    try {
      return workspace.callWithClasses(work);
    } finally {
      spark.removeJobTag(tag);
      if (cancelled.get()) {
        // The work may have submitted a job between the cancel and its thread's interrupt.
        spark.cancelJobsWithTag(tag);
      }
    }
  }

  @Override
  public void close() {
    if (session.isDone() && !session.isCompletedExceptionally()) {
      session.join().stop();
    }
  }
}
