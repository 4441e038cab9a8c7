package aloft.jdbc;

import aloft.api.Completions;
import aloft.api.Defined;
import aloft.api.Interpreter;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.TableBuilder;
import aloft.api.Template;
import aloft.jdbc.Dialect.Trait;
import aloft.jdbc.Execution.Showing;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Runs SQL for one or more notes. Each user has a {@link Session} of their own in each note, so
 * nobody is in another's transaction, and no note waits for another.
 */
final class JdbcInterpreter implements Interpreter {
  /** Past this many, the connections that have rested longest are closed if they hold nothing. */
  private static final int KEPT_CONNECTIONS = 10;

  private record Key(Database database, String user, String noteId) {}

  private final Map<String, String> properties;
  private final String embeddedName = UUID.randomUUID().toString();
  private final Map<Key, Session> sessions = new ConcurrentHashMap<>();

  private final Views views = new Views();

  /** Any connection's statements may change the embedded database. */
  private final AtomicLong embeddedChanges = new AtomicLong();

  JdbcInterpreter(Map<String, String> properties) {
    this.properties = properties;
  }

  @Override
  public boolean runsConcurrently() {
    return !"false".equals(properties.get("zeppelin.jdbc.concurrent.use"));
  }

  @Override
  public String queueOf(RunContext context) {
    return List.of(context.user(), context.noteId(), Database.family(context.properties()))
        .toString();
  }

  @Override
  public boolean interpolates() {
    return Boolean.parseBoolean(properties.get("zeppelin.jdbc.interpolation"));
  }

  private Session session(RunContext context) throws RunFailure {
    Database database = Database.of(properties, context, embeddedName);
    // A report's viewers take turns, and each needs the temporary tables that were made for all.
    String user = context.servesReports() ? "" : context.user();
    Session session =
        sessions.computeIfAbsent(
            new Key(database, user, context.noteId()),
            key ->
                new Session(database, database.isEmbedded() ? embeddedChanges : new AtomicLong()));
    if (!session.isConnected()) {
      releaseOldConnections();
    }
    return session;
  }

  /** An embedded database may end with its last connection, and has no limit on them. */
  private void releaseOldConnections() {
    record Used(Session session, long at) {}
    sessions.values().stream()
        .filter(session -> session.isConnected() && !session.database.isEmbedded())
        .map(session -> new Used(session, session.usedAt()))
        .sorted(Comparator.comparingLong(Used::at).reversed())
        .skip(KEPT_CONNECTIONS - 1)
        .forEach(old -> old.session.releaseIfUnneeded());
  }

  @Override
  public String fill(Template template, RunContext context) throws Exception {
    Session session = session(context);
    try (Session.Turn unused = session.take(context)) {
      // Precode may decide how the database reads a string.
      prepare(session, new Execution(session, context, 1));
      return template.filled(new Literals(session.dialect()));
    }
  }

  @Override
  public void run(String code, RunContext context) throws Exception {
    int limit = TableBuilder.limit(context, properties.get("common.max_count"));
    Session session = session(context);
    try (Session.Turn unused = session.take(context)) {
      Execution execution = new Execution(session, context, limit);
      session.takeNotice().ifPresent(execution::say);
      prepare(session, execution);
      List<Sql> statements = Splitter.all(code, session.dialect());
      Parameters.requireValues(statements, session.dialect(), context);
      for (Sql statement : statements) {
        context.report(views.namesOf(statement, session.database.isInMemory()));
      }
      boolean hadTransaction = session.inTransaction();
      try {
        runStatements(code, session, execution, context);
      } catch (Exception failure) {
        if (!hadTransaction) {
          rollBack(session, execution);
        }
        throw failure;
      }
    } finally {
      sessions.values().forEach(each -> each.metadata.forgetNames());
    }
  }

  private void prepare(Session session, Execution execution) throws Exception {
    if (!session.isPrepared()) {
      runUnseen("precode", session, execution);
      session.markPrepared();
    }
  }

  private void runStatements(String code, Session session, Execution execution, RunContext context)
      throws Exception {
    Splitter splitter = new Splitter(code, sendsWhole(session, context.properties()));
    for (Optional<Sql> next = splitter.next(session.dialect());
        next.isPresent();
        next = splitter.next(session.dialect())) {
      // A failed transaction takes only the rollback that ends it.
      if (!session.hasFailedTransaction()) {
        runUnseen("statementPrecode", session, execution);
      }
      try {
        execution.run(
            Parameters.bound(next.get(), session.dialect(), context),
            splitter.hasNext(session.dialect()) ? Showing.ALL_ROWS : Showing.FIRST_ROWS);
      } catch (SQLException failure) {
        throw Failures.describe(failure, next.get(), code);
      }
    }
  }

  /** Whether the database gets a paragraph in one piece, and finds its statements itself. */
  private boolean sendsWhole(Session session, Map<String, String> prefix) {
    Dialect dialect = session.dialect();
    return !dialect.has(Trait.ONE_AT_A_TIME)
        && Stream.of(
                Optional.ofNullable(prefix.get("split")),
                Optional.ofNullable(session.database.options().get("splitQueries")),
                Optional.ofNullable(properties.get("splitQueries")))
            .flatMap(Optional::stream)
            .filter(value -> !value.isBlank())
            .findFirst()
            .map(value -> value.strip().equalsIgnoreCase("false"))
            .orElse(dialect.has(Trait.BATCHES) || dialect.has(Trait.UNKNOWN));
  }

  /** A paragraph that began a transaction and failed can then be mended and run again. */
  private static void rollBack(Session session, Execution execution) {
    boolean cancelled = Thread.interrupted();
    try {
      if (session.inTransaction()) {
        execution.rollBack();
        execution.say("The transaction was rolled back.\n");
      }
    } catch (SQLException lost) {
      // The next run finds the connection broken, and says so.
      session.doubt();
    } finally {
      if (cancelled) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void runUnseen(String option, Session session, Execution execution) throws Exception {
    String code = session.database.options().getOrDefault(option, "");
    Splitter splitter = new Splitter(code, sendsWhole(session, Map.of()));
    for (Optional<Sql> next = splitter.next(session.dialect());
        next.isPresent();
        next = splitter.next(session.dialect())) {
      try {
        execution.run(next.get(), Showing.NOTHING);
      } catch (SQLException failure) {
        throw new RunFailure(
            "The setting's %s failed: %s".formatted(option, Failures.message(failure)));
      }
    }
  }

  @Override
  public Completions complete(String code, int cursor, RunContext context) throws Exception {
    return session(context).metadata.look(names -> names.at(code, cursor));
  }

  @Override
  public List<Defined> list(List<String> path, RunContext context) throws Exception {
    Metadata metadata = session(context).metadata;
    metadata.forgetNames();
    return metadata.look(names -> new SqlListing(names).list(path));
  }

  @Override
  public void close() {
    sessions.values().forEach(Session::close);
  }
}
