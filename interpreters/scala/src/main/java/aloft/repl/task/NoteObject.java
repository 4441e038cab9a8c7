package aloft.repl.task;

import java.io.Serializable;

/**
 * A paragraph, or an {@code object} that one defines. Each JVM has one instance of it, which gives
 * it identity and methods. Its values are in {@link Slot slots}, and its body runs on demand.
 */
public interface NoteObject extends Serializable {
  /** Runs the code that the slot waits for: a lazy val's initializer, or this object's body. */
  void evaluate(Slot slot);

  static NoteObject instanceOf(Class<?> type) {
    try {
      return (NoteObject) type.getField("MODULE$").get(null);
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError(type + " is not a Scala object", failure);
    }
  }
}
