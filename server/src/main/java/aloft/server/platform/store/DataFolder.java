package aloft.server.platform.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import aloft.server.platform.PrivateFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The folder that one server keeps everything in, locked against a second. */
public final class DataFolder implements Closeable {
  public static final String DATABASE = "aloft.db";
  public static final String KEY = "secret.key";
  public static final String NOTES = "notebook";
  public static final String BLOBS = "blobs";
  public static final String WAREHOUSE = "warehouse";

  /** The workers' working directory, which has the uploaded files. */
  public static final String WORK = "work";

  public static final Path UPLOADS = Path.of(WORK, "files");

  public static final String SERVER_FILE = "server.json";

  /** The name of the database until a restore is complete. */
  public static final String RESTORING = "aloft.db.restoring";

  static final String SEARCH_INDEX = "search.db";
  static final String AUDIT_LOG = "logs/audit.jsonl";

  private static final String LOCK = "lock";

  private final Path root;
  private final FileChannel lock;
  private final FileLock serving;

  public DataFolder(Path root) throws IOException {
    this.root = root.toAbsolutePath().normalize();
    PrivateFiles.createFolder(this.root);
    lock = FileChannel.open(this.root.resolve(LOCK), CREATE, WRITE);
    serving = lock.tryLock(0, 1, false);
    if (serving == null) {
      lock.close();
      throw new IOException(
          "Another Aloft is using " + this.root + ". Stop it, or choose a folder with --data.");
    }
    // This second lock is held to the very end, so a server that is stopping is waited for.
    lock.lock(1, 1, false);
    // The folder may have been made by someone else, open to all.
    for (Path folder :
        List.of(
            notes(),
            this.root.resolve("logs"),
            fullTexts(),
            blobs(),
            this.root.resolve(WAREHOUSE))) {
      PrivateFiles.createFolder(folder);
    }
  }

  /**
   * Returns nothing if a server is using the folder. Otherwise, a server that starts waits until
   * the result is closed. A process must not ask this about a folder that it has locked itself,
   * since closing any descriptor of a file releases all of its locks on that file.
   */
  static Optional<Closeable> holdIfUnused(Path root) throws IOException {
    if (Files.notExists(root.resolve(LOCK))) {
      return Optional.of(() -> {});
    }
    FileChannel lock = FileChannel.open(root.resolve(LOCK));
    if (lock.tryLock(1, 1, true) != null) {
      return Optional.of(lock);
    }
    lock.close();
    return Optional.empty();
  }

  /** Whether another process has locked the folder. See {@link #holdIfUnused}. */
  public static boolean isInUse(Path root) throws IOException {
    try (Closeable hold = holdIfUnused(root).orElse(null)) {
      return hold == null;
    }
  }

  /** Whether it is the link to its uploads that a server makes in its own working directory. */
  public static boolean isLinkToUploads(Path path) {
    try {
      return path.endsWith(UPLOADS.getFileName()) && Files.readSymbolicLink(path).endsWith(UPLOADS);
    } catch (IOException noLink) {
      return false;
    }
  }

  public Path root() {
    return root;
  }

  public Path notes() {
    return root.resolve(NOTES);
  }

  public Path database() {
    return root.resolve(DATABASE);
  }

  public Path searchIndex() {
    return root.resolve(SEARCH_INDEX);
  }

  public Path token() {
    return root.resolve("token");
  }

  public Path serverLog() {
    return root.resolve("logs/server.log");
  }

  public Path auditLog() {
    return root.resolve(AUDIT_LOG);
  }

  public Path workerLogs() {
    return root.resolve("logs/workers");
  }

  public Path scheduledRuns() {
    return root.resolve("scheduled-runs");
  }

  /** Uploads wait here until they are complete. */
  public Path uploadsInProgress() {
    return root.resolve(WORK).resolve(".uploads");
  }

  /** The outputs of the runs that notes have started with {@code z.call}. */
  public Path calls() {
    return root.resolve("calls");
  }

  public Path tables() {
    return root.resolve("tables");
  }

  /** A cache of the notes' large outputs, which their files also hold. */
  public Path blobs() {
    return root.resolve(BLOBS);
  }

  /** The outputs of text notes, which no other file holds. */
  public Path sidecars() {
    return root.resolve("text-notes");
  }

  public Path fullTexts() {
    return root.resolve("output");
  }

  /** From now on the next server waits for this one, and is not refused. */
  public void announceStop() throws IOException {
    serving.release();
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
