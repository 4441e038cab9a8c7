package aloft.spark.catalog;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;

/** The folder that holds the files of a Hive table, or of one of its partitions. */
final class DataFolder {
  private final Configuration hadoop;
  private final FileSystem files;
  private final Path folder;

  DataFolder(Path folder, Configuration hadoop) throws IOException {
    this.hadoop = hadoop;
    files = folder.getFileSystem(hadoop);
    this.folder = files.makeQualified(folder);
  }

  /**
   * Moves or copies files into this folder. An overwrite deletes the earlier files only once all
   * the new ones have arrived, so a failure loses nothing.
   *
   * @param source a file, a folder of files, or a glob that matches those
   */
  void add(Path source, boolean overwrite, boolean keepSource) throws IOException {
    FileSystem sourceFiles = source.getFileSystem(hadoop);
    List<Path> incoming = expand(sourceFiles, source);
    files.mkdirs(folder);
    List<Path> earlier = overwrite ? visibleIn(files, folder) : List.of();
    Map<Path, String> originalNames = new LinkedHashMap<>();
    for (Path file : incoming) {
      originalNames.put(bring(sourceFiles, file, keepSource), file.getName());
    }
    for (Path file : earlier) {
      if (!originalNames.containsKey(file) && !files.delete(file, true) && files.exists(file)) {
        throw new IOException("Cannot delete " + file);
      }
    }
    for (Map.Entry<Path, String> file : originalNames.entrySet()) {
      if (overwrite && !file.getKey().getName().equals(file.getValue())) {
        rename(file.getKey(), file.getValue());
      }
    }
  }

  private static List<Path> expand(FileSystem system, Path source) throws IOException {
    // A partition's value may contain the characters of a glob.
    FileStatus[] matches =
        system.exists(source)
            ? new FileStatus[] {system.getFileStatus(source)}
            : system.globStatus(source);
    if (matches == null) {
      throw new FileNotFoundException(source + " does not exist.");
    }
    List<Path> found = new ArrayList<>();
    for (FileStatus match : matches) {
      found.addAll(
          match.isDirectory() ? visibleIn(system, match.getPath()) : List.of(match.getPath()));
    }
    return found;
  }

  /** Hadoop takes a name that starts with a dot or an underscore for something other than data. */
  private static List<Path> visibleIn(FileSystem system, Path parent) throws IOException {
    return List.of(
        FileUtil.stat2Paths(
            system.listStatus(parent, path -> !path.getName().matches("(?s)[._].*"))));
  }

  /** Returns where the file is now. */
  private Path bring(FileSystem sourceFiles, Path file, boolean keepSource) throws IOException {
    if (!keepSource && sourceFiles.getUri().equals(files.getUri())) {
      Path target = freePath(file.getName());
      if (tryRename(file, target)) {
        return target;
      }
    }
    // Queries must not see a file that is only partly copied.
    Path hidden = new Path(folder, ".loading-" + UUID.randomUUID());
    try {
      FileUtil.copy(sourceFiles, file, files, hidden, false, hadoop);
      Path target = rename(hidden, file.getName());
      if (!keepSource) {
        sourceFiles.delete(file, true);
      }
      return target;
    } finally {
      files.delete(hidden, true);
    }
  }

  /** A viewfs cannot rename a file from one of its mount points to another. */
  private boolean tryRename(Path file, Path target) {
    try {
      return files.rename(file, target);
    } catch (IOException needsCopy) {
      return false;
    }
  }

  private Path rename(Path file, String name) throws IOException {
    Path target = freePath(name);
    if (!files.rename(file, target)) {
      throw new IOException("Cannot rename " + file + " to " + target);
    }
    return target;
  }

  /** A name that is taken gets a number before its extension, which tells the compression. */
  private Path freePath(String name) throws IOException {
    int end = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
    Path path = new Path(folder, name);
    for (int number = 1; files.exists(path); number++) {
      path = new Path(folder, name.substring(0, end) + "_copy_" + number + name.substring(end));
    }
    return path;
  }
}
