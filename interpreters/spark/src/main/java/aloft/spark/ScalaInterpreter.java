package aloft.spark;

import aloft.api.RunContext;
import aloft.repl.CompilerThread;
import aloft.repl.Repl;
import aloft.repl.ReplInterpreter;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** {@code %spark}: one session of Scala on its note's Spark session. */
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
      def dbutils = z.databricks.dbutils
      def display(value: Any): Unit = z.databricks.display(value)
      def displayHTML(html: String): Unit = z.databricks.displayHTML(html)
      def _sqldf = z.databricks.sqlResult
      implicit def displayable(dataset: Dataset[_]): aloft.repl.z.Displayable = new aloft.repl.z.Displayable(z, dataset)
      """;

  private final NoteSession note;
  private final SparkEngine engine;
  private final Repl repl;
  private @Nullable SparkSession activeSession;

  /** Its prelude needs only Spark's jars, and compiles in the background. */
  ScalaInterpreter(NoteSession note, CompilerThread compiler) {
    this.note = note;
    engine = note.engine();
    repl = new Repl(compiler, PRELUDE, new SparkDisplay(note));
    note.ownClasses(repl::defines);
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
      try (AutoCloseable joined = note.joinRun(context)) {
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
    try {
      // First, since its streams still use the note's values.
      note.close();
    } finally {
      repl.close();
    }
  }
}
