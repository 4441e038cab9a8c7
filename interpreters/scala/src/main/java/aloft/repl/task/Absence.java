package aloft.repl.task;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Travels in place of a value that does not. */
public final class Absence implements Serializable {
  private static final long serialVersionUID = 1L;

  private final @Nullable String problem;
  private final int[] kept;

  private Absence(@Nullable String problem, int[] kept) {
    this.problem = problem;
    this.kept = kept;
  }

  /** A task that reads the value fails with this message. */
  public static Absence because(String problem) {
    return new Absence(problem, new int[0]);
  }

  /**
   * Each task evaluates the lazy val, or the object's body, for itself.
   *
   * @param kept the slots that this assigns, and that go back to the driver's value if it sent one
   */
  public static Absence untilEvaluated(int... kept) {
    return new Absence(null, kept);
  }

  @Nullable String problem() {
    return problem;
  }

  int[] kept() {
    return kept;
  }
}
