package aloft.spark;

import aloft.api.LargeTable;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Storage;
import aloft.api.TableBuilder;
import aloft.spark.catalog.SavedCatalog;
import aloft.spark.files.HadoopStorage;
import aloft.spark.names.TableWatch;
import aloft.spark.session.ActiveSessions;
import aloft.spark.session.SessionOwner;
import aloft.spark.sql.Tables;
import aloft.spark.sql.WholeResult;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The Spark session that one note's Scala, SQL and Python share, with its temporary views,
 * functions and settings. Where the setting's mode has notes share a session, they share this too.
 */
public final class NoteSession implements SessionOwner, AutoCloseable {
  private final SparkEngine engine;
  private final NoteSessions all;

  /** Null until it is first needed after Spark has started. */
  private volatile TableWatch.@Nullable Watched watched;

  private volatile Predicate<String> scalaClasses = name -> false;

  private final Map<String, String> appliedConf = new ConcurrentHashMap<>();
  private volatile @Nullable Dataset<Row> sqlResult;
  private volatile boolean closed;

  NoteSession(SparkEngine engine, NoteSessions all) {
    this.engine = engine;
    this.all = all;
  }

  public SparkEngine engine() {
    return engine;
  }

  @Override
  public Optional<SparkSession> startedSession() {
    return createdSession().or(() -> engine.startedRoot().map(root -> watched(root).session()));
  }

  /** Empty until something has needed the Spark session. */
  Optional<SparkSession> createdSession() {
    return Optional.ofNullable(watched).map(TableWatch.Watched::session);
  }

  /** Waits until Spark has started, and has the run say so meanwhile. */
  public SparkSession awaitSession(RunContext context) throws InterruptedException, RunFailure {
    return watched(engine.awaitRoot(context)).session();
  }

  private synchronized TableWatch.Watched watched(SparkSession root) {
    if (watched == null) {
      watched = all.create(root);
    }
    return watched;
  }

  /** Does a run's work on this thread, as {@link #joinRun} describes. */
  public <T> T runJobs(RunContext context, Callable<T> work) throws Exception {
    try (AutoCloseable unused = joinRun(context)) {
      return work.call();
    }
  }

  /**
   * Until this thread closes the result, it {@linkplain SparkEngine#joinRun works for the run}, and
   * the tables that it names are the run's. This session also becomes the thread's active one,
   * which is where Spark and its libraries read SQL settings.
   */
  public AutoCloseable joinRun(RunContext context) throws InterruptedException, RunFailure {
    TableWatch.Watched own = watched(engine.awaitRoot(context));
    SparkSession session = own.session();
    applyConfParagraphs(session, context);
    SavedCatalog.refreshTableFunctions(session);
    if (all.hasHadSeveral()) {
      // Spark keeps these for each session, and another may have rewritten a table since.
      session.sessionState().catalog().invalidateAllCachedTables();
    }
    AutoCloseable inRun = engine.joinRun(session.sparkContext(), context);
    Runnable leaveSession = ActiveSessions.join(this, session);
    Runnable leaveTables = own.join(context);
    return () -> {
      try (inRun) {
        leaveTables.run();
      } finally {
        leaveSession.run();
      }
    };
  }

  /** Each value is set once, so that code can change it afterwards. An empty one is unset. */
  private void applyConfParagraphs(SparkSession session, RunContext context) throws RunFailure {
    for (Map.Entry<String, String> property : context.properties().entrySet()) {
      String value = property.getValue();
      if (property.getKey().startsWith(RunContext.SESSION_PROPERTY)
          && !value.equals(appliedConf.get(property.getKey()))) {
        String name = property.getKey().substring(RunContext.SESSION_PROPERTY.length());
        try {
          if (value.isEmpty()) {
            session.conf().unset(name);
          } else {
            session.conf().set(name, value);
          }
        } catch (Exception refused) {
          throw new RunFailure(
              "Correct "
                  + name
                  + " in this note's conf paragraph, and run that again. "
                  + refused.getMessage());
        }
        appliedConf.put(property.getKey(), value);
      }
    }
  }

  /** Shows the usual number of rows unless one is given, and the rest when someone needs them. */
  public void show(Dataset<?> dataset, RunContext context, OptionalInt maxRows) throws Exception {
    int limit =
        maxRows.isPresent() ? TableBuilder.fitted(maxRows.getAsInt()) : engine.rowLimit(context);
    context.show(Tables.firstRows(dataset, limit), new WholeResult(this, dataset));
  }

  /** Returns how other workers read a value, if it is a Dataset. Each reading computes it anew. */
  public Optional<LargeTable> shared(@Nullable Object value) {
    return value instanceof Dataset<?> dataset
            && !dataset.isStreaming()
            && dataset.schema().length() > 0
        ? Optional.of(
            new LargeTable(
                Tables.columns(dataset),
                (sink, context) -> new WholeResult(this, dataset).read(sink, context)))
        : Optional.empty();
  }

  /** The result of the session's latest {@code %sql} query, which code knows as {@code _sqldf}. */
  public Optional<Dataset<Row>> sqlResult() {
    return Optional.ofNullable(sqlResult);
  }

  public void keepSqlResult(Dataset<Row> result) {
    sqlResult = result;
  }

  /** The file systems as this session's settings have them. */
  public Storage storage(RunContext context) throws InterruptedException, RunFailure {
    return new HadoopStorage(awaitSession(context).sessionState().newHadoopConf());
  }

  /** Says how to recognize the classes of this session's Scala paragraphs by their names. */
  void ownClasses(Predicate<String> classNames) {
    scalaClasses = classNames;
  }

  boolean ownsClass(String className) {
    return scalaClasses.test(className);
  }

  boolean isClosed() {
    return closed;
  }

  /**
   * Stops the session's streams, and drops its views and cached data. Each interpreter calls this
   * as it closes, since one may still be running code after another has closed.
   */
  @Override
  public void close() {
    closed = true;
    sqlResult = null;
    all.close(this);
    // A thread that outlives the session may still refer to it, and must not keep its Scala too.
    scalaClasses = name -> false;
  }
}
