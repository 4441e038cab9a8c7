package aloft.api;

import java.util.Optional;

/** The user's code failed. The message is shown as it is, so it names the cause and no more. */
public final class RunFailure extends Exception {
  private static final long serialVersionUID = 1L;

  /** A place in the code. Both count from 1, and columns are UTF-16 units. */
  public record Position(int line, int column) {
    public static Position at(String code, int offset) {
      String before = code.substring(0, offset);
      int lineEnds = (int) before.chars().filter(unit -> unit == '\n').count();
      return new Position(lineEnds + 1, offset - before.lastIndexOf('\n'));
    }
  }

  private final String detail;
  private final transient Optional<Position> position;

  public RunFailure(String message) {
    this(message, "", Optional.empty());
  }

  /** The detail is what most readers can skip, such as library frames; it is shown folded. */
  public RunFailure(String message, String detail, Optional<Position> position) {
    super(message, null, false, false);
    this.detail = detail;
    this.position = position;
  }

  public String detail() {
    return detail;
  }

  public Optional<Position> position() {
    return position;
  }
}
