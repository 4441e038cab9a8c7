package aloft.spark.libraries;

import com.google.common.base.Throwables;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;

/**
 * Finds the session extensions that Spark left out because they need a class that is missing. Spark
 * only logs a warning about them as it starts, and the user later sees an unrelated error.
 */
public final class SkippedExtensions {
  /** The error is the text of the stack trace. */
  public record Skipped(String extension, String error) {}

  private final Map<String, Optional<Skipped>> tried = new HashMap<>();

  /** Each extension is tried again once, on a set of extensions that no session uses. */
  public synchronized Optional<Skipped> first(SparkSession session, ClassLoader loader) {
    return Stream.of(session.sparkContext().conf().get("spark.sql.extensions", "").split(","))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .flatMap(name -> tried.computeIfAbsent(name, unused -> attempt(name, loader)).stream())
        .findFirst();
  }

  @SuppressWarnings("unchecked")
  private static Optional<Skipped> attempt(String name, ClassLoader loader) {
    try {
      Object extension = Class.forName(name, true, loader).getConstructor().newInstance();
      ((Function1<SparkSessionExtensions, ?>) extension).apply(new SparkSessionExtensions());
      return Optional.empty();
    } catch (NoClassDefFoundError missing) {
      return Optional.of(new Skipped(name, Throwables.getStackTraceAsString(missing)));
    } catch (ReflectiveOperationException | ClassCastException notALinkageError) {
      return Optional.empty();
    }
  }
}
