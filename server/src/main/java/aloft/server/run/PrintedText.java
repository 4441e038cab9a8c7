package aloft.server.run;

import java.util.Locale;

/** A stretch of printed text. Past a limit it keeps only its head and its tail, and says so. */
final class PrintedText {
  private static final int KEPT_AT_EACH_END = 250_000;

  private final StringBuilder head = new StringBuilder();
  private final StringBuilder tail = new StringBuilder();
  private boolean cut;
  private long omittedLines;
  private long omittedCharacters;

  void append(String text) {
    (cut ? tail : head).append(text);
    if (!cut && head.length() > 2 * KEPT_AT_EACH_END) {
      int end = boundaryNear(head, KEPT_AT_EACH_END);
      tail.append(head, end, head.length());
      head.setLength(end);
      cut = true;
    }
    // Trimming in large steps keeps the work in proportion to the text.
    if (tail.length() > 2 * KEPT_AT_EACH_END) {
      trimTail();
    }
  }

  boolean cut() {
    return cut;
  }

  private void trimTail() {
    if (tail.length() > KEPT_AT_EACH_END) {
      int start = boundaryNear(tail, tail.length() - KEPT_AT_EACH_END);
      omittedLines += tail.substring(0, start).chars().filter(unit -> unit == '\n').count();
      omittedCharacters += start;
      tail.delete(0, start);
    }
  }

  /** The start of a line if one is close after the offset, and otherwise of a character. */
  private static int boundaryNear(StringBuilder text, int offset) {
    int lineEnd = text.indexOf("\n", offset);
    if (lineEnd >= 0 && lineEnd - offset < KEPT_AT_EACH_END / 10) {
      return lineEnd + 1;
    }
    return Character.isLowSurrogate(text.charAt(offset)) ? offset + 1 : offset;
  }

  String text() {
    trimTail();
    if (omittedCharacters == 0) {
      return head.toString() + tail;
    }
    return String.format(
        Locale.ROOT,
        "%s\n[%,d lines (%,d characters) omitted]\n\n%s",
        head,
        omittedLines,
        omittedCharacters,
        tail);
  }
}
