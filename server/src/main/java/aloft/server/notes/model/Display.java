package aloft.server.notes.model;

/**
 * How a paragraph sits on the page.
 *
 * @param width in twelfths of the page
 * @param enabled false if the paragraph is never run
 * @param fontSize of its code, on a scale where 9 is the usual size
 */
public record Display(
    String title,
    boolean titleShown,
    boolean codeHidden,
    boolean outputHidden,
    int width,
    boolean enabled,
    int fontSize) {

  public static final Display DEFAULT = new Display("", false, false, false, 12, true, 9);

  public Display {
    width = Math.max(1, Math.min(12, width));
    fontSize = Math.max(6, Math.min(30, fontSize));
  }

  public Display withTitle(String next) {
    return new Display(next, titleShown, codeHidden, outputHidden, width, enabled, fontSize);
  }

  public Display withCodeHidden(boolean next) {
    return new Display(title, titleShown, next, outputHidden, width, enabled, fontSize);
  }
}
