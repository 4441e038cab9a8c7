package aloft.server.access.uploads;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;

import aloft.server.platform.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jetty.util.IO;

/**
 * The folder {@code files} on the disk. Code can put anything there, so no symbolic link is ever
 * followed, and only regular files and folders are seen.
 */
record UploadFolder(Path root) {
  private Path locate(UploadPath path) {
    try {
      return root.resolve(path.value());
    } catch (InvalidPathException unmappable) {
      throw BAD_REQUEST.because(
          "The server's locale cannot spell " + path + ". Start it with LC_ALL=C.UTF-8.");
    }
  }

  private boolean isFolder(UploadPath path) {
    return (path.isRoot() || isFolder(path.parent()))
        && Files.isDirectory(locate(path), NOFOLLOW_LINKS);
  }

  /** Whether anything has that name, even a link. */
  boolean isTaken(UploadPath path) {
    return isFolder(path.parent()) && Files.exists(locate(path), NOFOLLOW_LINKS);
  }

  Optional<StoredFile> find(UploadPath path) {
    return isFolder(path.parent()) ? describe(path) : Optional.empty();
  }

  private Optional<StoredFile> describe(UploadPath path) {
    try {
      return Optional.of(
              Files.readAttributes(locate(path), BasicFileAttributes.class, NOFOLLOW_LINKS))
          .filter(attributes -> attributes.isRegularFile() || attributes.isDirectory())
          .map(attributes -> StoredFile.of(path, attributes));
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  List<StoredFile> list(UploadPath folder) {
    File directory = locate(folder).toFile();
    return Stream.ofNullable(isFolder(folder) ? directory.list() : null)
        .flatMap(Stream::of)
        // The replacement character stands for bytes that are not text in the server's locale.
        .filter(name -> UploadPath.faultOf(name).isEmpty() && !name.contains("\uFFFD"))
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .flatMap(name -> describe(folder.child(name)).stream())
        .toList();
  }

  /** The regular files that are the given one, or are in it at any depth. */
  List<StoredFile> filesIn(StoredFile start) {
    List<StoredFile> files = new ArrayList<>();
    if (start.folder()) {
      list(start.path()).forEach(each -> files.addAll(filesIn(each)));
    } else {
      files.add(start);
    }
    return files;
  }

  /** The caller has found it to be a regular file. */
  FileChannel open(UploadPath path) throws IOException {
    return FileChannel.open(locate(path), READ, NOFOLLOW_LINKS);
  }

  boolean hasSameContent(UploadPath path, Path other) throws IOException {
    return find(path).filter(file -> !file.folder()).isPresent()
        && Files.mismatch(locate(path), other) < 0;
  }

  /** Refuses a path whose folders cannot be made. */
  void checkFolders(UploadPath path) {
    UploadPath parent = path.parent();
    if (!parent.isRoot()) {
      checkFolders(parent);
    }
    if (Files.exists(locate(parent), NOFOLLOW_LINKS) && !isFolder(parent)) {
      throw CONFLICT.because(
          parent + " is a file or a symbolic link, and not a folder. Choose another path.");
    }
  }

  /** Puts a complete file in place in one step. */
  void install(Path staged, UploadPath path) throws IOException {
    long second = Files.getLastModifiedTime(staged).toMillis() / 1000;
    Optional<StoredFile> old = find(path);
    // Python would take its compiled copy for current if the size and the second were the same.
    if (path.extension().equals("py") && old.isPresent() && old.get().modified() / 1000 >= second) {
      Files.setLastModifiedTime(staged, FileTime.fromMillis(old.get().modified() + 1000));
    }
    moveTo(staged, path);
  }

  void move(UploadPath from, UploadPath to) throws IOException {
    moveTo(locate(from), to);
  }

  private void moveTo(Path source, UploadPath path) throws IOException {
    checkFolders(path);
    Path parent = Files.createDirectories(locate(path.parent()));
    Files.move(source, locate(path), ATOMIC_MOVE);
    PrivateFiles.sync(parent);
  }

  /** Of a link, it removes only the link. */
  void delete(UploadPath path) throws IOException {
    if (isFolder(path)) {
      IO.delete(locate(path));
    }
    Files.deleteIfExists(locate(path));
  }
}
