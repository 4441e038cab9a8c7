package aloft.repl;

import java.io.ObjectStreamException;

/** A job needs one of the note's values, which cannot be sent. The message names it. */
final class UnserializableValueException extends ObjectStreamException {
  private static final long serialVersionUID = 1L;

  UnserializableValueException(String message) {
    super(message);
  }
}
