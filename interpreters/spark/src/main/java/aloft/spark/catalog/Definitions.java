package aloft.spark.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.spark.versions.Sequences;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.net.URLEncoder;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.catalog.CatalogDatabase;
import org.apache.spark.sql.catalyst.catalog.CatalogFunction;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import scala.Option;

/**
 * All that a catalog holds, by the name of each definition's file. In the order of those names, a
 * database comes before its functions and tables.
 */
record Definitions(SortedMap<String, Definition> byFileName) {

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Database.class, name = "database"),
    @JsonSubTypes.Type(value = Table.class, name = "table"),
    @JsonSubTypes.Type(value = Function.class, name = "function")
  })
  interface Definition {
    String fileName();

    void addTo(CatalogLoader loader);
  }

  record Database(CatalogDatabase database) implements Definition {
    @Override
    public String fileName() {
      return databaseFile(database.name());
    }

    @Override
    public void addTo(CatalogLoader loader) {
      loader.addDatabase(database);
    }
  }

  /** A view is a kind of table. */
  record Table(CatalogTable table, List<CatalogTablePartition> partitions) implements Definition {
    @Override
    public String fileName() {
      return tableFile(table.database(), table.identifier().table());
    }

    @Override
    public void addTo(CatalogLoader loader) {
      loader.addTable(table, partitions);
    }
  }

  record Function(String database, CatalogFunction function) implements Definition {
    @Override
    public String fileName() {
      return functionFile(database, function.identifier().funcName());
    }

    @Override
    public void addTo(CatalogLoader loader) {
      loader.addFunction(database, function);
    }
  }

  static final String EXTENSION = ".json";

  static Definitions of(ExternalCatalog catalog) {
    Definitions all = new Definitions(new TreeMap<>());
    for (String database : Sequences.<String>from(catalog, "listDatabases")) {
      all.add(new Database(catalog.getDatabase(database)));
      for (String table : Sequences.<String>from(catalog, "listTables", database)) {
        List<CatalogTablePartition> partitions =
            Sequences.from(catalog, "listPartitions", database, table, Option.empty());
        all.add(new Table(catalog.getTable(database, table), partitions));
      }
      for (String function : Sequences.<String>from(catalog, "listFunctions", database, "*")) {
        all.add(new Function(database, catalog.getFunction(database, function)));
      }
    }
    return all;
  }

  private void add(Definition definition) {
    byFileName.put(definition.fileName(), definition);
  }

  /** The definitions that the other catalog lacks, or has in another form. */
  List<Definition> notIn(Definitions other) {
    return byFileName.entrySet().stream()
        .filter(entry -> !entry.getValue().equals(other.byFileName.get(entry.getKey())))
        .map(entry -> entry.getValue())
        .toList();
  }

  /** How the names of all of a database's files start. */
  static String filePrefix(String database) {
    return encode(database) + ".";
  }

  static String databaseFile(String database) {
    return filePrefix(database) + "database" + EXTENSION;
  }

  static String tableFile(String database, String table) {
    return filePrefix(database) + "table." + encode(table) + EXTENSION;
  }

  static String functionFile(String database, String function) {
    return filePrefix(database) + "function." + encode(function) + EXTENSION;
  }

  private static String encode(String name) {
    return URLEncoder.encode(name, UTF_8);
  }
}
