package aloft.repl.task;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Travels in place of a value that does not. */
public final class Absence implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Each task evaluates the lazy val, or the object's body, for itself. */
  public static final Absence EVALUATE_IN_TASK = new Absence(null);

  private final @Nullable String problem;

  private Absence(@Nullable String problem) {
    this.problem = problem;
  }

  /** A task that reads the value fails with this message. */
  public static Absence because(String problem) {
    return new Absence(problem);
  }

  @Nullable String problem() {
    return problem;
  }
}
