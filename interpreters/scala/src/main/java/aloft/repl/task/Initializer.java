package aloft.repl.task;

import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;

/**
 * Says how a scope comes by a lazy val or an object when it first uses one. It travels in place of
 * one that the driver has not initialized.
 */
public interface Initializer extends Serializable {
  /** The owner is the object that has the lazy val, or the static instance of the object. */
  void run(Slot slot, NoteObject owner);

  /** Runs the note's own code for the lazy val or the object. */
  enum FromCode implements Initializer {
    LAZY_VAL,
    /** An object that has all of its state in slots, so that all scopes can share one instance. */
    BODY,
    /** An object that inherits fields from a class, of which each scope needs its own instance. */
    CONSTRUCTOR_AND_BODY;

    @Override
    public void run(Slot slot, NoteObject owner) {
      if (this == LAZY_VAL) {
        owner.evaluate(slot);
      } else if (this == BODY) {
        StaticInstance.of(owner.getClass()).runBody(() -> owner.evaluate(slot), slot.isDriver());
      } else {
        // Loading the class has just run the constructor once, and that run should not be wasted.
        NoteObject own =
            StaticInstance.of(owner.getClass()).claim() ? owner : construct(owner.getClass());
        slot.set(own);
        own.evaluate(slot);
      }
    }

    static NoteObject construct(Class<? extends NoteObject> type) {
      try {
        Constructor<? extends NoteObject> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
      } catch (InvocationTargetException thrown) {
        throw new ExceptionInInitializerError(thrown.getCause());
      } catch (ReflectiveOperationException failure) {
        throw new LinkageError(type + " is not a Scala object", failure);
      }
    }
  }
}
