package aloft.server.access.uploads;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static aloft.server.platform.ApiException.Reason.FILE_ALREADY_EXISTS;
import static aloft.server.platform.ApiException.Reason.FILE_NOT_FOUND;
import static aloft.server.platform.ApiException.Reason.FORBIDDEN;
import static aloft.server.platform.ApiException.Reason.PRECONDITION_FAILED;

import aloft.server.access.audit.AuditEvent;
import aloft.server.access.auth.Permissions;
import aloft.server.access.auth.RoleRules.Ability;
import aloft.server.platform.store.Database;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.eclipse.jetty.util.IO;

/**
 * All that users do with uploaded files. A path means the same file to everybody, since a worker
 * that serves several users has one working directory. Changes are made under one lock, and a
 * file's content is received before that is taken.
 */
public final class Uploads {
  /** What an upload does if its path is taken. */
  public enum IfExists {
    REPLACE,
    REFUSE,
    /** Takes a numbered name, unless the user has that very content there already. */
    RENAME
  }

  /** A file's content, which stays as it is if an upload replaces the file. */
  public record OpenFile(StoredFile file, FileChannel channel) implements Closeable {
    @Override
    public void close() throws IOException {
      channel.close();
    }
  }

  public final UploadRights rights;
  public final long maxGigabytes;
  private final UploadFolder folder;
  private final Path staging;
  private final Permissions permissions;

  /** The staging folder is on the same file system as the files. */
  public Uploads(
      Path root, Path staging, long maxGigabytes, Database database, Permissions permissions)
      throws IOException {
    folder = new UploadFolder(root);
    rights = new UploadRights(database, permissions);
    this.staging = staging;
    this.maxGigabytes = maxGigabytes;
    this.permissions = permissions;
    // These are the uploads that an earlier server did not finish.
    if (Files.exists(staging)) {
      IO.delete(staging);
    }
  }

  public Optional<StoredFile> find(String user, UploadPath path) {
    permissions.require(user, Ability.READ);
    return path.isRoot()
        ? Optional.of(new StoredFile(path, true, 0, 0, ""))
        : folder.find(path).filter(file -> rights.maySee(user, file));
  }

  public StoredFile get(String user, UploadPath path) {
    return find(user, path)
        .orElseThrow(
            () ->
                FILE_NOT_FOUND.because(
                    "There is no file " + path + ", or it has not been shared with you."));
  }

  /** Whether there is such a file, whoever may read it. */
  public boolean exists(UploadPath path) {
    return folder.find(path).isPresent();
  }

  public List<StoredFile> list(String user, UploadPath path) {
    return folder.list(get(user, path).path()).stream()
        .filter(file -> rights.maySee(user, file))
        .toList();
  }

  /** The regular files, at any depth. */
  public List<StoredFile> readableBy(String user) {
    return list(user, UploadPath.ROOT).stream()
        .flatMap(top -> folder.filesIn(top).stream())
        .filter(file -> rights.mayRead(user, file.path()))
        .toList();
  }

  public synchronized OpenFile open(String user, UploadPath path) throws IOException {
    StoredFile file = get(user, path);
    if (file.folder()) {
      throw BAD_REQUEST.because(path + " is a folder. Name a file in it.");
    }
    return new OpenFile(file, folder.open(path));
  }

  public StagedFile stage() throws IOException {
    return new StagedFile(staging, maxGigabytes);
  }

  /**
   * Stores the content, and returns where it went.
   *
   * @param length negative if it is not known
   * @param version the one that the file has to have for it to be replaced
   */
  public StoredFile put(
      String user,
      UploadPath path,
      InputStream content,
      long length,
      IfExists ifExists,
      Optional<String> version)
      throws IOException {
    // Whatever can be refused is refused before gigabytes have been sent.
    if (ifExists == IfExists.RENAME) {
      permissions.require(user, Ability.WRITE);
    } else {
      checkPut(user, path, ifExists, version);
    }
    try (StagedFile staged = stage()) {
      staged.receive(content, length);
      return install(user, path, staged, ifExists, version);
    }
  }

  public StoredFile install(
      String user, UploadPath path, StagedFile staged, IfExists ifExists, Optional<String> version)
      throws IOException {
    UploadPath wanted = ifExists == IfExists.RENAME ? path.readableBySpark() : path;
    UploadPath target = wanted;
    for (int number = 2; ; number++) {
      synchronized (this) {
        if (ifExists != IfExists.RENAME || isFree(user, target)) {
          return replace(user, target, staged, ifExists, version);
        }
      }
      if (rights.ownerOf(target).equals(Optional.of(user))
          && folder.hasSameContent(target, staged.file)) {
        return get(user, target);
      }
      target = wanted.numbered(number);
    }
  }

  /** A fault that another name would not cure is left for the upload to report. */
  private boolean isFree(String user, UploadPath path) {
    return path.isRoot()
        || (path.equals(path.top())
            ? !folder.isTaken(path) && rivalOf(user, path).isEmpty()
            : !folder.isTaken(path) || !rights.mayChange(user, path));
  }

  private StoredFile replace(
      String user, UploadPath path, StagedFile staged, IfExists ifExists, Optional<String> version)
      throws IOException {
    checkPut(user, path, ifExists, version);
    if (!folder.isTaken(path)) {
      recordNew(path, user);
    }
    long bytes = Files.size(staged.file);
    folder.install(staged.file, path);
    permissions.audit(AuditEvent.FILE_UPLOADED, user, Map.of("path", path.value(), "bytes", bytes));
    return get(user, path);
  }

  /** It comes before the file does, so that no crash leaves a file with an earlier one's rights. */
  private void recordNew(UploadPath path, String owner) {
    if (folder.isTaken(path.top())) {
      rights.forget(path);
    } else {
      rights.forget(path.top());
      rights.setOwner(path, owner);
    }
  }

  private synchronized void checkPut(
      String user, UploadPath path, IfExists ifExists, Optional<String> version) {
    checkTarget(user, path);
    Optional<StoredFile> old = folder.find(path);
    if (folder.isTaken(path) && old.filter(file -> !file.folder()).isEmpty()) {
      throw FILE_ALREADY_EXISTS.because(
          path + " is a folder or a symbolic link. Choose another name, or delete it first.");
    } else if (old.isPresent() && ifExists == IfExists.REFUSE) {
      throw PRECONDITION_FAILED.because(path + " exists already. Choose another name.");
    } else if (version.isPresent()
        && old.filter(file -> List.of("*", file.version()).contains(version.get())).isEmpty()) {
      throw PRECONDITION_FAILED.because(
          path + " has been changed or deleted since you read it, so it was not replaced.");
    }
  }

  private void checkTarget(String user, UploadPath path) {
    permissions.require(user, Ability.WRITE);
    if (path.isRoot()) {
      throw BAD_REQUEST.because("Give the file a name, as in files/sales.csv.");
    }
    Optional<UploadPath> others =
        folder.isTaken(path.top())
            ? Optional.of(path.top()).filter(top -> !rights.mayChange(user, top))
            : rivalOf(user, path.top());
    if (others.isPresent()) {
      throw FILE_ALREADY_EXISTS.because(
          "The name %s is someone else's. Choose another, or a folder of your own such as %s/%s."
              .formatted(others.get(), user, path.name()));
    }
    folder.checkFolders(path);
  }

  /** Someone else's module or package, in whose place Python might import a new one. */
  private Optional<UploadPath> rivalOf(String user, UploadPath top) {
    return rights.recorded().stream()
        .filter(other -> top.mayBeModule() && other.mayBeModule())
        .filter(other -> other.moduleName().equals(top.moduleName()))
        .filter(other -> !rights.mayChange(user, other) && folder.isTaken(other))
        .findAny();
  }

  private void requireOwn(String user, UploadPath path) {
    permissions.require(user, Ability.WRITE);
    if (path.isRoot()) {
      throw BAD_REQUEST.because("Name a file or a folder in files/.");
    } else if (!rights.mayChange(user, path) || !folder.isTaken(path)) {
      throw FORBIDDEN.because(get(user, path).path() + " can be changed only by its owner.");
    }
  }

  public synchronized StoredFile move(String user, UploadPath from, UploadPath to)
      throws IOException {
    requireOwn(user, from);
    StoredFile file = get(user, from);
    if (from.equals(to)) {
      return file;
    }
    checkTarget(user, to);
    if (folder.isTaken(to)) {
      throw FILE_ALREADY_EXISTS.because(to + " exists already. Choose another name.");
    } else if (to.isWithin(from)) {
      throw BAD_REQUEST.because(from + " cannot be moved into itself.");
    }
    recordNew(to, rights.ownerOf(from).orElse(user));
    rights.copyReaders(from, to);
    folder.move(from, to);
    rights.forget(from);
    permissions.audit(AuditEvent.FILE_MOVED, user, Map.of("path", from.value(), "to", to.value()));
    return get(user, to);
  }

  public synchronized void delete(String user, UploadPath path, boolean recursive)
      throws IOException {
    requireOwn(user, path);
    if (!recursive && !folder.list(path).isEmpty()) {
      throw CONFLICT.because(
          "The folder " + path + " is not empty. Add ?recursive=true to delete all that is in it.");
    }
    folder.delete(path);
    rights.forget(path);
    permissions.audit(AuditEvent.FILE_DELETED, user, Map.of("path", path.value()));
  }

  /** The names are those of users or roles, or {@code *}. */
  public synchronized void share(String user, UploadPath path, List<String> names) {
    requireOwn(user, path);
    List<String> entries =
        names.stream()
            .map(name -> permissions.grantees.checked(permissions.grantees.entryOf(name)))
            .distinct()
            .toList();
    if (rights.ownerOf(path).isEmpty()) {
      rights.setOwner(path, user);
    }
    rights.setReaders(path, entries);
    permissions.audit(
        AuditEvent.FILE_SHARED, user, Map.of("path", path.value(), "readers", entries));
  }

  /** Gives the user what their code has made in the folder, and forgets what code has deleted. */
  public synchronized void claim(String user, Predicate<StoredFile> isTheirs) {
    rights.recorded().stream().filter(top -> !folder.isTaken(top)).forEach(rights::forget);
    folder.list(UploadPath.ROOT).stream()
        .filter(file -> rights.ownerOf(file.path()).isEmpty() && isTheirs.test(file))
        .forEach(file -> rights.setOwner(file.path(), user));
  }

  /** The names of the Python modules and packages that only trusted users can have written. */
  public Set<String> modulesOf(Predicate<String> isTrusted) {
    Set<String> trusted = new TreeSet<>();
    Set<String> others = new TreeSet<>();
    for (StoredFile file : folder.list(UploadPath.ROOT)) {
      if (file.path().mayBeModule()) {
        (rights.ownerOf(file.path()).map(isTrusted::test).orElse(true) ? trusted : others)
            .add(file.path().moduleName());
      }
    }
    trusted.removeAll(others);
    return trusted;
  }

  /** Whether anyone but an admin has put files in the folder, or could at any moment. */
  public boolean isOpenToOthersThanAdmins() {
    return permissions.grantees.areOpenEnded()
        || !permissions.grantees.users().stream().allMatch(permissions::isAdmin)
        || !rights.recorded().stream()
            .flatMap(top -> rights.ownerOf(top).stream())
            .allMatch(permissions::isAdmin);
  }
}
