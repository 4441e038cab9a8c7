package aloft.server.execution.launch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import aloft.server.access.uploads.UploadPath;
import aloft.server.platform.PrivateFiles;
import aloft.server.platform.store.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Where the workers that run as the server start, so that {@code files/...} is a relative path.
 *
 * @param managed whether it is in a data folder. Otherwise it is the user's, and is left alone
 */
public record WorkingDirectory(Path path, boolean managed) {
  /** The directory that this process was started in. */
  public static final WorkingDirectory INHERITED =
      new WorkingDirectory(Path.of("").toAbsolutePath(), false);

  public static WorkingDirectory in(Path dataFolder) {
    return new WorkingDirectory(dataFolder.toAbsolutePath().resolve(DataFolder.WORK), true);
  }

  public Path files() {
    return path.resolve(UploadPath.FOLDER);
  }

  /**
   * Makes the directory, and links into it whatever the text names in the server's own working
   * directory. So code and settings whose paths are relative to that one work too.
   */
  public void prepareFor(String text) {
    if (!managed) {
      return;
    }
    try {
      PrivateFiles.createFolder(files());
      for (String name :
          Stream.ofNullable(INHERITED.path.toFile().list()).flatMap(Stream::of).toList()) {
        if (isNamedIn(text, name) && Files.notExists(path.resolve(name), NOFOLLOW_LINKS)) {
          Files.createSymbolicLink(path.resolve(name), INHERITED.path.resolve(name));
        }
      }
    } catch (IOException | InvalidPathException failure) {
      LoggerFactory.getLogger(WorkingDirectory.class)
          .warn("Cannot prepare the workers' working directory. {}", failure.toString());
    }
  }

  /** A folder's name is often an ordinary word, so it counts only as a path or an import. */
  private static boolean isNamedIn(String text, String name) {
    String module = name.endsWith(".py") ? name.substring(0, name.length() - 3) : name;
    if (!text.contains(module)) {
      return false;
    }
    String form =
        Files.isDirectory(INHERITED.path.resolve(name))
            ? "(?<![\\w-])(?<!\\w/)%1$s/|(?<=[\"']|\\./|\\b(?:cd|ls) )%1$s(?![\\w.-])"
            : "(?<![\\w-])(?<!\\w/)%1$s(?![\\w.-])";
    return Pattern.compile(
            (form + "|\\b(?:import|from) %2$s\\b")
                .formatted(Pattern.quote(name), Pattern.quote(module)))
        .matcher(text)
        .find();
  }
}
