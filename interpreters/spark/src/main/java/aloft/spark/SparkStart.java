package aloft.spark;

import static java.util.stream.Collectors.joining;

import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.login.HadoopLogin;
import aloft.repl.Workspace;
import aloft.spark.files.HadoopStorage;
import aloft.spark.output.TaskOwners;
import aloft.spark.session.ActiveSessions;
import aloft.spark.yarn.Application;
import aloft.spark.yarn.QueueWatch;
import com.google.common.base.Throwables;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Starts the worker's Spark context and root session, and has runs wait for it. */
final class SparkStart implements AutoCloseable {
  private final Workspace workspace;
  private final Path dataFolder;
  private final Map<String, String> properties;
  private final NoteSessions sessions;
  private final QueueWatch queue = new QueueWatch();
  private final SqlJars sqlJars;
  private final SparkConf configuration;
  private @Nullable CompletableFuture<SparkSession> session;

  SparkStart(
      Path dataFolder, Map<String, String> properties, Workspace workspace, NoteSessions sessions) {
    this.sessions = sessions;
    this.workspace = workspace;
    this.dataFolder = dataFolder;
    this.properties = properties;
    sqlJars = new SqlJars(workspace);
    configuration = SparkDefaults.configuration(properties);
    SparkWorkspace.connect(workspace, configuration);
    if (SparkDefaults.runsInCluster(configuration)) {
      // An application master gives up on a program that is slow to start Spark.
      var unused = start();
    }
  }

  /** Empty until Spark has started. It starts nothing, and waits for nothing. */
  synchronized Optional<SparkSession> started() {
    return session != null && session.isDone() && !session.isCompletedExceptionally()
        ? Optional.of(session.join())
        : Optional.empty();
  }

  boolean runsInProcess() {
    return SparkDefaults.runsInProcess(configuration);
  }

  /** Whether a log or a listener of the user's hears of each job, for good. */
  boolean recordsJobs() {
    return configuration.get("spark.eventLog.enabled", "").strip().equalsIgnoreCase("true")
        || configuration.contains("spark.extraListeners")
        || configuration.contains("spark.sql.queryExecutionListeners");
  }

  /**
   * Starts Spark in the background, unless it has started or is starting. A start that failed is
   * tried again, since the cause may have passed, as when a cluster was down.
   */
  synchronized CompletableFuture<SparkSession> start() {
    if (session == null || session.isCompletedExceptionally()) {
      CompletableFuture<SparkSession> attempt = new CompletableFuture<>();
      session = attempt;
      inBackground(
          () -> {
            try {
              attempt.complete(createSession());
            } catch (Throwable failure) {
              attempt.completeExceptionally(failure);
            }
          });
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

  private SparkSession createSession() throws Exception {
    TaskOwners.prepare();
    // First, since it tells Hadoop of the spark.hadoop.* properties.
    SparkHadoopUtil.get();
    HadoopLogin.start();
    ActiveSessions.install(sessions::ownerOfClass);
    SparkConf attempt = configuration.clone();
    Consumer<SparkSession> tables =
        SparkTables.configure(
            attempt, dataFolder, properties, sqlJars::add, sessions::sparkSessions);
    Callable<SparkSession> create =
        () ->
            SparkSession.builder()
                .config(attempt)
                .withExtensions(sessions.tableWatch::extend)
                .getOrCreate();
    SparkSession started =
        attempt.get("spark.master").equals("yarn") && !SparkDefaults.runsInCluster(attempt)
            ? queue.during(attempt, create)
            : create.call();
    TaskOwners.install(started.sparkContext());
    HadoopStorage.offerDbfs(started.sparkContext().hadoopConfiguration());
    tables.accept(started);
    return started;
  }

  /** Waits until Spark has started, and has the run say so meanwhile. */
  SparkSession awaitSession(RunContext context) throws InterruptedException, RunFailure {
    SparkSession started = awaitStart(context);
    if (started.sparkContext().isStopped()) {
      // Another would not help: every session's spark, sc and data belong to this one.
      throw new RunFailure(
          "Spark has been stopped, by a call to stop() or by its cluster. To start it again,"
              + " restart this setting on the Interpreters page.");
    }
    sqlJars.catchUp(started);
    return started;
  }

  private SparkSession awaitStart(RunContext context) throws InterruptedException, RunFailure {
    CompletableFuture<SparkSession> attempt = start();
    boolean starting = !attempt.isDone();
    if (starting) {
      context.step("Starting Spark");
      queue.add(context);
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
              .formatted(causes(failure) + Application.advice(causes(failure))),
          Throwables.getStackTraceAsString(failure),
          Optional.empty());
    } finally {
      if (starting) {
        queue.remove(context);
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

  @Override
  public void close() {
    queue.endIfStarting();
    started().ifPresent(SparkSession::stop);
  }
}
