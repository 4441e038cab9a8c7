package aloft.spark;

import static java.util.stream.Collectors.joining;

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
import org.jspecify.annotations.Nullable;

/** The worker's one Spark session, and the way that runs share it. */
public final class SparkEngine implements AutoCloseable {
  private final Workspace workspace = SparkWorkspace.create();
  private final Path warehouse;
  private final SparkConf configuration;
  private @Nullable CompletableFuture<SparkSession> session;

  public SparkEngine(Path dataFolder, Map<String, String> properties) {
    warehouse = dataFolder.resolve("warehouse");
    configuration = SparkDefaults.configuration(dataFolder, properties);
    SparkWorkspace.connect(workspace, configuration);
  }

  boolean runsInProcess() {
    return SparkDefaults.runsInProcess(configuration);
  }

  /**
   * Starts Spark in the background, unless it has started or is starting. A start that failed is
   * tried again, since the cause may have passed, as when a cluster was down.
   */
  synchronized CompletableFuture<SparkSession> start() {
    if (session == null || session.isCompletedExceptionally()) {
      session = CompletableFuture.supplyAsync(this::createSession, this::inBackground);
    }
    return session;
  }

  private void inBackground(Runnable work) {
    // Spark's threads outlive the run that starts them, so they inherit nothing of it.
    Thread thread = new Thread(null, work, "spark-start", 0, false);
    thread.setDaemon(true);
    // They do inherit this loader, and read tasks' results with it.
    thread.setContextClassLoader(workspace);
    thread.start();
  }

  private SparkSession createSession() {
    SparkSession started = SparkSession.builder().config(configuration).getOrCreate();
    SavedCatalog.install(started, warehouse);
    return started;
  }

  Workspace workspace() {
    return workspace;
  }

  /** Waits until Spark has started, and has the run say so meanwhile. */
  public SparkSession awaitSession(RunContext context) throws InterruptedException, RunFailure {
    SparkSession started = awaitStart(context);
    if (started.sparkContext().isStopped()) {
      // Another would not help: every session's spark, sc and data belong to this one.
      throw new RunFailure(
          "Spark has been stopped, by a call to stop() or by its cluster. To start it again,"
              + " restart this setting on the Interpreters page.");
    }
    return started;
  }

  private SparkSession awaitStart(RunContext context) throws InterruptedException, RunFailure {
    CompletableFuture<SparkSession> attempt = start();
    boolean starting = !attempt.isDone();
    if (starting) {
      context.step("Starting Spark");
    }
    try {
      return attempt.get();
    } catch (ExecutionException failure) {
      throw new RunFailure(
          """
          Spark did not start: %s
          If a property is at fault, correct it on the Interpreters page or in the conf paragraph. \
          Each run tries again.\
          """
              .formatted(causes(failure)),
          Throwables.getStackTraceAsString(failure),
          Optional.empty());
    } finally {
      if (starting) {
        context.step("");
      }
    }
  }

  /** The root says what is wrong with a value, and often only an outer one says whose it is. */
  private static String causes(ExecutionException failure) {
    return Throwables.getCausalChain(failure).stream()
        .skip(1)
        .map(Throwable::toString)
        .collect(joining("\nCaused by "));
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
  public synchronized void close() {
    if (session != null && session.isDone() && !session.isCompletedExceptionally()) {
      session.join().stop();
    }
  }
}
