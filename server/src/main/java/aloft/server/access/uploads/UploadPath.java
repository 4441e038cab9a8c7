package aloft.server.access.uploads;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** A file or a folder below {@code files/}. The empty path is that folder itself. */
public record UploadPath(String value) {
  public static final String FOLDER = "files";
  public static final UploadPath ROOT = new UploadPath("");

  private static final int MAX_NAME_BYTES = 240;
  private static final int MAX_PATH_BYTES = 1000;

  /** The folder at the start of a relative path, or as a name of its own in quotes. */
  private static final Pattern MENTION =
      Pattern.compile("(?<![\\w-])(?<!\\w/)files/|[\"'](\\./)?files[\"']");

  public static boolean isMentionedIn(String code) {
    return MENTION.matcher(code).find();
  }

  /** Refuses a path that could leave the folder, or that a file system could not hold. */
  public static UploadPath parse(String typed) {
    UploadPath path = new UploadPath(typed.replaceFirst("(?<=.)/$", ""));
    if (path.value.getBytes(UTF_8).length > MAX_PATH_BYTES) {
      throw BAD_REQUEST.because("A file's path may be at most " + MAX_PATH_BYTES + " bytes long.");
    }
    for (String name : path.names()) {
      Optional<String> fault = faultOf(name);
      if (fault.isPresent()) {
        throw BAD_REQUEST.because("'" + typed + "' cannot be a file's path. " + fault.get());
      }
    }
    if (path.top().moduleName().equals("__init__")) {
      throw BAD_REQUEST.because(
          "Python would run " + path + " for everybody. Put it in a package's own folder.");
    }
    return path;
  }

  static Optional<String> faultOf(String name) {
    if (name.isBlank() || name.equals(".") || name.equals("..")) {
      return Optional.of("Write it as folder/name, with no name that is empty, '.' or '..'.");
    } else if (name.chars().anyMatch(each -> Character.isISOControl(each) || each == '\\')) {
      return Optional.of("Leave out backslashes and control characters.");
    } else if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
      return Optional.of("A name may be at most " + MAX_NAME_BYTES + " bytes long.");
    }
    return name.equals("__pycache__")
        ? Optional.of("Python makes __pycache__ by itself, so leave that folder out.")
        : Optional.empty();
  }

  public boolean isRoot() {
    return value.isEmpty();
  }

  List<String> names() {
    return isRoot() ? List.of() : List.of(value.split("/", -1));
  }

  public String name() {
    return value.substring(value.lastIndexOf('/') + 1);
  }

  /** In lower case, and empty if there is none. */
  public String extension() {
    int dot = name().lastIndexOf('.');
    return dot < 0 ? "" : name().substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  /** The name by which Python would import it. */
  public String moduleName() {
    return name().split("\\.", -1)[0];
  }

  /** Whether Python could import it, if it is a file with an extension or a folder without. */
  boolean mayBeModule() {
    return List.of("", "py", "pyc", "so").contains(extension());
  }

  /** The file or folder directly in {@code files/} that this path is or is in. */
  public UploadPath top() {
    return new UploadPath(value.split("/", -1)[0]);
  }

  UploadPath parent() {
    return new UploadPath(value.substring(0, Math.max(0, value.lastIndexOf('/'))));
  }

  UploadPath child(String name) {
    return new UploadPath(isRoot() ? name : value + "/" + name);
  }

  /** Whether this is the other path, or is inside it. */
  public boolean isWithin(UploadPath other) {
    return other.isRoot() || equals(other) || value.startsWith(other.value + "/");
  }

  /** Without what keeps Spark from reading a file: a colon, and a first "_" or ".". */
  UploadPath readableBySpark() {
    String name = name().replace(':', '-').replaceFirst("^[_.]+(?=.+\\.)", "");
    return List.of("py", "").contains(extension()) ? this : parse(parent().child(name).value);
  }

  /** Turns {@code a.csv} into {@code a-2.csv}. */
  UploadPath numbered(int number) {
    return parse(value.replaceFirst("(?<=[^/])(\\.[^./]*)?$", "-" + number + "$1"));
  }

  /** As code names it. */
  @Override
  public String toString() {
    return FOLDER + "/" + value;
  }
}
