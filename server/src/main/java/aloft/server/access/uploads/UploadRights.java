package aloft.server.access.uploads;

import aloft.server.access.auth.Permissions;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Documents;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Who owns and who may read the uploaded files. Each file or folder directly in {@code files/} has
 * one owner, who owns all that is in it. Any path can be shared, and so is all that is in it.
 */
public final class UploadRights {
  public static final String OWNERS = "file-owners.v1";

  /** The owner of what a removed user has left. Only admins have it, and no new user can. */
  static final String REMOVED_USER = "";

  private record FileOwner(String user) {}

  private record FileReaders(List<String> entries) {}

  private final Documents<FileOwner> owners;
  private final Documents<FileReaders> readers;
  private final Permissions permissions;

  UploadRights(Database database, Permissions permissions) throws IOException {
    owners = new Documents<>(database, OWNERS, FileOwner.class);
    readers = new Documents<>(database, "file-readers.v1", FileReaders.class);
    this.permissions = permissions;
  }

  /** Empty for what was put in the folder by other means than an upload or a run. */
  public Optional<String> ownerOf(UploadPath path) {
    return owners.find(path.top().value()).map(FileOwner::user);
  }

  /** Those with whom this very path is shared, as a note's rights name them. */
  public List<String> readersOf(UploadPath path) {
    return readers.find(path.value()).map(FileReaders::entries).orElse(List.of());
  }

  public boolean mayChange(String user, UploadPath path) {
    return permissions.isAdmin(user) || ownerOf(path).equals(Optional.of(user));
  }

  public boolean mayRead(String user, UploadPath path) {
    return permissions.isAdmin(user) || isGranted(user, path);
  }

  /** Whether it is the user's or is shared with them. An admin may read more than that. */
  public boolean isGranted(String user, UploadPath path) {
    return ownerOf(path).map(user::equals).orElseGet(() -> permissions.isAdmin(user))
        || isShared(user, path);
  }

  private boolean isShared(String user, UploadPath path) {
    return !path.isRoot()
        && (permissions.isAmong(user, readersOf(path)) || isShared(user, path.parent()));
  }

  /** A folder is also seen by those who may read something in it. */
  boolean maySee(String user, StoredFile file) {
    return mayRead(user, file.path())
        || (file.folder()
            && sharedWithin(file.path()).stream()
                .anyMatch(each -> isShared(user, new UploadPath(each))));
  }

  private List<String> sharedWithin(UploadPath path) {
    return readers.all().keySet().stream()
        .filter(each -> new UploadPath(each).isWithin(path))
        .toList();
  }

  void setOwner(UploadPath path, String user) {
    owners.put(path.top().value(), new FileOwner(user));
  }

  void setReaders(UploadPath path, List<String> entries) {
    readers.put(path.value(), new FileReaders(entries));
  }

  void copyReaders(UploadPath from, UploadPath to) {
    for (String each : sharedWithin(from)) {
      UploadPath moved = new UploadPath(to.value() + each.substring(from.value().length()));
      setReaders(moved, readersOf(new UploadPath(each)));
    }
  }

  /** Drops all that is recorded about the path and what is in it. */
  void forget(UploadPath path) {
    readers.removeAll(sharedWithin(path));
    owners.remove(path.value());
  }

  List<UploadPath> recorded() {
    return Map.copyOf(owners.all()).keySet().stream().map(UploadPath::new).toList();
  }

  public boolean mentions(String user) {
    return owners.all().containsValue(new FileOwner(user))
        || readers.all().values().stream().anyMatch(each -> each.entries.contains(user));
  }

  public void rename(String from, String to) {
    owners.replaceAll(owner -> owner.user.equals(from) ? new FileOwner(to) : owner);
    readers.replaceAll(
        old ->
            new FileReaders(
                old.entries.stream()
                    .map(entry -> entry.equals(from) ? to : entry)
                    .filter(entry -> !entry.equals(REMOVED_USER))
                    .distinct()
                    .toList()));
  }

  /** The user's files stay, for the admins and for those with whom they are shared. */
  public void revokeAll(String user) {
    rename(user, REMOVED_USER);
  }
}
