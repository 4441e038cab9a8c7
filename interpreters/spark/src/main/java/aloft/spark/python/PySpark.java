package aloft.spark.python;

import aloft.api.Defined;
import aloft.api.Interpreter;
import aloft.api.LargeTable;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Storage;
import aloft.python.Engine;
import aloft.python.PythonInterpreter;
import aloft.python.PythonProcess;
import aloft.spark.NoteSession;
import aloft.spark.sql.Fields;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.spark.package$;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;

/** {@code %pyspark}: one session of Python on its note's Spark session. */
public final class PySpark implements Engine {
  private final NoteSession spark;
  private final Runnable startSpark;
  private final PythonChoice choice;
  private @Nullable PythonProcess joined;
  private volatile @Nullable Gateway gateway;

  private PySpark(NoteSession spark, Runnable startSpark, PythonChoice choice) {
    this.spark = spark;
    this.startSpark = startSpark;
    this.choice = choice;
  }

  /** Starting Spark has to go on in the background, so that Python can start beside it. */
  public static Interpreter open(NoteSession spark, Path dataFolder, Runnable startSpark) {
    PythonChoice choice = new PythonChoice(dataFolder, spark.engine().properties());
    return new PythonInterpreter(
        "pyspark",
        choice.forDriver(),
        spark.engine().properties().get("zeppelin.spark.maxResult"),
        new PySpark(spark, startSpark, choice));
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public <T> T run(PythonProcess python, RunContext context, Callable<T> paragraph)
      throws Exception {
    if (python != joined) {
      join(python, context);
    }
    return spark.runJobs(context, () -> gateway().serve(context, paragraph));
  }

  private void join(PythonProcess python, RunContext context) throws Exception {
    closeGateway();
    startSpark.run();
    try {
      context.step("Starting Python");
      String version = package$.MODULE$.SPARK_VERSION();
      python.perform(
          context, "loadSpark", choice.homePaths(), version, choice.forDriver().isNamed());
      Gateway opened = spark.runJobs(context, () -> new Gateway(spark, python, context));
      gateway = opened;
      python.perform(context, "joinSpark", opened.port(), opened.secret(), choice.forExecutors());
      joined = python;
    } catch (Exception failure) {
      // It has no variables yet, and a new one will see whatever is installed meanwhile.
      python.close();
      throw failure;
    } finally {
      context.step("");
    }
  }

  private Gateway gateway() {
    Gateway open = gateway;
    if (open == null) {
      throw new IllegalStateException("This Python is not connected to Spark.");
    }
    return open;
  }

  @Override
  public String reference(Object value) {
    return gateway().reference(value);
  }

  @Override
  public Object resolve(String reference) {
    return gateway().resolve(reference);
  }

  @Override
  public Optional<LargeTable> shared(Object value) {
    return spark.shared(value);
  }

  @Override
  public Storage storage(RunContext context) throws InterruptedException, RunFailure {
    return spark.storage(context);
  }

  @Override
  public List<Defined> columns(String reference, List<String> path) {
    return Fields.of(((Dataset<?>) resolve(reference)).schema(), path);
  }

  @Override
  public void close() {
    try {
      spark.close();
    } finally {
      closeGateway();
    }
  }

  private void closeGateway() {
    if (gateway != null) {
      gateway.close();
    }
    gateway = null;
  }
}
