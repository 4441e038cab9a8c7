package aloft.spark.catalog;

import aloft.spark.catalog.Definitions.Definition;
import com.google.common.base.Throwables;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A catalog's definitions, each as a file in its folder. */
final class DefinitionFiles {
  private final CatalogFolder folder;
  private final Path localWarehouse;
  private @Nullable DefinitionJson json;

  DefinitionFiles(CatalogFolder folder, Path localWarehouse) {
    this.folder = folder;
    this.localWarehouse = localWarehouse;
  }

  /** Made on first use, since it is slow to make. */
  private DefinitionJson json() {
    if (json == null) {
      json = new DefinitionJson(localWarehouse);
    }
    return json;
  }

  /** Differs after every change. */
  String revision() throws IOException {
    return folder.revision();
  }

  /** Keeps other workers out until it is closed. */
  Closeable lock() throws IOException {
    return folder.lock();
  }

  /** Loads every definition that it can, and returns the files of the others. */
  UnloadedFiles load(CatalogLoader loader) throws IOException {
    Map<String, String> reasons = new TreeMap<>();
    for (String name : new TreeSet<>(folder.names())) {
      if (name.endsWith(Definitions.EXTENSION)) {
        byte[] content = folder.read(name);
        try {
          Definition definition = json().read(content);
          if (!definition.fileName().equals(name)) {
            throw new IOException("Its content belongs in " + definition.fileName() + ".");
          }
          definition.addTo(loader);
        } catch (Exception | LinkageError failure) {
          reasons.put(name, Throwables.getRootCause(failure).toString());
          LoggerFactory.getLogger(getClass())
              .warn("Cannot load {} in {}: {}", name, folder.folder(), failure.toString());
        }
      }
    }
    return new UnloadedFiles(folder, reasons);
  }

  /** Writes what differs, and returns the new revision. */
  String write(Definitions before, Definitions after) throws IOException {
    // First, so that other workers read again even if this one dies in the middle.
    String revision = UUID.randomUUID().toString();
    folder.setRevision(revision);
    List<Definition> changed = after.notIn(before);
    Set<String> existing = changed.isEmpty() ? Set.of() : Set.copyOf(folder.names());
    for (Definition definition : changed) {
      String name = definition.fileName();
      folder.write(
          name, json().write(definition, existing.contains(name) ? folder.read(name) : null));
    }
    for (String name : before.byFileName().keySet()) {
      if (!after.byFileName().containsKey(name)) {
        folder.delete(name);
      }
    }
    return revision;
  }
}
