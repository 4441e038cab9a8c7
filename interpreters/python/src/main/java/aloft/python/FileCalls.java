package aloft.python;

import aloft.api.Storage;
import java.io.IOException;
import java.util.List;

/** Does the work of {@code dbutils.fs}. The first item is the name of its method. */
final class FileCalls {
  private FileCalls() {}

  static Object call(Storage storage, Items given) throws IOException {
    String path = given.text(1);
    switch (given.text(0)) {
      case "ls" -> {
        return storage.list(path).stream()
            .map(
                each ->
                    List.<Object>of(each.path(), each.name(), each.size(), each.modificationTime()))
            .toList();
      }
      case "head" -> {
        return storage.head(path, given.whole(2));
      }
      case "rm" -> {
        return storage.remove(path, given.truth(2));
      }
      case "put" -> storage.put(path, given.text(2), given.truth(3));
      case "cp" -> storage.copy(path, given.text(2), given.truth(3));
      case "mv" -> storage.move(path, given.text(2), given.truth(3));
      case "mkdirs" -> storage.makeFolders(path);
      default -> throw new IllegalArgumentException("There is no call named " + given.text(0));
    }
    return true;
  }
}
