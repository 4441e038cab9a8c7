package aloft.spark;

import aloft.api.Interpreter;
import aloft.api.InterpreterGroup;
import aloft.spark.sql.SqlInterpreter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The interpreters that share one Spark session. */
public final class SparkGroup implements InterpreterGroup {
  private final SparkEngine engine = new SparkEngine();

  /** Holds the first session's Scala, which starts beside Spark, until that session opens. */
  private final Queue<Interpreter> unopened = new ConcurrentLinkedQueue<>();

  @Override
  public void start(Path dataFolder, Map<String, String> properties) {
    engine.start(dataFolder, properties);
    ScalaInterpreter first = new ScalaInterpreter(engine);
    first.warmUp();
    unopened.add(first);
  }

  @Override
  public Interpreter open(String interpreterName, String sessionId) {
    return switch (interpreterName) {
      case "spark" ->
          Objects.requireNonNullElseGet(unopened.poll(), () -> new ScalaInterpreter(engine));
      case "sql" -> new SqlInterpreter(engine);
      default ->
          throw new IllegalArgumentException("Spark has no interpreter named " + interpreterName);
    };
  }

  @Override
  public void close() {
    unopened.forEach(Interpreter::close);
    engine.close();
  }
}
