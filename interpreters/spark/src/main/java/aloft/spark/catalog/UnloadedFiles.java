package aloft.spark.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.catalog.CatalogDatabase;
import org.apache.spark.sql.catalyst.catalog.CatalogFunction;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;

/**
 * The definition files that could not be loaded, with the reason for each. The catalog refuses
 * every call about one of them. Otherwise its name would seem free, and a new table would overwrite
 * the file or the data that it describes.
 */
record UnloadedFiles(CatalogFolder folder, Map<String, String> reasons) {
  /** Says why a call to the catalog must be refused, if it concerns one of these files. */
  Optional<String> objectionTo(String method, Object @Nullable [] arguments) {
    if (reasons.isEmpty() || arguments == null || method.equals("listDatabases")) {
      return Optional.empty();
    }
    return filesOf(method, arguments).stream()
        .filter(reasons::containsKey)
        .findFirst()
        .map(this::describe);
  }

  private List<String> filesOf(String method, Object[] arguments) {
    if (arguments[0] instanceof CatalogDatabase database) {
      return List.of(Definitions.databaseFile(database.name()));
    }
    if (arguments[0] instanceof CatalogTable table) {
      return filesOf(method, new Object[] {table.database(), table.identifier().table()});
    }
    if (!(arguments[0] instanceof String database)) {
      return List.of();
    }
    if (method.equals("dropDatabase")) {
      String prefix = Definitions.filePrefix(database);
      return reasons.keySet().stream().filter(file -> file.startsWith(prefix)).toList();
    }
    List<String> files = new ArrayList<>();
    // The default database exists without a file, and nearly every query looks at it.
    if (!database.equals("default")) {
      files.add(Definitions.databaseFile(database));
    }
    int names = method.matches("list(Tables|Views|Functions)") ? 0 : 1;
    names += method.matches("rename(Table|Function)") ? 1 : 0;
    for (int index = 1; index <= names && index < arguments.length; index++) {
      if (arguments[index] instanceof CatalogFunction function) {
        files.add(Definitions.functionFile(database, function.identifier().funcName()));
      } else if (arguments[index] instanceof String name) {
        files.add(
            method.matches(".*[Ff]unction.*")
                ? Definitions.functionFile(database, name)
                : Definitions.tableFile(database, name));
      }
    }
    return files;
  }

  private String describe(String file) {
    return """
        The saved definition %s in %s could not be loaded: %s
        It has been left as it is. Repair the file, or use the Spark and the libraries that wrote \
        it. To free its name, delete the file.\
        """
        .formatted(file, folder.folder(), reasons.get(file));
  }
}
