package aloft.repl.task;

import java.io.Serializable;

/**
 * Says how to run a lazy val's initializer or an object's body. It travels in place of one that the
 * driver has not run, so that the task which first uses it does.
 */
public final class Initializer implements Serializable {
  private static final long serialVersionUID = 1L;

  private enum Kind {
    LAZY_VAL,
    BODY,
    BODY_ONCE_PER_JVM
  }

  private final Kind kind;
  private final int[] fields;

  private Initializer(Kind kind, int... fields) {
    this.kind = kind;
    this.fields = fields;
  }

  public static Initializer ofLazyVal() {
    return new Initializer(Kind.LAZY_VAL);
  }

  /** The body of an object that has all of its state in slots, so each scope can run it. */
  public static Initializer ofBody() {
    return new Initializer(Kind.BODY);
  }

  /**
   * The body of an object that inherits fields from a class. All scopes of a JVM share those
   * fields, so a second run of the body would repeat whatever it does to them.
   *
   * @param fields the slots of the object's own fields, which later scopes fill from the instance
   */
  public static Initializer ofBodyOncePerJvm(int... fields) {
    return new Initializer(Kind.BODY_ONCE_PER_JVM, fields);
  }

  void run(Scope scope, Slot slot, NoteObject owner) throws InterruptedException {
    Runnable code = () -> owner.evaluate(slot);
    if (kind == Kind.LAZY_VAL) {
      code.run();
      return;
    }
    ObjectInstance instance = ObjectInstance.of(owner.getClass());
    if (kind == Kind.BODY) {
      instance.runBody(code, scope.isDriver());
    } else if (!instance.runBodyOnce(code, scope.isDriver()) && !scope.isDriver()) {
      for (int number : fields) {
        scope.slot(number).fillFromField();
      }
    }
  }
}
