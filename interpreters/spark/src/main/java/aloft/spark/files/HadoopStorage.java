package aloft.spark.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.api.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Hadoop's file systems. {@code dbfs:/x} is {@code /x} on the default one, as it is for Spark. */
public record HadoopStorage(Configuration configuration) implements Storage {
  private static final String DBFS = "dbfs:";
  private static final int MAX_HEAD_BYTES = 16 << 20;

  private record Place(FileSystem system, Path path) {
    boolean isFolder() throws IOException {
      return system.exists(path) && system.getFileStatus(path).isDirectory();
    }
  }

  /**
   * Lets Spark read and write {@code dbfs:} paths, unless the site has a use for these settings.
   */
  public static void offerDbfs(Configuration configuration) {
    String mounts = "fs.viewfs.mounttable.default.";
    String root = configuration.get("fs.defaultFS", "file:///").replaceFirst("(?<!/)$", "/");
    if (configuration.get("fs.dbfs.impl") == null
        && !root.startsWith("viewfs:")
        && configuration.getPropsWithPrefix(mounts).isEmpty()) {
      configuration.set("fs.dbfs.impl", "org.apache.hadoop.fs.viewfs.ViewFileSystemOverloadScheme");
      configuration.set(mounts + "linkFallback", root);
    }
  }

  private Place place(String written) throws IOException {
    if (written.isBlank()) {
      throw new IOException("The path is empty.");
    }
    Path path = new Path(written.replaceFirst("^" + DBFS + "/*", "/"));
    FileSystem system = path.getFileSystem(configuration);
    return new Place(system, system.makeQualified(path));
  }

  @Override
  public List<Entry> list(String path) throws IOException {
    Place place = place(path);
    return Arrays.stream(place.system.listStatus(place.path))
        .map(status -> entry(status, path.startsWith(DBFS)))
        .sorted(Comparator.comparing(Entry::name))
        .toList();
  }

  private static Entry entry(FileStatus status, boolean inDbfs) {
    Path path = status.getPath();
    String slash = status.isDirectory() ? "/" : "";
    return new Entry(
        (inDbfs ? DBFS + path.toUri().getPath() : path.toString()) + slash,
        path.getName() + slash,
        status.isDirectory() ? 0 : status.getLen(),
        status.getModificationTime());
  }

  @Override
  public String head(String path, int maxBytes) throws IOException {
    if (maxBytes < 0 || maxBytes > MAX_HEAD_BYTES) {
      throw new IOException("head reads from 0 to " + MAX_HEAD_BYTES + " bytes.");
    }
    Place place = place(path);
    try (InputStream file = place.system.open(place.path)) {
      return new String(file.readNBytes(maxBytes), UTF_8);
    }
  }

  @Override
  public void put(String path, String contents, boolean overwrite) throws IOException {
    Place place = place(path);
    if (!overwrite && place.system.exists(place.path)) {
      throw new IOException(
          path + " already exists. Ask for it to be overwritten, or choose another path.");
    }
    try (OutputStream file = forWriting(place).create(place.path, overwrite)) {
      file.write(contents.getBytes(UTF_8));
    }
  }

  /**
   * On the local disk Hadoop keeps a hidden checksum beside each file, and cannot read the file
   * once another program has changed it. So none is written, and an earlier one is removed.
   */
  private static FileSystem forWriting(Place place) throws IOException {
    if (place.system instanceof LocalFileSystem local) {
      local.getRaw().delete(local.getChecksumFile(place.path), false);
      return local.getRaw();
    }
    return place.system;
  }

  @Override
  public void copy(String from, String to, boolean recurse) throws IOException {
    Place source = source(from, recurse);
    copy(source, target(source, to));
  }

  /** A folder's contents are added to the target, whether or not that exists already. */
  private void copy(Place source, Place target) throws IOException {
    if (source.isFolder()) {
      makeFolders(target);
      for (FileStatus child : source.system.listStatus(source.path)) {
        copy(
            new Place(source.system, child.getPath()),
            new Place(target.system, new Path(target.path + "/" + child.getPath().getName())));
      }
    } else {
      FileUtil.copy(
          source.system, source.path, forWriting(target), target.path, false, true, configuration);
    }
  }

  @Override
  public void move(String from, String to, boolean recurse) throws IOException {
    Place source = source(from, recurse);
    Place target = target(source, to);
    boolean renamed =
        source.system.getUri().equals(target.system.getUri())
            && !target.system.exists(target.path)
            && target.system.mkdirs(target.path.getParent())
            && source.system.rename(source.path, target.path);
    if (!renamed) {
      copy(source, target);
      remove(from, true);
    }
  }

  private Place source(String path, boolean recurse) throws IOException {
    Place source = place(path);
    if (!source.system.exists(source.path)) {
      throw new FileNotFoundException("There is no file or folder at " + path + ".");
    } else if (source.isFolder() && !recurse) {
      throw needsRecurse(path);
    }
    return source;
  }

  /** A file goes into a folder that is named as its target. */
  private Place target(Place source, String path) throws IOException {
    Place target = place(path);
    if (!source.isFolder() && (path.endsWith("/") || target.isFolder())) {
      target = place(target.path + "/" + source.path.getName());
    }
    for (Path above = target.path; above != null; above = above.getParent()) {
      if (above.equals(source.path)) {
        throw new IOException(
            "Cannot copy or move " + source.path + " onto itself or into itself.");
      }
    }
    return target;
  }

  @Override
  public boolean remove(String path, boolean recurse) throws IOException {
    Place place = place(path);
    if (place.path.isRoot()) {
      throw new IOException("The root of a file system cannot be removed. Name a folder in it.");
    } else if (!place.system.exists(place.path)) {
      return false;
    } else if (!recurse && place.isFolder() && place.system.listStatus(place.path).length > 0) {
      throw needsRecurse(path);
    } else if (!place.system.delete(place.path, recurse)) {
      throw new IOException("Cannot remove " + path + ". Check its permissions.");
    }
    return true;
  }

  private static IOException needsRecurse(String path) {
    return new IOException(
        path
            + " is a folder. To include all that is in it, set recurse to true, or give %fs the option -r.");
  }

  @Override
  public void makeFolders(String path) throws IOException {
    makeFolders(place(path));
  }

  private static void makeFolders(Place place) throws IOException {
    if (!place.system.mkdirs(place.path)) {
      throw new IOException("Cannot make the folder " + place.path + ". Check its permissions.");
    }
  }
}
