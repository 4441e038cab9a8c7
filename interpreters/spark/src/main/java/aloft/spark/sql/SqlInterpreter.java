package aloft.spark.sql;

import aloft.api.Completions;
import aloft.api.Explanation;
import aloft.api.Interpreter;
import aloft.api.Problem;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Template;
import aloft.spark.NoteSession;
import aloft.spark.SparkEngine;
import aloft.spark.jobs.RunJobs;
import java.util.List;
import java.util.OptionalInt;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** {@code %spark.sql}: runs each statement in turn, and shows a table for each that has columns. */
public final class SqlInterpreter implements Interpreter {
  private final NoteSession note;
  private final SparkEngine engine;

  public SqlInterpreter(NoteSession note) {
    this.note = note;
    engine = note.engine();
  }

  @Override
  public boolean runsConcurrently() {
    return engine.isOn("zeppelin.spark.concurrentSQL", true);
  }

  @Override
  public boolean interpolates() {
    return engine.isOn("zeppelin.spark.sql.interpolation", false);
  }

  @Override
  public String fill(Template template, RunContext context)
      throws InterruptedException, RunFailure {
    SparkSession spark = note.awaitSession(context);
    return Filling.of(template, name -> spark.conf().get(name));
  }

  @Override
  public Completions complete(String code, int cursor, RunContext context) {
    return SqlCompletion.at(code, cursor, SqlNames.of(note.startedSession()));
  }

  @Override
  public Explanation explain(String code, int offset, List<String> earlier, RunContext context) {
    return SqlHelp.explain(code, offset, SqlNames.of(note.startedSession()));
  }

  @Override
  public List<Problem> check(String code, List<String> earlier, RunContext context) {
    return note.startedSession().map(spark -> SqlHelp.check(code, spark)).orElse(List.of());
  }

  @Override
  public void run(String code, RunContext context) throws Exception {
    int limit = engine.rowLimit(context);
    SparkSession spark = note.awaitSession(context);
    Variables variables = new Variables(spark, context);
    for (Statement written : Statement.split(code)) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      variables.check(written);
      Statement statement = written.rewritten(code, variables::resolve);
      if (statement.firstWord().isEmpty()) {
        continue;
      }
      try {
        note.runJobs(context, () -> execute(spark, statement, limit, context));
      } catch (RunFailure described) {
        throw described;
      } catch (Exception | LinkageError failure) {
        throw SqlFailures.describe(failure, statement, variables.resolve(code));
      }
    }
  }

  private Dataset<Row> execute(
      SparkSession spark, Statement statement, int limit, RunContext context) throws Exception {
    // A pool serves its jobs in order, so queries that run side by side need one each.
    String own = context.sessionId() + ":sql:" + Thread.currentThread().getId();
    SparkContext jobs = spark.sparkContext();
    String runsPool = jobs.getLocalProperty(RunJobs.POOL);
    jobs.setLocalProperty(RunJobs.POOL, context.properties().getOrDefault("pool", own));
    try {
      return show(Parameters.of(statement, context).run(spark, context), statement, limit, context);
    } finally {
      // Otherwise this thread's next run would take it for a pool that the user's code has chosen.
      jobs.setLocalProperty(RunJobs.POOL, runsPool);
    }
  }

  private Dataset<Row> show(Dataset<Row> result, Statement statement, int limit, RunContext context)
      throws Exception {
    if (statement.firstWord().equals("EXPLAIN")) {
      result.collectAsList().forEach(row -> context.print(row.mkString() + "\n"));
    } else if (result.schema().fields().length > 0) {
      note.show(result, context, OptionalInt.of(limit));
      note.keepSqlResult(result);
    }
    return result;
  }

  @Override
  public void close() {
    note.close();
  }
}
