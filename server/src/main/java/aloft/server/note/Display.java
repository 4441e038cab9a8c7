package aloft.server.note;

/**
 * How a paragraph sits on the page.
 *
 * @param width in twelfths of the page
 * @param enabled false if the paragraph is never run
 */
public record Display(
    String title,
    boolean titleShown,
    boolean codeHidden,
    boolean outputHidden,
    int width,
    boolean enabled) {

  public static final Display DEFAULT = new Display("", false, false, false, 12, true);

  public Display {
    width = Math.max(1, Math.min(12, width));
  }

  public Display withTitle(String next) {
    return new Display(next, titleShown, codeHidden, outputHidden, width, enabled);
  }
}
