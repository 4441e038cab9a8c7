package aloft.api;

/** Runs one language for one session. */
public interface Interpreter extends AutoCloseable {
  /**
   * Runs a paragraph's code, and returns if it succeeded. What the code writes to {@code
   * System.out} and {@code System.err} becomes the run's output.
   *
   * @throws RunFailure if the code is at fault; any other exception is shown as a fault of the
   *     interpreter
   */
  void run(String code, RunContext context) throws Exception;

  /** Whether runs may overlap. If not, they take turns in the order that they were asked for. */
  default boolean runsConcurrently() {
    return false;
  }

  /** Called when the session is closed, after its last run. */
  @Override
  default void close() {}
}
