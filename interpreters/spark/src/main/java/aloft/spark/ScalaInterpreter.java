package aloft.spark;

import aloft.api.RunContext;
import aloft.repl.Repl;
import aloft.repl.ReplInterpreter;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** {@code %spark}: one session of Scala on the shared Spark session. */
final class ScalaInterpreter implements ReplInterpreter {
  /** These are values like any of the note's, so a closure that uses {@code sc} is told so. */
  private static final String PRELUDE =
      """
      val spark = org.apache.spark.sql.SparkSession.active
      val sc = spark.sparkContext
      val sqlContext = spark.sqlContext
      import org.apache.spark.SparkContext._
      import org.apache.spark.rdd.RDD
      import org.apache.spark.sql.{DataFrame, Dataset, Row}
      import org.apache.spark.sql.functions._
      import spark.implicits._
      import spark.sql
      """;

  private final SparkEngine engine;
  private final Repl repl;
  private @Nullable SparkSession activeSession;

  /** Starts the compiler, which needs only Spark's jars, in the background. */
  ScalaInterpreter(SparkEngine engine) {
    this.engine = engine;
    repl =
        new Repl(
            engine.workspace(),
            SparkClassPath.forCompiler(engine.workspace().getParent()),
            PRELUDE,
            new SparkDisplay(engine));
    repl.echoByDefault(engine.isOn("zeppelin.spark.printREPLOutput", true));
  }

  @Override
  public Repl repl() {
    return repl;
  }

  @Override
  public void run(String code, RunContext context) throws Exception {
    // On a cluster this is the start, which then goes on while the first paragraph compiles.
    var unused = engine.start();
    for (String part : repl.parts(code)) {
      Repl.Paragraph paragraph = repl.compile(part, context);
      try (AutoCloseable joined = engine.joinRun(context)) {
        runInActiveSession(paragraph, context);
      }
    }
  }

  /** As in spark-shell, a session that one paragraph makes active is still active in the next. */
  private void runInActiveSession(Repl.Paragraph paragraph, RunContext context) throws Exception {
    if (activeSession != null) {
      SparkSession.setActiveSession(activeSession);
    }
    try {
      repl.run(paragraph, context);
    } finally {
      activeSession = SparkSession.getActiveSession().getOrElse(() -> null);
    }
  }

  @Override
  public void close() {
    repl.close();
  }
}
