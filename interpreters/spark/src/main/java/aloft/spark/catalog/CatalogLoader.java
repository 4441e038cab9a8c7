package aloft.spark.catalog;

import aloft.spark.versions.Internals;
import java.util.List;
import org.apache.spark.sql.catalyst.catalog.CatalogDatabase;
import org.apache.spark.sql.catalyst.catalog.CatalogFunction;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;
import scala.collection.mutable.HashMap;

/**
 * Puts saved definitions into Spark's in-memory catalog without touching any file system. The
 * catalog's own methods create a folder for each database and partition, which fails if the file
 * system is not configured yet, and brings back folders that someone has deleted. So this class
 * fills the catalog's private maps instead.
 */
record CatalogLoader(InMemoryCatalog catalog) {
  /** Replaces a database of the same name, which must still be empty. */
  void addDatabase(CatalogDatabase database) {
    databases().put(database.name(), Internals.createInner(catalog, "DatabaseDesc", database));
  }

  void addTable(CatalogTable table, List<CatalogTablePartition> partitions) {
    catalog.requireDbExists(table.database());
    Object entry = Internals.createInner(catalog, "TableDesc", table);
    HashMap<Object, Object> bySpec = Internals.read(entry, "partitions");
    partitions.forEach(partition -> bySpec.put(partition.spec(), partition));
    HashMap<String, Object> tables = Internals.read(databases().apply(table.database()), "tables");
    tables.put(table.identifier().table(), entry);
  }

  void addFunction(String database, CatalogFunction function) {
    catalog.createFunction(database, function);
  }

  private HashMap<String, Object> databases() {
    return Internals.read(catalog, "catalog");
  }
}
