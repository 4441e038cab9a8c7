package aloft.server.execution.paragraph;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.api.RunFailure.Position;
import aloft.server.execution.setting.Settings;
import aloft.server.notes.model.Interpreters;
import aloft.server.platform.ApiException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One {@code %run PATH $name="value"} of a paragraph.
 *
 * @param line where it starts in the paragraph's text, counting from 1
 */
public record Include(String path, Map<String, String> arguments, int line) {
  private static final Pattern START = Pattern.compile("[\\s\\uFEFF]*+%run(?![\\w.(-])");
  private static final String QUOTED = "\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+'";

  /** A path without quotes ends with its line, or before an argument or a comment. */
  private static final Pattern PATH =
      Pattern.compile(
          "\\s++(" + QUOTED + "|[^\\s$%#\"'][^\\n]*?(?=\\h++(?:\\$|#\\h|//)|\\h*+(?:\\n|\\z)))");

  private static final Pattern ARGUMENT =
      Pattern.compile("\\s*+\\$([\\p{L}\\p{N}_.-]++)\\h*+=\\h*+(" + QUOTED + "|[^\\s\"']++)");
  private static final Pattern COMMENTS = Pattern.compile("(?:\\s++|(?:#|//|--)[^\\n]*+)*+");

  /** What only IPython's own {@code %run} takes: an option, a variable or a script. */
  private static final Pattern FOR_IPYTHON =
      Pattern.compile("\\s++(?:[-${]|(?:\"[^\"]*|'[^']*|\\S*)\\.i?py[\"']?(?!\\S))");

  /** Whether the text starts with {@code %run}, which in a Python note may be IPython's. */
  public static boolean starts(String text) {
    return START.matcher(text).lookingAt();
  }

  /**
   * Returns the includes that a paragraph consists of, or none if it is an interpreter's code.
   *
   * @param isNote whether there is a note at a path. In a Python note that decides about a path
   *     which IPython could run too
   */
  public static List<Include> of(
      String text, Interpreters note, List<Settings.Outline> settings, Predicate<String> isNote) {
    Matcher start = START.matcher(text);
    if (!start.lookingAt() || Target.lookUp("run", note, settings).isPresent()) {
      return List.of();
    } else if (!Prefix.parse(text, note, settings).name().isEmpty()) {
      return parse(text);
    } else if (FOR_IPYTHON.matcher(text).region(start.end(), text.length()).lookingAt()) {
      return List.of();
    }
    try {
      List<Include> includes = parse(text);
      String path = includes.get(0).path;
      return (path.matches("\\.{0,2}/.*") && !path.endsWith(".ipynb")) || isNote.test(path)
          ? includes
          : List.of();
    } catch (ApiException pythonFollows) {
      return List.of();
    }
  }

  private static List<Include> parse(String text) {
    List<Include> includes = new ArrayList<>();
    Matcher next = START.matcher(text);
    for (int at = 0; at < text.length(); ) {
      if (!matches(next, START, at)) {
        throw BAD_REQUEST.because(
            "Line %d is no part of a %%run. Write arguments as $name=\"value\", and put other code in a paragraph of its own."
                .formatted(Position.at(text, at).line()));
      }
      int line = Position.at(text, next.end()).line();
      if (!matches(next, PATH, next.end())) {
        throw BAD_REQUEST.because("%run needs the path of a note, as in %run ./common.");
      }
      String path = unquoted(next.group(1));
      Map<String, String> arguments = new LinkedHashMap<>();
      for (at = next.end(); matches(next, ARGUMENT, at); at = next.end()) {
        arguments.put(next.group(1), unquoted(next.group(2)));
      }
      includes.add(new Include(path, arguments, line));
      at = matches(next, COMMENTS, at) ? next.end() : at;
    }
    return includes;
  }

  private static boolean matches(Matcher text, Pattern pattern, int at) {
    return text.usePattern(pattern).region(at, text.regionEnd()).lookingAt();
  }

  private static String unquoted(String word) {
    if (word.startsWith("\"")) {
      return word.substring(1, word.length() - 1).replaceAll("\\\\([\"\\\\])", "$1");
    }
    return word.startsWith("'") ? word.substring(1, word.length() - 1) : word;
  }
}
