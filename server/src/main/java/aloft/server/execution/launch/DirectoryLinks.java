package aloft.server.execution.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Links what is in one directory into another, so that a relative path works in both. Every file is
 * linked, for the sake of patterns and computed names. A folder is linked only once it is named,
 * since it may hold the directory with the links.
 */
record DirectoryLinks(Path originals, Path links) {
  /** Returns the names that are linked now. */
  List<String> updateFor(String text) throws IOException {
    List<String> linked = new ArrayList<>();
    synchronized (DirectoryLinks.class) {
      for (String name : namesIn(links)) {
        if (isOutdated(name)) {
          Files.delete(links.resolve(name));
        }
      }
      for (String name : namesIn(originals)) {
        Path link = links.resolve(name);
        Path original = originals.resolve(name);
        if (Files.isSymbolicLink(link)) {
          linked.add(name);
        } else if (!Files.exists(link) && (Files.isRegularFile(original) || isNamed(name, text))) {
          Files.createSymbolicLink(link, original);
          linked.add(name);
        }
      }
    }
    return linked;
  }

  private static List<String> namesIn(Path folder) {
    return Stream.ofNullable(folder.toFile().list()).flatMap(Stream::of).toList();
  }

  /** Its original is gone, or the server was started elsewhere when the link was made. */
  private boolean isOutdated(String name) throws IOException {
    Path link = links.resolve(name);
    if (!Files.isSymbolicLink(link)) {
      return false;
    }
    Path target = Files.readSymbolicLink(link);
    Path original = originals.resolve(name);
    return target.equals(original)
        ? !Files.exists(original)
        : target.endsWith(name) && Files.exists(original);
  }

  /** A folder's name is often an ordinary word, so it counts only as a path or an import. */
  private static boolean isNamed(String folder, String text) {
    String forms =
        "(?<![\\w-])(?<!\\w/)%1$s/|(?<=[\"']|\\./|\\b(?:cd|ls|import|from) )%1$s(?![\\w-])";
    return text.contains(folder)
        && Pattern.compile(forms.formatted(Pattern.quote(folder))).matcher(text).find();
  }
}
