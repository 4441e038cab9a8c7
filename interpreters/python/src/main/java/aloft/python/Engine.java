package aloft.python;

import aloft.api.Defined;
import aloft.api.LargeTable;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Storage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/** What stands behind one session of Python, as Spark does behind {@code %pyspark}. */
public interface Engine extends AutoCloseable {
  Engine NONE = new Engine() {};

  /**
   * Has the paragraph run, after whatever it needs. A process that was not seen before is new, and
   * has no variables.
   */
  default <T> T run(PythonProcess python, RunContext context, Callable<T> paragraph)
      throws Exception {
    return paragraph.call();
  }

  /** How Python can name an object that stays in this JVM. */
  default String reference(Object value) {
    throw new IllegalStateException(
        "A %s is not text, a number, a list or a map.".formatted(value.getClass().getName()));
  }

  /** The object in this JVM that Python has named. */
  default Object resolve(String reference) {
    throw new IllegalStateException("This Python holds no objects of the JVM.");
  }

  /** How other workers read an object of this JVM, if it is the engine's kind of table. */
  default Optional<LargeTable> shared(Object value) {
    return Optional.empty();
  }

  /** The columns of a table that Python has named, or the fields that a path leads to. */
  default List<Defined> columns(String reference, List<String> path) {
    return List.of();
  }

  /** The file systems of {@code dbutils.fs}. */
  default Storage storage(RunContext context) throws InterruptedException, RunFailure {
    throw new RunFailure(
        "dbutils.fs is not supported without Spark. Start the paragraph with %pyspark.");
  }

  @Override
  default void close() {}
}
