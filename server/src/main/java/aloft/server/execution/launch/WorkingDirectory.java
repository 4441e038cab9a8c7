package aloft.server.execution.launch;

import aloft.server.access.uploads.UploadPath;
import aloft.server.platform.PrivateFiles;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import aloft.server.platform.store.DataFolder;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Documents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Where the workers that run as the server start, so that {@code files/...} is a relative path.
 *
 * @param files where the uploaded files are stored
 */
public record WorkingDirectory(Path path, Path files, Kind kind) {
  public enum Kind {
    /** A user's folder, which {@code aloft run} leaves alone. */
    USERS,
    /** A data folder's {@code work}, which {@code aloft run} leaves alone. */
    BORROWED,
    /** A data folder's {@code work}, with links to what is in the server's own directory. */
    DATA,
    /** The server's own directory, with a link to the uploaded files. */
    SERVERS
  }

  private static final Path OWN = Path.of("").toAbsolutePath();

  /** The directory that this process was started in. */
  public static final WorkingDirectory INHERITED = of(OWN);

  private record Choice(String directory) {}

  public static WorkingDirectory of(Path usersFolder) {
    return new WorkingDirectory(usersFolder, usersFolder.resolve(UploadPath.FOLDER), Kind.USERS);
  }

  public static WorkingDirectory borrowedFrom(Path dataFolder) {
    return in(dataFolder, Kind.BORROWED);
  }

  /** Notes in a data folder from before uploads existed rely on the server's own directory. */
  public static WorkingDirectory ofServer(
      Path dataFolder, Configuration configuration, Database database) throws IOException {
    String usual =
        new Documents<>(database, "working-directory.v1", Choice.class)
            .find("default")
            .filter(upgraded -> Files.isWritable(OWN))
            .map(Choice::directory)
            .orElse("data");
    String chosen = configuration.find(Option.WORKING_DIRECTORY).orElse(usual);
    return in(dataFolder, chosen.equalsIgnoreCase("server") ? Kind.SERVERS : Kind.DATA);
  }

  private static WorkingDirectory in(Path dataFolder, Kind kind) {
    Path data = dataFolder.toAbsolutePath();
    Path path = kind == Kind.SERVERS ? OWN : data.resolve(DataFolder.WORK);
    return new WorkingDirectory(path, data.resolve(DataFolder.UPLOADS), kind);
  }

  /** Whether the files are those of a data folder. */
  public boolean managed() {
    return kind != Kind.USERS;
  }

  public boolean hasFiles() {
    String[] names = files.toFile().list();
    return names != null && names.length > 0;
  }

  /** Whether {@code files/} is the given folder for code that runs here. */
  public boolean leadsTo(Path folder) {
    try {
      return Files.isSameFile(entry(), folder);
    } catch (IOException missing) {
      return false;
    }
  }

  /** Whether {@code files} here is the link that some server has made. */
  public boolean hasServersLink() {
    return DataFolder.isLinkToUploads(entry());
  }

  private Path entry() {
    return path.resolve(UploadPath.FOLDER);
  }

  /**
   * Makes the directory and the links that the code or the setting needs.
   *
   * @return the names that are links to what is in the server's own directory
   */
  public List<String> prepareFor(String text) {
    try {
      if (kind == Kind.DATA) {
        PrivateFiles.createFolder(files);
        return new DirectoryLinks(OWN, path).updateFor(text);
      } else if (kind == Kind.SERVERS && (hasFiles() || UploadPath.isMentionedIn(text))) {
        PrivateFiles.createFolder(files);
        linkFiles();
      }
    } catch (IOException | InvalidPathException failure) {
      LoggerFactory.getLogger(WorkingDirectory.class)
          .warn("Cannot prepare the workers' working directory. {}", failure.toString());
    }
    return List.of();
  }

  /** It takes the place only of a link that a server has left behind. */
  private synchronized void linkFiles() throws IOException {
    if (hasServersLink()
        && !leadsTo(files)
        && !DataFolder.isInUse(Files.readSymbolicLink(entry()).resolve("../..").normalize())) {
      Files.delete(entry());
    }
    if (!Files.exists(entry()) && !Files.isSymbolicLink(entry())) {
      Files.createSymbolicLink(entry(), files);
    }
  }

  /** Of the names that were links before a run, those that its code has removed or replaced. */
  public List<String> unlinked(List<String> links) {
    return links.stream()
        .filter(
            name -> !Files.isSymbolicLink(path.resolve(name)) && Files.exists(OWN.resolve(name)))
        .toList();
  }
}
