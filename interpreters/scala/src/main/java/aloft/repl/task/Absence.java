package aloft.repl.task;

import java.io.Serializable;

/** Travels in place of a value that cannot. A task that reads the value fails with the message. */
public final class Absence implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String problem;

  private Absence(String problem) {
    this.problem = problem;
  }

  public static Absence because(String problem) {
    return new Absence(problem);
  }

  String problem() {
    return problem;
  }
}
