package aloft.spark.lakehouse;

import aloft.spark.versions.Sequences;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedNamespace;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.CreateTable;
import org.apache.spark.sql.catalyst.plans.logical.CreateTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.DropNamespace;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.command.AlterTableRenameCommand;
import org.apache.spark.sql.execution.command.CreateTableLikeCommand;
import org.apache.spark.sql.execution.command.DropDatabaseCommand;
import scala.Option;

/**
 * Keeps one name from meaning two tables when Spark's default catalog is Iceberg's and there is no
 * metastore. Iceberg's tables and Spark's own are then in two stores that do not see each other,
 * and an Iceberg table would hide one of Spark's that has its name, with every row written there.
 *
 * @param warehouse the folder of the Iceberg tables, which has a folder for each database
 * @param catalogs the names of the catalogs that keep their tables there
 */
record IcebergNameCheck(SparkSession session, Path warehouse, Set<String> catalogs) {
  static final String DEFAULT_CATALOG = "spark_catalog";

  /** Throws if the analyzed plan is a command that the other store has to object to. */
  void check(LogicalPlan plan) {
    if (plan instanceof V2CreateTablePlan create) {
      checkIcebergTable(create);
    } else if (plan instanceof DropDatabaseCommand drop) {
      requireNoIcebergTables(drop.databaseName());
    } else if (plan instanceof DropNamespace drop
        && drop.namespace() instanceof ResolvedNamespace resolved
        && resolved.catalog().name().equals(DEFAULT_CATALOG)) {
      requireNoIcebergTables(String.join("/", Sequences.<String>from(resolved, "namespace")));
    } else if (plan instanceof AlterTableRenameCommand rename) {
      requireFree(new TableIdentifier(rename.newName().table(), rename.oldName().database()));
    } else if (plan instanceof CreateTableLikeCommand create) {
      requireFree(create.targetTable());
    } else if (plan.nodeName().startsWith("Create")) {
      // Each of the other commands, Hive's included, holds the definition of its new table.
      IntStream.range(0, plan.productArity())
          .mapToObj(plan::productElement)
          .filter(CatalogTable.class::isInstance)
          .forEach(table -> requireFree(((CatalogTable) table).identifier()));
    }
  }

  private void checkIcebergTable(V2CreateTablePlan create) {
    if (!(create.name() instanceof ResolvedIdentifier resolved)
        || !catalogs.contains(resolved.catalog().name())
        || resolved.identifier().namespace().length != 1) {
      return;
    }
    Identifier name = resolved.identifier();
    TableIdentifier table = new TableIdentifier(name.name(), Option.apply(name.namespace()[0]));
    Option<?> format = (Option<?>) Sequences.call(Sequences.call(create, "tableSpec"), "provider");
    if (format.isDefined() && !format.get().toString().equalsIgnoreCase("iceberg")) {
      // Such a table is created in Spark's own catalog, and one that it replaces is dropped first.
      if (create instanceof CreateTable || create instanceof CreateTableAsSelect) {
        requireFree(table);
      }
    } else if (session.sessionState().catalog().tableExists(table)) {
      throw new IllegalArgumentException(
          ("%s is already a table or view of another format, which an Iceberg table cannot replace."
                  + " Drop it first, or choose another name.")
              .formatted(table.unquotedString()));
    }
  }

  private void requireFree(TableIdentifier table) {
    String database =
        table.database().getOrElse(() -> session.sessionState().catalog().getCurrentDatabase());
    if (icebergTablesIn(database).stream().anyMatch(table.table()::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          ("%s.%s is already an Iceberg table. To write to it, use INSERT, writeTo or"
                  + " format(\"iceberg\"). Otherwise drop it first, or choose another name.")
              .formatted(database, table.table()));
    }
  }

  private void requireNoIcebergTables(String database) {
    List<String> tables = icebergTablesIn(database);
    if (!tables.isEmpty()) {
      throw new IllegalArgumentException(
          "The database %s has Iceberg tables, which dropping it would leave behind. Drop them first: %s."
              .formatted(database, String.join(", ", tables)));
    }
  }

  private List<String> icebergTablesIn(String database) {
    Path folder = new Path(warehouse, database);
    try {
      FileStatus[] tables =
          folder.getFileSystem(session.sessionState().newHadoopConf()).listStatus(folder);
      return Stream.of(tables).map(table -> table.getPath().getName()).sorted().toList();
    } catch (FileNotFoundException none) {
      return List.of();
    } catch (IOException failure) {
      throw new UncheckedIOException("Cannot list the Iceberg tables in " + folder, failure);
    }
  }
}
