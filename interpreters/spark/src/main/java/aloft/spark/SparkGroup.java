package aloft.spark;

import aloft.api.Defined;
import aloft.api.Interpreter;
import aloft.api.InterpreterGroup;
import aloft.api.Page;
import aloft.api.RunContext;
import aloft.repl.QuickJit;
import aloft.spark.lakehouse.IcebergCatalogs;
import aloft.spark.python.PySpark;
import aloft.spark.sql.SqlInterpreter;
import aloft.spark.sql.SqlListing;
import aloft.spark.ui.SparkPages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The interpreters that share one Spark session. */
@SuppressWarnings("NullAway.Init") // The worker calls start first.
public final class SparkGroup implements InterpreterGroup {
  /** Spark's compilers, which are busy for each query but not for each row. */
  private static final List<String> PLANNING =
      List.of(
          "org/codehaus/janino/",
          "org/codehaus/commons/compiler/",
          "org/antlr/",
          "org/apache/xbean/asm",
          "org/apache/spark/sql/catalyst/analysis/",
          "org/apache/spark/sql/catalyst/optimizer/",
          "org/apache/spark/sql/catalyst/parser/",
          "org/apache/spark/sql/catalyst/plans/",
          "org/apache/spark/sql/catalyst/rules/",
          "org/apache/spark/sql/catalyst/trees/",
          "org/apache/spark/sql/catalyst/expressions/codegen/Block",
          "org/apache/spark/sql/catalyst/expressions/codegen/Code");

  private final LibraryAdvice libraryAdvice = new LibraryAdvice();
  private final int rounds;
  private SparkEngine engine;
  private WarmUp warmUp;

  /** The next session's Scala, whose compiler has a head start. */
  private @Nullable ScalaInterpreter unopened;

  private boolean scalaWasOpened;

  public SparkGroup() {
    this(WarmUp.ROUNDS);
  }

  /** With so many rounds of practice in its warm-up. */
  SparkGroup(int rounds) {
    this.rounds = rounds;
  }

  @Override
  public synchronized void start(Path dataFolder, Map<String, String> properties) {
    QuickJit.useFor(PLANNING);
    engine = new SparkEngine(dataFolder, properties);
    if (engine.runsInProcess()) {
      startSpark();
    }
    unopened = new ScalaInterpreter(engine);
    warmUp = new WarmUp(engine, unopened.repl(), rounds);
    warmUp.start();
  }

  @Override
  public synchronized Interpreter open(String interpreterName, String sessionId) {
    warmUp.giveWay();
    return switch (interpreterName) {
      case "spark" -> openScala();
      case "sql" -> new SqlInterpreter(engine);
      case "pyspark" -> PySpark.open(engine, this::startSpark);
      default ->
          throw new IllegalArgumentException("Spark has no interpreter named " + interpreterName);
    };
  }

  private void startSpark() {
    var unused = engine.start();
  }

  private Interpreter openScala() {
    Interpreter opened =
        Objects.requireNonNullElseGet(unopened, () -> new ScalaInterpreter(engine));
    // Most workers have one session, and a compiler is large. After a second, more are likely.
    unopened = scalaWasOpened ? new ScalaInterpreter(engine) : null;
    scalaWasOpened = true;
    return opened;
  }

  @Override
  public void addJars(List<Path> jars, RunContext context) throws Exception {
    engine.addJars(jars, context);
  }

  @Override
  public Optional<String> adviceOn(String failure) {
    return IcebergCatalogs.adviceOn(failure).or(() -> libraryAdvice.on(failure, engine));
  }

  @Override
  public Optional<Page> browse(String method, String base, String path) throws IOException {
    Optional<SparkSession> spark = engine.startedSession();
    return spark.isEmpty()
        ? Optional.empty()
        : SparkPages.fetch(spark.get().sparkContext(), method, base, path);
  }

  /** Every session has the same tables and views. */
  @Override
  public List<Defined> list(List<String> path) {
    return engine.startedSession().map(spark -> new SqlListing(spark).list(path)).orElse(List.of());
  }

  WarmUp warmUp() {
    return warmUp;
  }

  @Override
  public void close() {
    warmUp.giveWay();
    engine.close();
  }
}
