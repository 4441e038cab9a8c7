package aloft.jdbc;

import aloft.api.RunFailure;
import aloft.api.RunFailure.Position;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a driver's exceptions into the database's own words. */
final class Failures {
  /** PostgreSQL's driver ends a message so, counting code points from 1. */
  private static final Pattern POSITION = Pattern.compile("\n {2}Position: (\\d{1,9})");

  /** DuckDB's driver puts this before the real message. */
  private static final Pattern PREAMBLE =
      Pattern.compile("^.*closed pending query result\\s+Error: ");

  /** And this in place of it, if the query fails just as its first rows are ready. */
  private static final String NO_CAUSE = "Invalid Input Error: Invalid result set";

  private static final String EXPLAIN = "EXPLAIN ANALYZE ";

  private Failures() {}

  /**
   * Returns the error that DuckDB's driver has dropped, by having the query's plan run in a
   * read-only transaction. Any other failure is its own cause.
   */
  static SQLException cause(SQLException failure, Sql sql, Session session) throws Exception {
    boolean dropped = failure instanceof Query.HiddenFailure || message(failure).equals(NO_CAUSE);
    if (dropped && sql.isQuery() && !session.inTransaction()) {
      try {
        session.inOwnTransaction(
            true,
            () -> {
              try (Statement plan =
                  Query.open(session.connection(), EXPLAIN, sql, session.dialect())) {
                Query.execute(plan, EXPLAIN, sql);
              }
              return false;
            });
      } catch (SQLException cause) {
        return cause;
      }
    }
    return failure;
  }

  static String message(SQLException failure) {
    String message = String.valueOf(failure.getMessage());
    return message.contains("CopyManager API")
        ? "A paragraph cannot COPY from STDIN or to STDOUT. Use INSERT or SELECT, or pg_dump --inserts."
        : PREAMBLE.matcher(message).replaceFirst("").strip();
  }

  /** Places the failure where the database says, or else at the statement. */
  static RunFailure describe(SQLException failure, Sql sql, String code) {
    Matcher position = POSITION.matcher(message(failure));
    int offset = sql.tokens().get(0).start();
    if (position.find()) {
      int length = sql.text().codePointCount(0, sql.text().length());
      int index = Math.min(Integer.parseInt(position.group(1)) - 1, length);
      offset = sql.offset() + sql.text().offsetByCodePoints(0, index);
    }
    return new RunFailure(
        position.replaceFirst("").strip(),
        failure.getSQLState() == null ? "" : "SQLSTATE " + failure.getSQLState(),
        Optional.of(Position.at(code, offset)));
  }
}
