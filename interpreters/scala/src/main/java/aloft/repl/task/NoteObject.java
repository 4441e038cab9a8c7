package aloft.repl.task;

import java.io.Serializable;
import java.util.concurrent.CancellationException;

/**
 * A paragraph, or an {@code object} that one defines. Its values are in {@link Slot slots}, and its
 * body runs on demand. Each JVM has one static instance of it, which gives it identity and methods.
 *
 * <p>Fields that an object inherits from a class cannot be slots, since the class has other
 * instances. Each scope has its own instance of such an object, in the slot of the object's body.
 */
public interface NoteObject extends Serializable {
  /** Runs the code that the slot waits for: a lazy val's initializer, or this object's body. */
  void evaluate(Slot slot);

  /**
   * The instance that code in the scope uses.
   *
   * @param instanceSlot the slot of the object's body if each scope has its own instance, and
   *     otherwise {@link Slot#NONE}
   */
  static NoteObject instanceIn(Scope scope, Class<?> type, int instanceSlot) {
    NoteObject shared = instanceOf(type);
    try {
      return instanceSlot == Slot.NONE ? shared : scope.slot(instanceSlot).instanceSoFar(shared);
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Cancelled");
    }
  }

  static NoteObject instanceOf(Class<?> type) {
    try {
      return (NoteObject) type.getField("MODULE$").get(null);
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError(type + " is not a Scala object", failure);
    }
  }
}
