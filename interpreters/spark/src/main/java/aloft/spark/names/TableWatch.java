package aloft.spark.names;

import aloft.api.Names;
import aloft.api.RunContext;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SessionState;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/**
 * Tells each run of the tables, views, functions and variables that it uses and defines. Spark's
 * analyzer checks every plan, whichever language or API made it, on the thread that asked. That
 * thread has its run's mark as a local property, as it does for its jobs.
 */
public final class TableWatch {
  private static final String OWNER = "aloft.names";

  private final Map<String, RunContext> runs = new ConcurrentHashMap<>();
  private final Set<TableIdentifier> views = ConcurrentHashMap.newKeySet();
  private volatile @Nullable SessionNames sessionNames;

  public BoxedUnit extend(SparkSessionExtensions extensions) {
    extensions.injectCheckRule(session -> plan -> check(session, plan));
    return BoxedUnit.UNIT;
  }

  /** Call this once the session has started, before any run uses it. */
  public void watch(SparkSession session) {
    sessionNames =
        new SessionNames(
            session.sessionState(),
            names -> currentRun(session).ifPresent(run -> run.report(names)));
  }

  private Optional<RunContext> currentRun(SparkSession session) {
    return Optional.ofNullable(session.sparkContext().getLocalProperty(OWNER)).map(runs::get);
  }

  private BoxedUnit check(SparkSession session, LogicalPlan plan) {
    Optional.ofNullable(sessionNames).ifPresent(SessionNames::observeVariables);
    currentRun(session)
        .ifPresent(
            run ->
                run.report(new PlanNames(session.sessionState().catalog(), views::add).of(plan)));
    return BoxedUnit.UNIT;
  }

  /** Makes this thread's plans the run's, until the same thread runs what this returns. */
  public Runnable join(SparkSession session, RunContext context) {
    SparkContext spark = session.sparkContext();
    String earlier = spark.getLocalProperty(OWNER);
    String mark = UUID.randomUUID().toString();
    runs.put(mark, context);
    spark.setLocalProperty(OWNER, mark);
    return () -> {
      spark.setLocalProperty(OWNER, earlier);
      runs.remove(mark);
      if (!spark.isStopped()) {
        reportDroppedViews(session.sessionState(), context);
      }
    };
  }

  /** No plan shows a call of {@code dropTempView}. */
  private void reportDroppedViews(SessionState state, RunContext context) {
    for (TableIdentifier view : Set.copyOf(views)) {
      if (!state.catalog().isTempView(view) && views.remove(view)) {
        context.report(Names.defining(PlanNames.viewName(view)));
      }
    }
  }
}
