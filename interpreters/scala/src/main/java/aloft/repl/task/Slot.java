package aloft.repl.task;

import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Holds one of the note's values in one {@link Scope}. The slot of a {@code var} holds a cell, as a
 * captured local does, so that a loop which assigns to it writes nothing here. On the driver, the
 * val or var of an object stays in the object's field, where reflection can read and write it.
 *
 * <p>A lazy val is evaluated on first use, and so is an object's body, which has a slot for that
 * purpose.
 */
public final class Slot {
  /** How far a lazy val or an object's body has come. */
  public enum State {
    PENDING,
    EVALUATING,
    READY
  }

  /** The number of no slot. */
  public static final int NONE = -1;

  private final Scope scope;
  private final int number;
  private final boolean isDriver;
  private final ReentrantLock evaluation = new ReentrantLock();
  private volatile State state = State.PENDING;
  private Initializer initializer = Initializer.FromCode.LAZY_VAL;
  private @Nullable Object value;
  private boolean assigned;
  private boolean initializedHere;
  private int pendingBody = NONE;
  private @Nullable ObjectField copy;

  Slot(Scope scope, int number) {
    this.scope = scope;
    this.number = number;
    isDriver = scope.isDriver();
  }

  public int number() {
    return number;
  }

  public State state() {
    return state;
  }

  public boolean isDriver() {
    return isDriver;
  }

  public boolean isAssigned() {
    return assigned;
  }

  public Initializer initializer() {
    return initializer;
  }

  /** Makes this the slot of an object's body. */
  public void defineBody(Initializer initializer) {
    this.initializer = initializer;
  }

  /** Makes this the slot of a field that the body in the given slot assigns. */
  public void defineField(int body) {
    pendingBody = body;
  }

  /** The only other path throws, which lets the JIT lift a read out of a loop. */
  public @Nullable Object get() {
    Object content = value;
    if (content instanceof Absence) {
      throw scope.fail(((Absence) content).problem());
    }
    return content;
  }

  public void set(@Nullable Object value) {
    this.value = value;
    markAssigned();
  }

  /** Follows each assignment that went to a var's cell or to the object's field. */
  public void markAssigned() {
    assigned = true;
    if (copy != null) {
      copy.copyFromTask(scope, value);
    }
  }

  /**
   * Lets go of the value for good. The reason takes its very place, so a thread that reads
   * meanwhile finds one or the other.
   */
  public void discard(String reason) {
    value = Absence.because(reason);
    state = State.READY;
  }

  /** Null unless the value has been discarded. */
  public @Nullable String whyDiscarded() {
    Object content = value;
    return content instanceof Absence ? ((Absence) content).problem() : null;
  }

  /** Reads a lazy val. */
  public @Nullable Object force(NoteObject owner) throws InterruptedException {
    if (state != State.READY) {
      evaluate(owner);
    }
    return get();
  }

  /** Runs an object's body, unless it has run or is what mentions the object. */
  public void initialize(NoteObject owner) throws InterruptedException {
    if (state != State.READY && !evaluation.isHeldByCurrentThread()) {
      evaluate(owner);
    }
    get();
  }

  /** Builds this scope's own instance of an object if need be, and returns it. */
  public NoteObject instance(NoteObject shared) throws InterruptedException {
    initialize(shared);
    return instanceSoFar(shared);
  }

  /**
   * The same, but it does not wait for a body that has begun, which may be waiting for the caller.
   * Like a static instance, the result is null while the constructor of the superclass is running.
   */
  @SuppressWarnings("NullAway")
  public NoteObject instanceSoFar(@Nullable NoteObject shared) throws InterruptedException {
    if (state == State.PENDING && shared != null) {
      evaluate(shared);
    }
    return (NoteObject) get();
  }

  /**
   * Precedes each use of an object's field. An object that arrives as data, such as a task's
   * result, has not been mentioned in this scope, so its body may not have run here.
   *
   * @param owner null while the constructor of its superclass is running
   */
  public void initializeOwner(@Nullable NoteObject owner) throws InterruptedException {
    int body = pendingBody;
    if (body != NONE && owner != null) {
      if (scope.slot(body).state == State.PENDING) {
        scope.slot(body).initialize(owner);
      }
      pendingBody = NONE;
    }
  }

  private void evaluate(NoteObject owner) throws InterruptedException {
    evaluation.lockInterruptibly();
    State outcome = state;
    Scope previous = Scope.enter(scope);
    try {
      if (state != State.READY) {
        state = State.EVALUATING;
        initializer.run(this, owner);
        outcome = State.READY;
      }
    } finally {
      state = outcome;
      evaluation.unlock();
      if (previous != null) {
        Scope.leave(previous);
      }
    }
  }

  /** Takes what the driver sent: a value, or what stands for one. */
  void receive(@Nullable Object sent) {
    FieldContent field =
        sent instanceof FieldContent ? (FieldContent) sent : new FieldContent(sent, NONE, null);
    if (field.copy != null) {
      copy = field.copy;
    }
    // The task may have run the initializer by now, and all of its closures share that result.
    if (initializedHere) {
      return;
    }
    if (field.content instanceof Initializer) {
      initializer = (Initializer) field.content;
      initializedHere = true;
      state = State.PENDING;
      return;
    }
    value = field.content;
    pendingBody = field.pendingBody;
    initializedHere = pendingBody != NONE;
    if (!initializedHere && !(value instanceof Absence)) {
      markAssigned();
    }
    state = State.READY;
  }
}
