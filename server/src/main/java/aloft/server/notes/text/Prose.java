package aloft.server.notes.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognizes the paragraphs that are Markdown. */
final class Prose {
  /** The prefix of prose that has no {@code prefix} attribute. */
  static final String PREFIX = "%md\n";

  private static final Pattern ANY_PREFIX =
      Pattern.compile("\\s*+%(?:md|markdown)(?![\\w.-])(?:\\([^)\\n]*+\\))?+[ \\t]*+\\n?");

  private Prose() {}

  static boolean isMarkdown(String text) {
    return !prefixOf(text).isEmpty();
  }

  /** Empty if the text is not Markdown. */
  static String prefixOf(String text) {
    Matcher prefix = ANY_PREFIX.matcher(text);
    return prefix.lookingAt() ? prefix.group() : "";
  }

  static String bodyOf(String text) {
    return text.substring(prefixOf(text).length());
  }
}
