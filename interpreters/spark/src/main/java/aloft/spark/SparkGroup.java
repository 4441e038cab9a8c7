package aloft.spark;

import aloft.api.Interpreter;
import aloft.api.InterpreterGroup;
import aloft.spark.sql.SqlInterpreter;
import java.nio.file.Path;

/** The interpreters that share one Spark session. */
public final class SparkGroup implements InterpreterGroup {
  private final SparkEngine engine = new SparkEngine();

  @Override
  public void start(Path dataFolder) {
    engine.start(dataFolder);
  }

  @Override
  public Interpreter open(String interpreterName, String sessionId) {
    if (interpreterName.equals("sql")) {
      return new SqlInterpreter(engine);
    }
    throw new IllegalArgumentException("Spark has no interpreter named " + interpreterName);
  }

  @Override
  public void close() {
    engine.close();
  }
}
