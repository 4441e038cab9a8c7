package aloft.repl.task;

/** Code needs one of the note's values and cannot have it. The message names it and says why. */
public final class MissingValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public MissingValueException(String message) {
    super(message);
  }
}
