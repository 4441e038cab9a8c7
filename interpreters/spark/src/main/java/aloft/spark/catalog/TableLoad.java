package aloft.spark.catalog;

import aloft.spark.versions.Internals;
import aloft.spark.versions.Sequences;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import scala.Option;
import scala.collection.immutable.Map;
import scala.collection.immutable.Map$;

/**
 * Puts files into a Hive table and records their partitions. That is all that {@code LOAD DATA}
 * does, and it is the last step of an {@code INSERT}.
 */
final class TableLoad {
  private final ExternalCatalog catalog;
  private final CatalogTable table;
  private final List<String> partitionColumns;
  private final Configuration hadoop;
  private final List<CatalogTablePartition> created = new ArrayList<>();
  private final List<CatalogTablePartition> altered = new ArrayList<>();

  TableLoad(ExternalCatalog catalog, CatalogTable table, Configuration hadoop) {
    this.catalog = catalog;
    this.table = table;
    this.hadoop = hadoop;
    partitionColumns = Sequences.from(table, "partitionColumnNames");
  }

  void intoTable(Path source, boolean overwrite, boolean keepSource) throws IOException {
    new DataFolder(new Path(table.location()), hadoop).add(source, overwrite, keepSource);
  }

  void intoPartition(Path source, Map<String, String> spec, boolean overwrite, boolean keepSource)
      throws IOException {
    fill(source, spec, overwrite, keepSource);
    savePartitions();
  }

  /** The source has a level of folders, named {@code column=value}, for each dynamic column. */
  void intoDynamicPartitions(
      Path source, Map<String, String> spec, boolean overwrite, int dynamicColumns)
      throws IOException {
    try {
      fillEach(source, spec, overwrite, partitionColumns.size() - dynamicColumns);
    } finally {
      savePartitions();
    }
  }

  private void fillEach(Path source, Map<String, String> spec, boolean overwrite, int column)
      throws IOException {
    if (column == partitionColumns.size()) {
      fill(source, spec, overwrite, false);
      return;
    }
    for (FileStatus child : source.getFileSystem(hadoop).listStatus(source)) {
      String[] columnAndValue = child.getPath().getName().split("=", 2);
      if (child.isDirectory() && columnAndValue.length == 2) {
        String value = ExternalCatalogUtils.unescapePathName(columnAndValue[1]);
        Map<String, String> longer = Internals.updated(spec, partitionColumns.get(column), value);
        fillEach(child.getPath(), longer, overwrite, column + 1);
      }
    }
  }

  private void fill(Path source, Map<String, String> spec, boolean overwrite, boolean keepSource)
      throws IOException {
    Option<CatalogTablePartition> existing =
        catalog.getPartitionOption(table.database(), table.identifier().table(), spec);
    Path folder = existing.isDefined() ? new Path(existing.get().location()) : folderFor(spec);
    new DataFolder(folder, hadoop).add(source, overwrite, keepSource);
    // The new files are in the table's format, whichever format the partition had.
    CatalogStorageFormat storage =
        Internals.copy(table.storage(), "locationUri", Option.apply(folder.toUri()));
    if (existing.isEmpty()) {
      created.add(
          new CatalogTablePartition(
              spec, storage, Map$.MODULE$.empty(), System.currentTimeMillis(), -1, Option.empty()));
    } else if (!existing.get().storage().equals(storage) || existing.get().stats().isDefined()) {
      CatalogTablePartition withoutStatistics =
          Internals.copy(existing.get(), "stats", Option.empty());
      altered.add(Internals.copy(withoutStatistics, "storage", storage));
    }
  }

  /** Hive writes the names of columns in lower case. */
  private Path folderFor(Map<String, String> spec) {
    Path folder = new Path(table.location());
    for (String column : partitionColumns) {
      String name = column.toLowerCase(Locale.ROOT);
      folder =
          new Path(folder, ExternalCatalogUtils.getPartitionPathString(name, spec.apply(column)));
    }
    return folder;
  }

  private void savePartitions() {
    String name = table.identifier().table();
    if (!created.isEmpty()) {
      // Another worker may have created the same partitions meanwhile.
      Sequences.call(
          catalog, "createPartitions", table.database(), name, Sequences.of(created), true);
    }
    if (!altered.isEmpty()) {
      Sequences.call(catalog, "alterPartitions", table.database(), name, Sequences.of(altered));
    }
  }
}
