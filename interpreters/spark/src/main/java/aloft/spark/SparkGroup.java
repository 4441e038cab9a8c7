package aloft.spark;

import aloft.api.Defined;
import aloft.api.Interpreter;
import aloft.api.InterpreterGroup;
import aloft.api.Page;
import aloft.api.RunContext;
import aloft.repl.CompilerThread;
import aloft.repl.QuickJit;
import aloft.repl.Workspace;
import aloft.spark.files.FsInterpreter;
import aloft.spark.lakehouse.IcebergCatalogs;
import aloft.spark.python.PySpark;
import aloft.spark.r.SparkR;
import aloft.spark.sql.SqlInterpreter;
import aloft.spark.sql.SqlListing;
import aloft.spark.ui.SparkPages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The interpreters that share one Spark context. Those of one session share a Spark session. */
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
  private Path dataFolder;
  private SparkEngine engine;
  private WarmUp warmUp;

  /** All sessions share it. One for each would take a second to start, and much memory. */
  private CompilerThread compiler;

  private final Map<String, NoteSession> sessions = new HashMap<>();

  /** The session that the warm-up uses, until the first note takes it. */
  private @Nullable NoteSession unopened;

  /** That session's Scala, whose prelude has a head start, until the note opens it. */
  private final Map<NoteSession, ScalaInterpreter> unopenedScala = new HashMap<>();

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
    this.dataFolder = dataFolder;
    engine = new SparkEngine(dataFolder, properties);
    if (engine.runsInProcess()) {
      startSpark();
    }
    Workspace workspace = engine.workspace();
    compiler = new CompilerThread(workspace, SparkClassPath.forCompiler(workspace.getParent()));
    unopened = engine.openSession();
    ScalaInterpreter scala = new ScalaInterpreter(unopened, compiler);
    unopenedScala.put(unopened, scala);
    warmUp = new WarmUp(unopened, scala.repl(), rounds);
    warmUp.start();
  }

  @Override
  public synchronized Interpreter open(String interpreterName, String sessionId) {
    warmUp.giveWay();
    NoteSession session = sessionOf(sessionId);
    return switch (interpreterName) {
      case "spark" ->
          Objects.requireNonNullElseGet(
              unopenedScala.remove(session), () -> new ScalaInterpreter(session, compiler));
      case "sql" -> new SqlInterpreter(session);
      case "pyspark" -> PySpark.open(session, dataFolder, this::startSpark);
      case "fs" -> new FsInterpreter(session);
      case "r" -> SparkR.open(session);
      default ->
          throw new IllegalArgumentException("Spark has no interpreter named " + interpreterName);
    };
  }

  private void startSpark() {
    var unused = engine.start();
  }

  private NoteSession sessionOf(String sessionId) {
    sessions.values().removeIf(NoteSession::isClosed);
    NoteSession session = sessions.get(sessionId);
    if (session == null) {
      session = Objects.requireNonNullElseGet(unopened, engine::openSession);
      unopened = null;
      sessions.put(sessionId, session);
    }
    return session;
  }

  @Override
  public synchronized void closeSession(String sessionId) {
    sessions.remove(sessionId);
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
    Optional<SparkSession> spark = engine.startedRoot();
    return spark.isEmpty()
        ? Optional.empty()
        : SparkPages.fetch(spark.get().sparkContext(), method, base, path);
  }

  /** A session that is not open has no temporary views, and sees what the root session sees. */
  @Override
  public List<Defined> list(String sessionId, List<String> path) {
    return findSession(sessionId)
        .flatMap(NoteSession::startedSession)
        .map(spark -> new SqlListing(spark).list(path))
        .orElseGet(() -> list(path));
  }

  private synchronized Optional<NoteSession> findSession(String sessionId) {
    return Optional.ofNullable(sessions.get(sessionId)).filter(session -> !session.isClosed());
  }

  @Override
  public List<Defined> list(List<String> path) {
    return engine.startedRoot().map(spark -> new SqlListing(spark).list(path)).orElse(List.of());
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
