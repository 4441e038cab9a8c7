package aloft.spark.sql;

import aloft.api.Interpreter;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.spark.SparkEngine;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** {@code %spark.sql}: runs each statement in turn, and shows a table for each that has columns. */
public final class SqlInterpreter implements Interpreter {
  private static final int DEFAULT_ROWS = 1000;
  private static final int MAX_ROWS = 100_000;

  /** Spark's variables, apart from those that it looks up outside the session. */
  private static final Pattern VARIABLE =
      Pattern.compile(
          "\\$\\{(?!env:|system:)(?:(?:hivevar|hiveconf|spark|sparkconf):)?([^\\s}]+)}");

  private final SparkEngine engine;

  public SqlInterpreter(SparkEngine engine) {
    this.engine = engine;
  }

  @Override
  public boolean runsConcurrently() {
    return true;
  }

  @Override
  public void run(String code, RunContext context) throws Exception {
    int limit = rowLimit(context);
    SparkSession spark = engine.awaitSession(context);
    TableNames names = new TableNames();
    for (Statement statement : Statement.split(code)) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      checkVariables(spark, statement);
      try {
        names.add(engine.runJobs(context, () -> execute(spark, statement, limit, context)));
      } catch (Exception failure) {
        throw SqlFailures.describe(failure, statement, code);
      }
      context.report(names.names());
    }
  }

  private static Dataset<Row> execute(
      SparkSession spark, Statement statement, int limit, RunContext context) {
    // A pool serves its jobs in order, so queries that run side by side need one each.
    String pool = context.sessionId() + ":sql:" + Thread.currentThread().getId();
    spark.sparkContext().setLocalProperty("spark.scheduler.pool", pool);
    Dataset<Row> result = spark.sql(statement.text());
    if (statement.firstWord().equals("EXPLAIN")) {
      result.collectAsList().forEach(row -> context.print(row.mkString() + "\n"));
    } else if (result.schema().fields().length > 0) {
      context.show(Tables.firstRows(result, limit));
    }
    return result;
  }

  private static int rowLimit(RunContext context) throws RunFailure {
    String limit = context.properties().getOrDefault("limit", Integer.toString(DEFAULT_ROWS));
    if (!limit.matches("[1-9]\\d{0,8}") || Integer.parseInt(limit) > MAX_ROWS) {
      throw new RunFailure(
          "The limit has to be a number of rows from 1 to %d, not '%s'."
              .formatted(MAX_ROWS, limit));
    }
    return Integer.parseInt(limit);
  }

  /** Spark puts nothing in place of a variable that is not set, and answers another question. */
  private static void checkVariables(SparkSession spark, Statement statement) throws RunFailure {
    if (!statement.text().contains("${")) {
      return;
    }
    Matcher variable = VARIABLE.matcher(statement.withoutComments());
    while (variable.find()) {
      if (spark.conf().get("spark.sql.variable.substitute").equalsIgnoreCase("true")
          && spark.conf().getOption(variable.group(1)).isEmpty()) {
        throw new RunFailure(
            variable.group()
                + " has no value. Write the value in its place, or define it with SET name=value.");
      }
    }
  }
}
