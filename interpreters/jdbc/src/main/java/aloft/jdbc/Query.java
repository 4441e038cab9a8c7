package aloft.jdbc;

import aloft.api.AllRows;
import aloft.jdbc.Dialect.Trait;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;

/** A statement that has been sent, from then until all its rows are read or it is stopped. */
final class Query implements AutoCloseable {
  /**
   * DuckDB's driver ends the rows of a query that fails as if they were all, and drops the error.
   */
  static final class HiddenFailure extends SQLException {
    private static final long serialVersionUID = 1;

    HiddenFailure(long rows) {
      super(
          "The query failed after %d rows. To see why, run it with EXPLAIN ANALYZE before it."
              .formatted(rows));
    }
  }

  final Statement statement;

  private final Session session;
  private final Connection connection;
  private final Dialect dialect;
  private final Sql sql;
  private volatile boolean stopped;
  private boolean closed;
  private boolean unfinished;

  Query(Session session, Sql sql) throws SQLException {
    this.session = session;
    this.sql = sql;
    connection = session.connection();
    dialect = session.dialect();
    statement = open(connection, "", sql, dialect);
  }

  /** Returns a statement for the SQL with some words before it, such as {@code EXPLAIN}. */
  static Statement open(Connection connection, String before, Sql sql, Dialect dialect)
      throws SQLException {
    return sql.values().isEmpty()
        ? connection.createStatement()
        : Parameters.prepare(connection, before + sql.text(), sql, dialect);
  }

  /** Executes what {@link #open} has returned, and returns whether the first result has rows. */
  static boolean execute(Statement opened, String before, Sql sql) throws SQLException {
    return sql.values().isEmpty()
        ? opened.execute(before + sql.text())
        : ((PreparedStatement) opened).execute();
  }

  /** Returns whether the first result has rows. */
  boolean execute() throws SQLException {
    statement.setFetchSize(dialect.fetchSize());
    return execute(statement, "", sql);
  }

  /**
   * Reads one result. If the sink wants no more of it, a statement that may write still runs to its
   * end. Returns false if {@link #stop} has ended the reading.
   */
  boolean read(Cursor rows, AllRows.Sink sink) throws Exception {
    unfinished = true;
    long count = 0;
    boolean wanted = true;
    try {
      for (int more; !stopped && (more = rows.next()) > 0; count += more) {
        if (wanted && !rows.addTo(sink)) {
          wanted = false;
          if (stopped || !new WriteCheck(session).mayWrite(sql)) {
            return !stopped;
          }
        }
      }
      if (dialect.has(Trait.DUCKDB) && !stopped && !session.canQuery()) {
        throw new HiddenFailure(count);
      }
    } catch (SQLException failure) {
      if (!stopped) {
        throw failure;
      }
    }
    unfinished = stopped;
    return !unfinished;
  }

  /** Whether a result has been left before its end, so that the statement has no further one. */
  boolean isUnfinished() {
    return unfinished;
  }

  /** It can be called from any thread, and has no effect on a later statement. */
  synchronized void stop() {
    if (!closed) {
      stopped = true;
      interrupt();
    }
  }

  /** The drivers of PostgreSQL and MariaDB ignore a statement's cancel between two fetches. */
  private void interrupt() {
    try {
      if (dialect.has(Trait.POSTGRESQL)) {
        connection.unwrap(PGConnection.class).cancelQuery();
      } else if (connection.getClass().getName().equals("org.mariadb.jdbc.Connection")) {
        connection.getClass().getMethod("cancelCurrentQuery").invoke(connection);
      } else {
        statement.cancel();
      }
    } catch (SQLException | ReflectiveOperationException over) {
      // It has ended meanwhile, or the driver cannot cancel.
    }
  }

  @Override
  public void close() throws SQLException {
    synchronized (this) {
      closed = true;
      if (unfinished && !stopped && dialect.has(Trait.MYSQL)) {
        // Its drivers would first read all the other rows.
        interrupt();
      }
    }
    try {
      statement.close();
    } catch (SQLException failure) {
      session.doubt();
      if (!unfinished) {
        throw failure;
      }
    }
  }
}
