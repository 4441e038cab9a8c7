package aloft.repl.task;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Holds one of the note's values in one {@link Scope}. The slot of a {@code var} holds a cell, as a
 * captured local does, so that a loop which assigns to it writes nothing here.
 *
 * <p>A lazy val is evaluated on first use, and so is an object's body, which has a slot with no
 * value for that purpose.
 */
public final class Slot {
  /** How far a lazy val or an object's body has come. */
  public enum State {
    PENDING,
    EVALUATING,
    /** Evaluated for a job's sake. No code of the note has had the chance to change it since. */
    UNUSED,
    READY
  }

  private static final ThreadLocal<Boolean> PREPARING_JOB = ThreadLocal.withInitial(() -> false);

  private final Scope scope;
  private final int number;
  private final ReentrantLock evaluation = new ReentrantLock();
  private volatile State state = State.PENDING;
  private @Nullable Object value;
  private @Nullable String problem;
  private boolean assigned;
  private boolean evaluatedHere;
  private int[] kept = {};

  Slot(Scope scope, int number) {
    this.scope = scope;
    this.number = number;
  }

  public int number() {
    return number;
  }

  public State state() {
    return state;
  }

  public boolean isAssigned() {
    return assigned;
  }

  /** The only other path throws, which lets the JIT lift a read out of a loop. */
  public @Nullable Object get() {
    Object content = value;
    String reason = content instanceof Absence ? ((Absence) content).problem() : problem;
    if (reason != null) {
      throw scope.fail(reason);
    }
    return content;
  }

  public void set(@Nullable Object value) {
    this.value = value;
    problem = null;
    assigned = true;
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

  /** Evaluates the slot so that a job can take it along, which does not count as a use. */
  public void prepareForJob(NoteObject owner) throws InterruptedException {
    boolean nested = PREPARING_JOB.get();
    PREPARING_JOB.set(true);
    try {
      initialize(owner);
    } finally {
      PREPARING_JOB.set(nested);
    }
  }

  private void evaluate(NoteObject owner) throws InterruptedException {
    evaluation.lockInterruptibly();
    State outcome = state;
    try {
      if (state == State.PENDING || state == State.EVALUATING) {
        state = State.EVALUATING;
        runInitializer(owner);
        outcome = State.UNUSED;
      }
      if (!PREPARING_JOB.get()) {
        outcome = State.READY;
      }
    } finally {
      state = outcome;
      evaluation.unlock();
    }
  }

  private void runInitializer(NoteObject owner) {
    Map<Slot, @Nullable Object> sent = new HashMap<>();
    for (int keptNumber : kept) {
      Slot slot = scope.slot(keptNumber);
      if (slot.assigned) {
        sent.put(slot, slot.value);
      }
    }
    Scope previous = Scope.enter(scope);
    try {
      owner.evaluate(this);
    } finally {
      sent.forEach(Slot::set);
      if (previous != null) {
        Scope.leave(previous);
      }
    }
  }

  /** Takes what the driver sent: the value, or an {@link Absence}. */
  void receive(@Nullable Object content) {
    // One closure's need for an object to be built here holds for all of the task's closures.
    if (evaluatedHere) {
      return;
    }
    if (content instanceof Absence) {
      problem = ((Absence) content).problem();
      kept = ((Absence) content).kept();
      evaluatedHere = problem == null;
      state = evaluatedHere ? State.PENDING : State.READY;
    } else {
      set(content);
      state = State.READY;
    }
  }
}
