package aloft.repl.bytecode;

import aloft.repl.task.Slot;
import java.util.Optional;

/** Something of the note's that has a slot in each scope. */
public sealed interface NoteValue {
  int number();

  /** As the user would write it, such as {@code rate} or {@code Settings.limit}. */
  String name();

  /** The field that holds it on the driver, which only the members of an object have. */
  Optional<Member> field();

  /**
   * A val or var of a paragraph or an object.
   *
   * @param cell for a var, the class of the cell that its slot holds
   * @param body what assigns it, unless that is a paragraph
   */
  record Stored(
      int number,
      String name,
      boolean isTransient,
      Optional<Class<?>> cell,
      Optional<Body> body,
      Optional<Member> field)
      implements NoteValue {}

  /** What is evaluated on first use, by a method of its owner. */
  sealed interface Deferred extends NoteValue {
    Member initializer();
  }

  record Lazy(
      int number, String name, Member initializer, boolean isTransient, Optional<Member> field)
      implements Deferred {}

  /** The body of an object. */
  record Body(int number, String name, Member initializer, Inheritance inheritance)
      implements Deferred {
    @Override
    public Optional<Member> field() {
      return Optional.empty();
    }

    /** The body's own slot if each scope has an instance of the object there. */
    public int instanceSlot() {
      return inheritance == Inheritance.PLAIN || inheritance == Inheritance.OPAQUE
          ? number
          : Slot.NONE;
    }

    /** Whether tasks can be given the state that the driver has built. */
    public boolean canBeCopied() {
      return inheritance == Inheritance.NONE || inheritance == Inheritance.PLAIN;
    }
  }

  /** Where an object has state that is not in slots. */
  enum Inheritance {
    NONE,
    /** In inherited fields that can be copied one by one. */
    PLAIN,
    /** In a library class with a serial form of its own, whose fields only it understands. */
    OPAQUE,
    /** In an enumeration, which each JVM builds once for itself. */
    ENUMERATION
  }
}
