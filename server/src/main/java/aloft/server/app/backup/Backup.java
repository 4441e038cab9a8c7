package aloft.server.app.backup;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import aloft.server.notes.blob.Blob;
import aloft.server.notes.files.NoteFolder;
import aloft.server.notes.files.NoteLocations;
import aloft.server.platform.PrivateFiles;
import aloft.server.platform.Version;
import aloft.server.platform.store.DataFolder;
import aloft.server.platform.store.DatabaseCopy;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.eclipse.jetty.util.IO;

/**
 * Writes a data folder and its notes into one archive.
 *
 * <p>The backup holds what a crash at one instant would leave, so the restored server recovers as
 * it does after {@code kill -9}. To find such an instant, it takes the database's write lock, which
 * makes the server wait before its next change, and {@linkplain PinnedFiles pins} the notes until
 * two listings agree. It lets the server go on before it copies anything. So it needs no token and
 * nothing of the server, and works just as well when none runs.
 */
public final class Backup {
  /** The file system's own folder, which only root can read. */
  static final String LOST_AND_FOUND = "lost+found";

  private static final Duration MAX_WAIT = Duration.ofMinutes(1);
  private static final Duration RETRY_DELAY = Duration.ofMillis(200);
  private static final int LISTINGS_PER_ATTEMPT = 5;

  /**
   * In the data folder, these are caches, logs and what belongs to a running server, or they are
   * copied in a way of their own. Everything else is in the backup.
   */
  private static final Pattern NOT_PLAIN_DATA =
      Pattern.compile(
          "(aloft\\.db|search\\.db)(-.*)?|secret\\.key.*|token.*|lock|server\\.(json|new)"
              + "|keep-workers|logs/(?!audit\\.jsonl).+|launches|repositories|archives|dependencies"
              + "|tables/(copies|drafts|spill)|notebook|warehouse"
              + "|work/(?!files(/|$)).+|ssh-work");

  /** Git's locks would block the restored repository. The hidden files are saves in progress. */
  private static final Pattern TRANSIENT = Pattern.compile(".*/(\\.git/.*\\.lock|\\.[^/]*\\.tmp)");

  private final Path data;
  private final Path notes;
  private final boolean withKey;
  private final Consumer<String> report;

  /** The report gets the sentences that the user has to read. */
  public Backup(Path data, Path notes, boolean withKey, Consumer<String> report)
      throws IOException {
    this.data = existing(data, "--data");
    this.notes = existing(notes, "--notes");
    this.withKey = withKey;
    this.report = report;
  }

  private static Path existing(Path folder, String option) throws IOException {
    if (!Files.isDirectory(folder) || !Files.isReadable(folder)) {
      throw new IOException(
          "There is no folder %s that this account can read. Name the right one with %s, and make the backup as the server's account."
              .formatted(folder, option));
    }
    return folder.toRealPath();
  }

  /** The file appears, or is replaced, only once the backup is complete and on the disk. */
  public void writeTo(Path given) throws IOException {
    Path file = checkTarget(given.toAbsolutePath());
    Path staging = Files.createTempDirectory(file.resolveSibling(""), ".aloft-backup-");
    Thread cleanUp = new Thread(() -> IO.delete(staging));
    Runtime.getRuntime().addShutdownHook(cleanUp);
    try {
      Path staged = staging.resolve("archive");
      write(staged, new DatabaseCopy(staging.resolve(DataFolder.DATABASE)));
      PrivateFiles.sync(staged);
      Files.move(staged, file, ATOMIC_MOVE);
      PrivateFiles.sync(file.resolveSibling(""));
    } catch (AccessDeniedException denied) {
      throw new IOException(
          "No backup was written. This account may not read %s. Make the backup as the server's account."
              .formatted(denied.getFile()),
          denied);
    } catch (IOException failure) {
      throw new IOException(
          "No backup was written to " + given + ". " + failure.getMessage(), failure);
    } finally {
      IO.delete(staging);
      Runtime.getRuntime().removeShutdownHook(cleanUp);
    }
  }

  private Path checkTarget(Path given) throws IOException {
    Path folder = given.resolveSibling("");
    if ((Files.exists(given) && !Files.isRegularFile(given))
        || !Files.isDirectory(folder)
        || !Files.isWritable(folder)) {
      throw new IOException(
          "Cannot write %s. Name a file in a folder that this account can write to."
              .formatted(given));
    }
    Path file =
        Files.exists(given) ? given.toRealPath() : folder.toRealPath().resolve(given.getFileName());
    if (file.startsWith(data) || file.startsWith(notes)) {
      throw new IOException(
          given + " is inside a folder that is being backed up. Name a file elsewhere.");
    }
    return file;
  }

  private void write(Path file, DatabaseCopy database) throws IOException {
    SecretKeyFile key = SecretKeyFile.in(data);
    try (PinnedFiles ofData = new PinnedFiles(List.of(data), this::isLeftOutOfData);
        PinnedFiles ofNotes = new PinnedFiles(List.of(notes), this::isLeftOutOfNotes)) {
      capture(database, ofData, ofNotes);
      checkNotes(database, ofNotes);
      Manifest manifest =
          new Manifest(
              Manifest.FORMAT_VERSION,
              Version.current(),
              Instant.now().toString(),
              data.toString(),
              notes.toString(),
              key.digest());
      try (ArchiveWriter archive = new ArchiveWriter(file, manifest)) {
        ofNotes.writeTo(archive, notes, DataFolder.NOTES + "/", path -> true);
        ofData.writeTo(archive, data, "", withoutCachedBlobs(database));
        ofNotes.close();
        ofData.close();
        archive.add(DataFolder.DATABASE, database.file());
        if (withKey && key.exists()) {
          archive.add(DataFolder.KEY, key.file());
        }
        new WarehouseBackup(data.resolve(DataFolder.WAREHOUSE), archive, report).write();
        archive.finish();
      }
    }
    reportHistoryElsewhere();
    reportKey(key, database.hasSecrets());
  }

  private void capture(DatabaseCopy database, PinnedFiles ofData, PinnedFiles ofNotes)
      throws IOException {
    if (Files.exists(data.resolve(DataFolder.DATABASE))) {
      // Most files are opened now, so that the server waits only for the listings.
      ofData.refresh();
      ofNotes.refresh();
    }
    Instant deadline = Instant.now().plus(MAX_WAIT);
    while (!database.takeFrom(data, () -> pin(ofData, ofNotes))) {
      if (Instant.now().isAfter(deadline)) {
        throw new IOException(
            "The files in %s keep changing. Try again when no other program is writing there."
                .formatted(notes));
      }
      LockSupport.parkNanos(RETRY_DELAY.toNanos());
    }
  }

  /** An empty folder is what a disk that is not mounted looks like. */
  private void checkNotes(DatabaseCopy database, PinnedFiles ofNotes) throws IOException {
    long count = ofNotes.paths().filter(NoteFolder::isNote).count();
    if (count == 0 && database.hasRecordsOf(NoteLocations.COLLECTION)) {
      throw new IOException(
          ("The database knows of notes, but %s has none. Mount its disk, or name the right folder"
                  + " with --notes. If you have removed them all by hand, create a note first.")
              .formatted(notes));
    }
    report.accept(count == 1 ? "It holds 1 note." : "It holds " + count + " notes.");
  }

  /** The data folder's files need no second listing, since they never move and may still grow. */
  private static boolean pin(PinnedFiles ofData, PinnedFiles ofNotes) throws IOException {
    for (int listing = 0; listing < LISTINGS_PER_ATTEMPT; listing++) {
      if (ofNotes.refresh()) {
        ofData.refresh();
        return true;
      }
    }
    return false;
  }

  /** A blob is only a cache, unless it belongs to an output that is not in its note's file yet. */
  private Predicate<Path> withoutCachedBlobs(DatabaseCopy database) throws IOException {
    Set<String> unsaved = new HashSet<>();
    database.readJournal(json -> unsaved.addAll(Blob.namesIn(json)));
    Path blobs = data.resolve(DataFolder.BLOBS);
    return path -> !path.startsWith(blobs) || unsaved.contains(String.valueOf(path.getFileName()));
  }

  private boolean isLeftOutOfData(Path path) {
    return !path.equals(data)
        && (path.equals(notes)
            || isNotPlainData(path)
            || path.endsWith(LOST_AND_FOUND)
            || isLinkAmongUploads(path));
  }

  /** Code can make such a link, and it may lead anywhere. */
  private boolean isLinkAmongUploads(Path path) {
    return DataFolder.isLinkToUploads(path)
        || (path.startsWith(data.resolve(DataFolder.UPLOADS)) && Files.isSymbolicLink(path));
  }

  private boolean isNotPlainData(Path path) {
    return path.startsWith(data) && NOT_PLAIN_DATA.matcher(data.relativize(path) + "").matches();
  }

  /** The data folder may be inside the notes folder, or be that folder. */
  private boolean isLeftOutOfNotes(Path path) {
    return DataFolder.isLinkToUploads(path)
        || (!path.equals(notes)
            && (path.equals(data)
                || isNotPlainData(path)
                || path.endsWith(LOST_AND_FOUND)
                || TRANSIENT.matcher(path.toString()).matches()
                || isLinkToRepository(path)));
  }

  /** Restored, such a file would have revisions saved in the original's repository. */
  private static boolean isLinkToRepository(Path path) {
    return path.endsWith(".git") && Files.isRegularFile(path);
  }

  private void reportHistoryElsewhere() {
    if (notes.startsWith(data) || Files.isDirectory(notes.resolve(".git"))) {
      return;
    }
    for (Path above = notes; above != null; above = above.getParent()) {
      if (Files.exists(above.resolve(".git"))) {
        report.accept(
            "The git repository of %s is outside the notes folder, so its revisions are not in the backup. Push or copy that repository too."
                .formatted(above));
        return;
      }
    }
  }

  private void reportKey(SecretKeyFile key, boolean needed) {
    if (withKey && key.exists()) {
      report.accept(
          "The backup holds secret.key, so whoever can read it can read the stored credentials.");
    } else if (needed) {
      report.accept(
          ("The backup does not hold secret.key, which its encrypted settings and credentials need."
                  + " Keep a copy of %s in another place, or add --with-key.")
              .formatted(key.file()));
    } else {
      report.accept(
          "The backup does not hold secret.key, and needs none, since nothing in it is encrypted.");
    }
  }
}
