package aloft.server.app.backup;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import aloft.server.platform.PrivateFiles;
import aloft.server.platform.store.DataFolder;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.DatabaseCopy;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.eclipse.jetty.util.IO;

/**
 * Unpacks a backup into an empty data folder. The database has another name until all else is on
 * the disk, and no server starts while that name exists. A restore that fails removes its files.
 */
public final class Restore {
  private static final String NOTES_PREFIX = DataFolder.NOTES + "/";

  private final Path data;
  private final Path notes;
  private final Optional<Path> givenKey;
  private final boolean dropSecrets;
  private final Consumer<String> report;
  private final DatabaseCopy database;
  private boolean timesKept = true;

  /** The report gets the sentences that the user has to read. */
  public Restore(
      Path data, Path notes, Optional<Path> key, boolean dropSecrets, Consumer<String> report) {
    this.data = data;
    this.notes = notes;
    this.givenKey = key;
    this.dropSecrets = dropSecrets;
    this.report = report;
    database = new DatabaseCopy(data.resolve(DataFolder.RESTORING));
  }

  public void from(Path file) throws IOException {
    checkEmpty(data, "--data");
    checkEmpty(notes, "--notes");
    List<Path> created = Stream.of(notes, data).filter(Files::notExists).toList();
    try (ArchiveReader archive = ArchiveReader.open(file)) {
      if (givenKey.isPresent() && !new SecretKeyFile(givenKey.get()).exists()) {
        throw new IOException(givenKey.get() + " is not a file that this account can read.");
      } else if (givenKey.isPresent()
          && !new SecretKeyFile(givenKey.get()).belongsTo(archive.manifest)) {
        throw new IOException(
            "%s is not the key of this backup. Name a copy of %s."
                .formatted(givenKey.get(), originalKey(archive.manifest).file()));
      }
      PrivateFiles.createFolder(data);
      // Of two restores into one folder, the second fails here.
      PrivateFiles.createFile(database.file());
      try {
        unpack(archive, file);
      } catch (IOException | RuntimeException failure) {
        contents().forEach(IO::delete);
        created.forEach(IO::delete);
        throw new IOException(
            "Nothing was restored into " + data + ". " + failure.getMessage(), failure);
      }
      reportChanges(archive.manifest);
    }
  }

  private static void checkEmpty(Path folder, String option) throws IOException {
    if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)
        && (!Files.isDirectory(folder) || !contentsOf(folder).isEmpty())) {
      throw new IOException(
          "%s is not an empty folder, and a restore replaces nothing. Choose another with %s."
              .formatted(folder, option));
    }
  }

  /** What the restore has put directly in its folders. */
  private List<Path> contents() throws IOException {
    List<Path> found = new ArrayList<>(contentsOf(data));
    if (!notes.startsWith(data) && Files.isDirectory(notes)) {
      found.addAll(contentsOf(notes));
    }
    return found;
  }

  private static List<Path> contentsOf(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> !file.endsWith(Backup.LOST_AND_FOUND)).toList();
    }
  }

  private void unpack(ArchiveReader archive, Path file) throws IOException {
    PrivateFiles.createFolder(notes);
    for (ZipEntry entry : archive.entries) {
      unpack(archive, entry);
    }
    if (database.version() > Database.VERSION) {
      throw ArchiveReader.newer(file);
    }
    provideKey(archive.manifest);
    for (Path top : contents()) {
      try (Stream<Path> all = Files.walk(top)) {
        for (Path written : all.toList()) {
          PrivateFiles.sync(written);
        }
      }
    }
    PrivateFiles.sync(notes);
    Files.move(database.file(), data.resolve(DataFolder.DATABASE), ATOMIC_MOVE);
    PrivateFiles.sync(data);
  }

  private void unpack(ArchiveReader archive, ZipEntry entry) throws IOException {
    Path target = placeOf(entry.getName());
    Files.createDirectories(
        entry.isDirectory() ? target : target.resolveSibling(""),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    if (entry.isDirectory()) {
      return;
    } else if (!target.equals(database.file())) {
      PrivateFiles.createFile(target);
    }
    try (InputStream content = archive.read(entry);
        OutputStream written = Files.newOutputStream(target)) {
      content.transferTo(written);
    }
    FileMetadata metadata = FileMetadata.of(entry);
    if (metadata.executable()) {
      Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwx------"));
    }
    Files.setLastModifiedTime(target, metadata.modified());
    timesKept &= Files.getLastModifiedTime(target).equals(metadata.modified());
  }

  private Path placeOf(String name) {
    if (name.equals(DataFolder.DATABASE)) {
      return database.file();
    }
    return name.startsWith(NOTES_PREFIX)
        ? notes.resolve(name.substring(NOTES_PREFIX.length()))
        : data.resolve(name);
  }

  private static SecretKeyFile originalKey(Manifest manifest) {
    return SecretKeyFile.in(Path.of(manifest.dataFolder()));
  }

  private void provideKey(Manifest manifest) throws IOException {
    SecretKeyFile restored = SecretKeyFile.in(data);
    SecretKeyFile source = givenKey.map(SecretKeyFile::new).orElse(originalKey(manifest));
    if (dropSecrets) {
      database.dropSecrets();
      report.accept(
          "The stored settings, repositories, credentials and refresh tokens were left out, and so"
              + " were the destinations of alerts.");
    } else if (restored.exists()) {
      report.accept("The backup held secret.key, which is restored too.");
    } else if (source.belongsTo(manifest)) {
      PrivateFiles.write(restored.file(), source.text());
      report.accept(
          "The backup does not hold secret.key, so it was copied from " + source.file() + ".");
    } else if (database.hasSecrets()) {
      report.accept(
          ("The backup does not hold secret.key, and the server will not start until you copy that"
                  + " key to %s. If it is lost, restore into another folder with --drop-secrets.")
              .formatted(restored.file()));
    }
  }

  private void reportChanges(Manifest manifest) throws IOException {
    Path original = Path.of(manifest.dataFolder());
    if (!notes.equals(data.resolve(DataFolder.NOTES))) {
      report.accept("The notes are in %s, so start the server with --notes %1$s.".formatted(notes));
    } else if (!original.resolve(DataFolder.NOTES).equals(Path.of(manifest.notesFolder()))) {
      report.accept(
          "The notes of %s are now in %s. Start the server without --notes or notes.folder to use them."
              .formatted(manifest.notesFolder(), notes));
    }
    if (!original.equals(data.toRealPath())
        && Files.exists(data.resolve(DataFolder.WAREHOUSE).resolve("iceberg.catalog"))) {
      report.accept(
          "Iceberg tables record absolute paths, so they still read and write the files in %s. To use the restored ones, move this folder there."
              .formatted(original));
    }
    if (!timesKept) {
      report.accept(
          "This disk rounds the times of files, so a note's last edits may appear as a copy beside it.");
    }
  }
}
