package aloft.repl;

import aloft.repl.bytecode.Member;
import aloft.repl.bytecode.NoteClasses;
import aloft.repl.bytecode.NoteValue;
import aloft.repl.bytecode.NoteValue.Stored;
import aloft.repl.task.ObjectField;
import aloft.repl.task.Scope;
import aloft.repl.task.Slot;
import org.jspecify.annotations.Nullable;

/** The driver's originals of the note's values, which are in slots or in objects' fields. */
record DriverValues(ClassLoader loader, NoteClasses classes) {
  static Slot slot(NoteValue value) {
    return Scope.driver().slot(value.number());
  }

  ObjectField fieldOf(NoteValue value) {
    Member field = value.field().orElseThrow();
    Class<?> cell = value instanceof Stored stored ? stored.cell().orElse(null) : null;
    return new ObjectField(
        field.owner().replace('/', '.'), field.name(), cell, classes.instanceSlotOf(field.owner()));
  }

  /** The value in the form that a task's slot holds it. */
  @Nullable Object contentOf(NoteValue value) {
    Object inSlot = slot(value).get();
    return value instanceof Stored && value.field().isPresent()
        ? fieldOf(value).read(loader)
        : inSlot;
  }

  /** Lets go of the value, because its session has closed. */
  void discard(NoteValue value) {
    slot(value).discard(value.name() + " is gone, because the session that defined it was closed.");
    if (value.field().isPresent() && slot(value).isAssigned()) {
      fieldOf(value).clear(loader);
    }
  }
}
