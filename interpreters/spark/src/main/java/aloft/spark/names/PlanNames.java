package aloft.spark.names;

import aloft.api.Names;
import aloft.spark.versions.Internals;
import aloft.spark.versions.Sequences;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.GlobalTempView$;
import org.apache.spark.sql.catalyst.analysis.LocalTempView$;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.CacheTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.datasources.CreateTempViewUsing;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/**
 * The tables and views that one analyzed plan reads and writes, and the function that it creates or
 * drops. Each Spark and each table format has commands of its own, so a command is known by the
 * verb in its name.
 */
final class PlanNames {
  private static final String GLOBAL_DATABASE = "global_temp";
  private static final Pattern REPLACES = Pattern.compile("(Create|Replace|Drop).*");
  private static final Pattern CHANGES =
      Pattern.compile(
          "(Insert|Append|Overwrite|Alter|Truncate|Delete|Update|Merge|Load|Repair|Rename).*"
              + "|(Add|Drop)(Columns|Partitions)|ReplaceData");

  private final SessionCatalog catalog;
  private final Consumer<TableIdentifier> onView;
  private final List<String> defined = new ArrayList<>();
  private final List<String> used = new ArrayList<>();

  /** The action is told of each temporary view that the plan defines. */
  PlanNames(SessionCatalog catalog, Consumer<TableIdentifier> onView) {
    this.catalog = catalog;
    this.onView = onView;
  }

  Names of(LogicalPlan root) {
    // A plan that is joined to itself again and again is far larger as a tree.
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> open = new ArrayDeque<>(List.of(root));
    while (!open.isEmpty()) {
      if (open.pop() instanceof LogicalPlan plan && seen.add(plan)) {
        visit(plan);
        // The rest of an earlier data frame is that frame's maker's, and keeps what it was made of.
        if (!plan.analyzed()) {
          open.addAll(Sequences.from(plan, "children"));
          open.addAll(Sequences.from(plan, "innerChildren"));
        }
      }
    }
    return new Names(defined, used);
  }

  private void visit(LogicalPlan plan) {
    if (plan instanceof View view) {
      TableIdentifier name = view.desc().identifier();
      used.add(view.isTempView() ? viewName(name) : tableName(name));
    } else if (plan instanceof Command) {
      visitCommand(plan);
    } else if (!(plan instanceof ResolvedIdentifier)) {
      nameOf(plan, false).ifPresent(used::add);
    }
  }

  private void visitCommand(LogicalPlan command) {
    List<Object> parts = new ArrayList<>();
    command.productIterator().foreach(parts::add);
    Optional<TableIdentifier> view = temporaryView(command, parts);
    if (view.isPresent()) {
      onView.accept(view.get());
      defined.add(viewName(view.get()));
      return;
    }
    String verb = command.nodeName();
    if (REPLACES.matcher(verb).matches()
        && !parts.isEmpty()
        && parts.get(0) instanceof FunctionIdentifier function) {
      defined.add(functionName(qualified(function, Internals.read(command, "isTemp"))));
      return;
    }
    boolean changes = CHANGES.matcher(verb).matches() || parts.contains(SaveMode.Append);
    boolean replaces = REPLACES.matcher(verb).matches();
    List<String> names = parts.stream().flatMap(part -> nameOf(part, !replaces).stream()).toList();
    if (verb.matches(".*(Function|Variable).*") || names.isEmpty()) {
      return;
    }
    if (changes || replaces) {
      defined.addAll(verb.contains("Rename") ? names : names.subList(0, 1));
    }
    if (changes || !replaces) {
      used.add(names.get(0));
    }
  }

  private FunctionIdentifier qualified(FunctionIdentifier function, boolean temporary) {
    return temporary || function.database().isDefined()
        ? function
        : new FunctionIdentifier(function.funcName(), Option.apply(catalog.getCurrentDatabase()));
  }

  private Optional<TableIdentifier> temporaryView(LogicalPlan command, List<Object> parts) {
    if (command instanceof CacheTableAsSelect && parts.get(0) instanceof String name) {
      return Optional.of(new TableIdentifier(name));
    }
    boolean global =
        command instanceof CreateTempViewUsing using
            ? using.global()
            : parts.contains(GlobalTempView$.MODULE$);
    boolean temporary =
        global || command instanceof CreateTempViewUsing || parts.contains(LocalTempView$.MODULE$);
    if (!temporary || !(parts.get(0) instanceof TableIdentifier view)) {
      return Optional.empty();
    }
    return Optional.of(
        global ? new TableIdentifier(view.table(), Option.apply(GLOBAL_DATABASE)) : view);
  }

  private Optional<String> nameOf(Object part, boolean mayBeView) {
    if (part instanceof Option<?> option) {
      return option.isDefined() ? nameOf(option.get(), mayBeView) : Optional.empty();
    } else if (part instanceof TableIdentifier table) {
      return Optional.of(
          mayBeView && catalog.isTempView(table) ? viewName(table) : tableName(table));
    } else if (part instanceof CatalogTable table) {
      return nameOf(table.identifier(), false);
    } else if (part instanceof LogicalRelation relation) {
      return nameOf(relation.catalogTable(), false);
    } else if (part instanceof HiveTableRelation relation) {
      return nameOf(relation.tableMeta(), false);
    } else if (part instanceof ResolvedIdentifier table) {
      return Optional.of(tableName(table.catalog(), table.identifier()));
    } else if (part instanceof ResolvedTable table) {
      return Optional.of(tableName(table.catalog(), table.identifier()));
    } else if (part instanceof DataSourceV2Relation relation
        && relation.catalog().isDefined()
        && relation.identifier().isDefined()) {
      return Optional.of(tableName(relation.catalog().get(), relation.identifier().get()));
    }
    return Optional.empty();
  }

  /** A function in a database lasts as a table does, and any other as a temporary view does. */
  static String functionName(FunctionIdentifier function) {
    return function.database().isDefined()
        ? name("table:", function.database().get() + ".", function.funcName() + "()")
        : name("view:", "", function.funcName() + "()");
  }

  static String viewName(TableIdentifier view) {
    return name("view:", view.database().isDefined() ? GLOBAL_DATABASE + "." : "", view.table());
  }

  private String tableName(TableIdentifier table) {
    String database =
        table.database().isDefined() ? table.database().get() : catalog.getCurrentDatabase();
    return name("table:", database + ".", table.table());
  }

  private static String tableName(CatalogPlugin owner, Identifier table) {
    String prefix = owner.name().equals("spark_catalog") ? "" : owner.name() + ".";
    return name("table:", prefix + String.join(".", table.namespace()) + ".", table.name());
  }

  private static String name(String kind, String qualifier, String table) {
    return (kind + qualifier + table).toLowerCase(Locale.ROOT);
  }
}
