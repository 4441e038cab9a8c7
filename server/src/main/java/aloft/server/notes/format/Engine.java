package aloft.server.notes.format;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import java.util.Arrays;

/** What runs the Python, SQL and R of an imported notebook. It decides the dialect of the SQL. */
public enum Engine {
  /** Spark SQL, PySpark and SparkR. */
  SPARK,

  /** The database of {@code %jdbc}, with plain Python and R. */
  JDBC;

  /** Refuses a name that is no engine's. */
  public static Engine named(String name) {
    return Arrays.stream(values())
        .filter(engine -> engine.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () -> BAD_REQUEST.because("The engine has to be spark or jdbc, not '" + name + "'."));
  }
}
