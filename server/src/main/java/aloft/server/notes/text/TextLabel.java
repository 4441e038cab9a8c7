package aloft.server.notes.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells from a Markdown file's first lines whether it is a note. It loads no parser, since a start
 * asks this of every such file.
 */
public final class TextLabel {
  static final String RULE = "---";

  /** A file has to say within this many bytes that it is a note. */
  private static final int MAX_BYTES = 8192;

  private static final Pattern LINE =
      Pattern.compile("[\"']?(aloft|id)[\"']? *: *[\"']?([^\"'#]*).*");

  private TextLabel() {}

  /** Returns the id that a note gives itself, which may be empty, or nothing for another file. */
  public static Optional<String> read(InputStream file) throws IOException {
    return in(new String(file.readNBytes(MAX_BYTES), UTF_8).replace("\uFEFF", "").lines().toList());
  }

  static Optional<String> in(List<String> lines) {
    Map<String, String> found = new HashMap<>();
    if (!lines.isEmpty() && isRule(lines.get(0))) {
      lines.stream()
          .skip(1)
          .takeWhile(line -> !isRule(line))
          .map(LINE::matcher)
          .filter(Matcher::matches)
          .forEach(line -> found.putIfAbsent(line.group(1), line.group(2).strip()));
    }
    return found.containsKey("aloft")
        ? Optional.of(found.getOrDefault("id", ""))
        : Optional.empty();
  }

  /** Returns a note's Markdown with this id in its front matter. */
  public static String withId(String markdown, String id) {
    boolean hasId = in(TextDocument.linesOf(markdown)).filter(own -> !own.isEmpty()).isPresent();
    String line = Matcher.quoteReplacement("id: " + id);
    return hasId
        ? markdown.replaceFirst("(?m)^[\"']?id[\"']? *:.*", line)
        : markdown.replaceFirst("\\R", "$0" + line + "$0");
  }

  static boolean isRule(String line) {
    return line.stripTrailing().equals(RULE);
  }
}
