package aloft.spark.catalog;

import aloft.spark.versions.Internals;
import aloft.spark.versions.Sequences;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils$;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Map;

/**
 * Changes Spark's in-memory catalog, and corrects the cases in which that treats partitions
 * differently from a Hive metastore. Most of them would make a partition lose its rows.
 */
record PartitionChanges(ExternalCatalog catalog, Configuration hadoop) {
  /** The arguments of all the corrected methods start with a database and a table. */
  @Nullable Object invoke(Method method, Object[] arguments)
      throws ReflectiveOperationException, IOException {
    switch (method.getName()) {
      case "createPartitions" -> {
        boolean ignoreIfExists = (boolean) arguments[3];
        if (ignoreIfExists) {
          arguments[2] = withoutExisting(table(arguments), Sequences.asList(arguments[2]));
        }
      }
      case "dropPartitions" ->
          arguments[2] = fullSpecs(table(arguments), Sequences.asList(arguments[2]));
      case "renameTable" -> {
        renameTable(table(arguments), (String) arguments[2]);
        return null;
      }
      case "renamePartitions" -> {
        renamePartitions(table(arguments), arguments[2], arguments[3]);
        return null;
      }
      default -> {}
    }
    return method.invoke(catalog, arguments);
  }

  private CatalogTable table(Object[] arguments) {
    return catalog.getTable((String) arguments[0], (String) arguments[1]);
  }

  /** {@code ADD IF NOT EXISTS} must leave an existing partition's location as it is. */
  private Object withoutExisting(CatalogTable table, List<CatalogTablePartition> partitions) {
    String name = table.identifier().table();
    return Sequences.of(
        partitions.stream()
            .filter(
                each -> catalog.getPartitionOption(table.database(), name, each.spec()).isEmpty())
            .toList());
  }

  /** A spec that names only some of the columns stands for all the partitions that match it. */
  private Object fullSpecs(CatalogTable table, List<Map<String, String>> specs) {
    int columns = table.partitionSchema().length();
    Set<Object> full = new LinkedHashSet<>();
    for (Map<String, String> spec : specs) {
      List<CatalogTablePartition> matches =
          spec.size() < columns ? partitions(table, Option.apply(spec)) : List.of();
      matches.forEach(match -> full.add(match.spec()));
      if (matches.isEmpty()) {
        full.add(spec);
      }
    }
    return Sequences.of(List.copyOf(full));
  }

  /** The catalog garbles the location of a partition whose path has a space or a percent sign. */
  private void renameTable(CatalogTable table, String newName) {
    List<CatalogTablePartition> before = partitions(table, Option.empty());
    catalog.renameTable(table.database(), table.identifier().table(), newName);
    CatalogTable renamed = catalog.getTable(table.database(), newName);
    List<CatalogTablePartition> after = new ArrayList<>();
    for (CatalogTablePartition partition : before) {
      String oldFolder = new Path(table.location()) + "/";
      String location = new Path(partition.location()).toString();
      if (location.startsWith(oldFolder)) {
        location = new Path(renamed.location()) + "/" + location.substring(oldFolder.length());
      }
      after.add(movedTo(new Path(location), partition));
    }
    alter(renamed, after);
  }

  /**
   * The catalog creates a managed partition's new folder before it renames the old one, which HDFS
   * then moves inside it. So the catalog renames the partitions as an external table's, which moves
   * nothing, and this method moves the folders.
   */
  private void renamePartitions(CatalogTable table, Object oldSpecs, Object newSpecs)
      throws IOException {
    renameDefinitions(table, oldSpecs, newSpecs);
    if (!table.tableType().equals(CatalogTableType.MANAGED())) {
      return;
    }
    try {
      for (Map<String, String> spec : Sequences.<Map<String, String>>asList(newSpecs)) {
        moveFolder(table, spec);
      }
    } catch (IOException | RuntimeException failure) {
      // In its old folder, the partition would share its rows with the next one of its old name.
      renameDefinitions(table, newSpecs, oldSpecs);
      throw failure;
    }
  }

  private void renameDefinitions(CatalogTable table, Object oldSpecs, Object newSpecs) {
    String name = table.identifier().table();
    catalog.alterTable(Internals.copy(table, "tableType", CatalogTableType.EXTERNAL()));
    try {
      Sequences.call(catalog, "renamePartitions", table.database(), name, oldSpecs, newSpecs);
    } finally {
      catalog.alterTable(table);
    }
  }

  /** Moves a partition to the folder that its spec names. */
  private void moveFolder(CatalogTable table, Map<String, String> spec) throws IOException {
    CatalogTablePartition partition =
        catalog.getPartition(table.database(), table.identifier().table(), spec);
    Path from = new Path(partition.location());
    Path to =
        (Path)
            Sequences.call(
                ExternalCatalogUtils$.MODULE$,
                "generatePartitionPath",
                spec,
                Sequences.call(table, "partitionColumnNames"),
                new Path(table.location()));
    FileSystem files = from.getFileSystem(hadoop);
    files.mkdirs(to.getParent());
    if (files.exists(to) || (files.exists(from) && !files.rename(from, to))) {
      throw new IOException(
          "The partition keeps its name, since its folder %s could not be moved to %s. If that folder exists, remove it."
              .formatted(from, to));
    }
    alter(table, List.of(movedTo(to, partition)));
  }

  private List<CatalogTablePartition> partitions(CatalogTable table, Option<?> spec) {
    return Sequences.from(
        catalog, "listPartitions", table.database(), table.identifier().table(), spec);
  }

  private void alter(CatalogTable table, List<CatalogTablePartition> partitions) {
    String name = table.identifier().table();
    Sequences.call(catalog, "alterPartitions", table.database(), name, Sequences.of(partitions));
  }

  private static CatalogTablePartition movedTo(Path folder, CatalogTablePartition partition) {
    return Internals.copy(
        partition,
        "storage",
        Internals.copy(partition.storage(), "locationUri", Option.apply(folder.toUri())));
  }
}
