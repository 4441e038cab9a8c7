package aloft.server.platform;

/** Helpers for text that people will read. */
public final class Texts {
  public static final String ELLIPSIS = "…";

  private Texts() {}

  /** Cuts a text after that many characters, and marks the cut. */
  public static String shortened(String text, int length) {
    return text.codePoints().count() <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length)) + ELLIPSIS;
  }
}
