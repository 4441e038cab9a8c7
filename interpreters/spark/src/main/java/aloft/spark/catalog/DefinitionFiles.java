package aloft.spark.catalog;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import aloft.spark.catalog.Definitions.Definition;
import com.google.common.base.Suppliers;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** The folder {@code _catalog} in the warehouse, which any number of workers may share. */
final class DefinitionFiles {
  private static final String EXTENSION = ".json";

  private final Path folder;
  private final Path revisionFile;
  private final Supplier<DefinitionJson> json;

  DefinitionFiles(Path warehouse) {
    folder = warehouse.resolve("_catalog");
    revisionFile = folder.resolve("revision");
    json = Suppliers.memoize(() -> new DefinitionJson(warehouse));
  }

  /** Differs after every change. */
  String revision() throws IOException {
    return Files.exists(revisionFile) ? Files.readString(revisionFile) : "";
  }

  /** Keeps other workers out until it is closed. */
  FileChannel lock() throws IOException {
    FileChannel channel =
        FileChannel.open(Files.createDirectories(folder).resolve("lock"), CREATE, WRITE);
    channel.lock();
    return channel;
  }

  /** A file that cannot be read stays as it is, and its table is missing until it is mended. */
  Definitions read() throws IOException {
    SortedMap<String, Definition> all = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + EXTENSION)) {
      for (Path file : files) {
        byte[] content = Files.readAllBytes(file);
        try {
          all.put(file.getFileName().toString(), json.get().read(content));
        } catch (IOException damaged) {
          LoggerFactory.getLogger(getClass()).warn("Cannot read {}: {}", file, damaged.toString());
        }
      }
    }
    return new Definitions(all);
  }

  /** Writes what differs, and returns the new revision. */
  String write(Definitions before, Definitions after) throws IOException {
    // First, so that other workers read again even if this one dies in the middle.
    String revision = UUID.randomUUID().toString();
    Files.writeString(revisionFile, revision);
    for (Map.Entry<String, Definition> entry : after.byFileName().entrySet()) {
      if (!entry.getValue().equals(before.byFileName().get(entry.getKey()))) {
        Path staged = folder.resolve("staged");
        Files.write(
            staged, json.get().write(entry.getValue()), CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
        Files.move(staged, folder.resolve(entry.getKey() + EXTENSION), ATOMIC_MOVE);
      }
    }
    for (String name : before.byFileName().keySet()) {
      if (!after.byFileName().containsKey(name)) {
        Files.deleteIfExists(folder.resolve(name + EXTENSION));
      }
    }
    return revision;
  }
}
