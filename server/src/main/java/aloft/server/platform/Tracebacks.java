package aloft.server.platform;

import java.util.regex.Pattern;

/** Shortens a Python error for a place that should name only its cause. */
public final class Tracebacks {
  /** All of a Python error before its last exception. These lines also quote the note's code. */
  private static final Pattern TRACEBACKS =
      Pattern.compile("(?s)Traceback \\(most recent call last\\):(?:.*\\n  File \".*?)?\\n(?! )");

  private Tracebacks() {}

  public static String removedFrom(String error) {
    return TRACEBACKS.matcher(error).replaceFirst("");
  }
}
