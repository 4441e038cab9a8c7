package aloft.jdbc;

import aloft.api.RunFailure;
import aloft.jdbc.Dialect.Trait;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Finds out whether a statement may change something, also through a function. Such a statement is
 * neither left unfinished nor run again. If the database cannot say, it is taken to.
 */
record WriteCheck(Session session) {
  /** Only a volatile function can write, and these built-in ones are known not to. */
  private static final String VOLATILE_FUNCTIONS =
      """
      SELECT FROM pg_catalog.pg_proc WHERE provolatile = 'v' AND proname::text = ANY (?)
        AND NOT (pronamespace = 'pg_catalog'::regnamespace AND proname IN
          ('random', 'random_normal', 'gen_random_uuid', 'clock_timestamp', 'timeofday', 'pg_sleep'))
      """;

  private static final String POSTGRESQL_PLAN = "EXPLAIN (VERBOSE, COSTS OFF) ";
  private static final int MYSQL_VIEW_HIDDEN = 1345;

  /** It can be called while the statement's rows are being read. */
  boolean mayWrite(Sql sql) {
    Dialect dialect = session.dialect();
    try {
      if (!sql.isQuery() || dialect.has(Trait.READ_ONLY_FUNCTIONS)) {
        return !sql.isQuery();
      } else if (dialect.has(Trait.POSTGRESQL)) {
        return hasWrittenOrPlansTo(sql);
      } else if (dialect.has(Trait.MYSQL)) {
        return session.metadata.look(names -> opensATableForWriting(names.connection(), sql));
      }
      return anyMayWrite(sql.calledNames(), sql.names());
    } catch (SQLException | RunFailure unknown) {
      return true;
    }
  }

  /** Whether one of the functions, or one behind these views, may change data or the session. */
  boolean anyMayWrite(List<String> functions, List<String> views) {
    try {
      return anyMayWrite(functions) || anyMayWrite(new HiddenCalls(session).behind(views));
    } catch (SQLException | RunFailure unknown) {
      return true;
    }
  }

  private boolean anyMayWrite(List<String> functions) throws SQLException, RunFailure {
    if (functions.isEmpty()) {
      return false;
    } else if (!session.dialect().has(Trait.POSTGRESQL)) {
      return session.metadata.look(names -> hasStoredFunction(names.connection(), functions));
    }
    Connection connection = session.connection();
    try (PreparedStatement lookup = connection.prepareStatement(VOLATILE_FUNCTIONS)) {
      Stream<String> folded = functions.stream().map(name -> name.toLowerCase(Locale.ROOT));
      Object[] spellings = Stream.concat(functions.stream(), folded).toArray();
      lookup.setArray(1, connection.createArrayOf("text", spellings));
      return lookup.executeQuery().next();
    }
  }

  /**
   * The plan also shows the calls in views and in row policies. A function that is wrongly declared
   * stable shows only by what it has written so far.
   */
  private boolean hasWrittenOrPlansTo(Sql sql) throws SQLException, RunFailure {
    Connection connection = session.connection();
    Savepoint before = connection.setSavepoint();
    try (Statement statement = connection.createStatement();
        Statement explaining = Query.open(connection, POSTGRESQL_PLAN, sql, session.dialect())) {
      if (statement.executeQuery("SELECT WHERE txid_current_if_assigned() IS NOT NULL").next()) {
        return true;
      }
      StringBuilder plan = new StringBuilder();
      Query.execute(explaining, POSTGRESQL_PLAN, sql);
      ResultSet lines = explaining.getResultSet();
      while (lines.next()) {
        plan.append(lines.getString(1)).append('\n');
      }
      return anyMayWrite(Sql.of(plan.toString(), session.dialect()).calledNames());
    } catch (SQLException failure) {
      connection.rollback(before);
      throw failure;
    }
  }

  /** To plan a query, MySQL opens every table that its views and functions may use. */
  private boolean opensATableForWriting(Connection connection, Sql sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("START TRANSACTION READ ONLY");
      try (Statement explaining = Query.open(connection, "EXPLAIN ", sql, session.dialect())) {
        Query.execute(explaining, "EXPLAIN ", sql);
        return false;
      } catch (SQLException refused) {
        // A view's plan may be hidden from the user, but only after its tables have been opened.
        return refused.getErrorCode() != MYSQL_VIEW_HIDDEN;
      } finally {
        statement.execute("ROLLBACK");
      }
    }
  }

  private static boolean hasStoredFunction(Connection connection, List<String> names)
      throws SQLException {
    DatabaseMetaData database = connection.getMetaData();
    boolean upper = database.storesUpperCaseIdentifiers();
    for (String name : names) {
      for (String spelling :
          Stream.of(name, upper ? name.toUpperCase(Locale.ROOT) : name).distinct().toList()) {
        try (ResultSet functions = database.getFunctions(null, null, spelling);
            ResultSet procedures = database.getProcedures(null, null, spelling)) {
          if (functions.next() || procedures.next()) {
            return true;
          }
        }
      }
    }
    return false;
  }
}
