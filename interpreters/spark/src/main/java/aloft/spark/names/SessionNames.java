package aloft.spark.names;

import aloft.api.Names;
import aloft.spark.versions.Internals;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.internal.SessionState;

/**
 * Reports the functions, SQL variables and settings that a session defines and uses. An analyzed
 * plan no longer shows many of those, and {@code udf.register} and {@code conf.set} have no plan.
 * So this class observes the maps in which the session keeps them.
 */
public final class SessionNames {
  private static final String VARIABLE_MANAGER = "tempVariableManager";

  private final SessionState state;
  private final Consumer<Names> report;

  /** What has been defined since the session started. Built-in functions are not among it. */
  private final Set<String> defined = ConcurrentHashMap.newKeySet();

  private boolean observesVariables;

  /** Call this before anything else uses the session. Reports come on the thread at work. */
  SessionNames(SessionState state, Consumer<Names> report) {
    this.state = state;
    this.report = report;
    for (Object registry : new Object[] {state.functionRegistry(), state.tableFunctionRegistry()}) {
      ObservedMaps.observe(registry, "functionBuilders", this::readFunction, this::writeFunction);
    }
    Internals.write(
        state.conf(),
        "settings",
        new ObservedSettings(state.conf().settings(), this::readSetting, this::writeSetting));
  }

  /** The name of a setting that SQL reads as a variable. It lasts as a temporary view does. */
  public static String ofSetting(String key) {
    return "view:${" + key + "}";
  }

  /**
   * Starts to observe the variables of {@code DECLARE}, which Spark 3 does not have. They belong to
   * the analyzer, which is slow to create, so call this once the session has a plan to analyze.
   */
  synchronized void observeVariables() {
    if (!observesVariables
        && FieldUtils.getField(CatalogManager.class, VARIABLE_MANAGER, true) != null) {
      ObservedMaps.<String>observe(
          Internals.read(state.catalogManager(), VARIABLE_MANAGER),
          "variables",
          name -> read("view:session." + name),
          name -> write("view:session." + name));
    }
    observesVariables = true;
  }

  private void readFunction(FunctionIdentifier function) {
    if (function.database().isDefined()) {
      report.accept(Names.using(PlanNames.functionName(function)));
    } else {
      read(PlanNames.functionName(function));
    }
  }

  /** Spark registers a permanent function on its first use, which defines nothing. */
  private void writeFunction(FunctionIdentifier function) {
    if (function.database().isEmpty()) {
      write(PlanNames.functionName(function));
    }
  }

  /** Spark reads its own settings for every query, whatever that query is about. */
  private void readSetting(String key) {
    if (!key.startsWith("spark.")) {
      read(ofSetting(key));
    }
  }

  /** Spark changes some of its SQL settings for the length of a command. */
  private void writeSetting(String key) {
    if (!key.startsWith("spark.sql.")) {
      write(ofSetting(key));
    }
  }

  private void read(String name) {
    if (defined.contains(name)) {
      report.accept(Names.using(name));
    }
  }

  private void write(String name) {
    defined.add(name);
    report.accept(Names.defining(name));
  }
}
