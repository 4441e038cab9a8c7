package aloft.jdbc;

import aloft.api.Form;
import aloft.api.Parameter;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.jdbc.Dialect.Trait;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the {@code :name} markers in a statement, and binds their values.
 *
 * <p>A colon starts a marker only where a value has to come next. After a value or a name it is the
 * database's own, as in a cast, a slice, a struct, a path into JSON or a label.
 */
final class Parameters {
  /** The keywords that a value can follow. */
  private static final Set<String> BEFORE_VALUE =
      Set.of(
          ("SELECT DISTINCT ALL WHERE HAVING QUALIFY ON BY AND OR XOR NOT IS IN BETWEEN SYMMETRIC LIKE ILIKE RLIKE"
                  + " REGEXP GLOB MATCH TO ESCAPE CASE WHEN THEN ELSE LIMIT OFFSET FIRST NEXT TOP FROM FOR"
                  + " INTERVAL ZONE RETURNING RETURN USING VALUES DIV MOD BOTH LEADING TRAILING PLACING ROWS RANGE")
              .split(" "));

  private static final Set<String> BEFORE_ROW_COUNT =
      Set.of("LIMIT", "OFFSET", "FIRST", "NEXT", "TOP");

  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%");

  private final List<Token> tokens;
  private final List<String> keys;
  private final Dialect dialect;

  private Parameters(Sql sql, Dialect dialect) {
    tokens = sql.tokens();
    keys = tokens.stream().map(Token::key).toList();
    this.dialect = dialect;
  }

  /** Fails, and shows their forms, if any markers of the statements have no value. */
  static void requireValues(List<Sql> statements, Dialect dialect, RunContext context)
      throws RunFailure {
    List<String> missing = new ArrayList<>();
    for (Sql sql : statements) {
      for (int colon : new Parameters(sql, dialect).markers(sql)) {
        String name = sql.tokens().get(colon + 1).text();
        if (find(name, context).isEmpty() && !missing.contains(name)) {
          missing.add(name);
        }
      }
    }
    if (!missing.isEmpty()) {
      throw Parameter.missing(missing, context);
    }
  }

  private static Optional<Parameter> find(String name, RunContext context) throws RunFailure {
    try {
      return context.parameter(name);
    } catch (IllegalStateException refused) {
      throw new RunFailure(String.valueOf(refused.getMessage()));
    }
  }

  /** Returns the statement with a question mark and a value for each marker. */
  static Sql bound(Sql sql, Dialect dialect, RunContext context) throws RunFailure {
    return new Parameters(sql, dialect).bind(sql, context);
  }

  private Sql bind(Sql sql, RunContext context) throws RunFailure {
    List<Integer> markers = markers(sql);
    if (markers.isEmpty()) {
      return sql;
    }
    StringBuilder text = new StringBuilder();
    List<Object> values = new ArrayList<>();
    int done = 0;
    for (int index = 0; index < tokens.size(); index++) {
      int start = tokens.get(index).start() - sql.offset();
      if (markers.contains(index)) {
        String name = tokens.get(index + 1).text();
        List<?> own =
            valuesAt(
                index,
                find(name, context).orElseThrow(() -> Parameter.missing(List.of(name), context)));
        values.addAll(own);
        // PostgreSQL counts an error's position in a text that has $1 for each marker.
        text.append(sql.text(), done, start)
            .append(String.join(",", Collections.nCopies(own.size(), "?")))
            .append(" ".repeat(name.length() - 1));
        done = start + 1 + name.length();
      } else if (key(index).equals("?") && dialect.has(Trait.POSTGRESQL)) {
        // Its driver takes two question marks for the operator of that name.
        text.append(sql.text(), done, start).append('?');
        done = start;
      }
    }
    return sql.withValues(text.append(sql.text(), done, sql.text().length()).toString(), values);
  }

  private List<?> valuesAt(int colon, Parameter parameter) {
    if (parameter.expandsAt(keys, colon)) {
      return parameter.values();
    }
    if (parameter.text().matches("-?\\d+(\\.\\d+)?")
        && (ARITHMETIC.contains(key(colon - 1)) || ARITHMETIC.contains(key(colon + 2)))) {
      // DuckDB does no arithmetic on text.
      return List.of(new Parameter(Form.Kind.NUMBER, parameter.values()).typed());
    }
    return List.of(
        BEFORE_ROW_COUNT.contains(key(colon - 1)) ? parameter.asRowCount() : parameter.typed());
  }

  /** The indexes of the colons that start markers. A routine's body has variables of its own. */
  private List<Integer> markers(Sql sql) {
    return sql.definesRoutine()
        ? List.of()
        : IntStream.range(1, tokens.size() - 1).filter(this::isMarker).boxed().toList();
  }

  private boolean isMarker(int colon) {
    if (!key(colon).equals(":")) {
      return false;
    }
    Token before = tokens.get(colon - 1);
    Token name = tokens.get(colon + 1);
    boolean touches = before.end() == tokens.get(colon).start();
    if (name.kind() != Token.Kind.WORD
        || name.start() != tokens.get(colon).end()
        || Character.isDigit(name.text().charAt(0))) {
      return false;
    }
    return switch (before.key()) {
      case ":" -> !touches;
      // After a value, a bracket starts a slice, as in list[:n].
      case "[" -> key(colon - 2).equals("ARRAY") || expectsValue(colon - 2);
      default -> expectsValue(colon - 1) && !(touches && before.kind() == Token.Kind.WORD);
    };
  }

  /** Whether a value has to follow the token. */
  private boolean expectsValue(int index) {
    if (index >= 0 && tokens.get(index).kind() == Token.Kind.SYMBOL) {
      return !")]};".contains(key(index));
    }
    return BEFORE_VALUE.contains(key(index)) && !key(index - 1).equals(".");
  }

  private String key(int index) {
    return index >= 0 && index < keys.size() ? keys.get(index) : "";
  }

  /** Prepares a text that has the statement's question marks. The caller closes the result. */
  static PreparedStatement prepare(Connection connection, String marked, Sql sql, Dialect dialect)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(marked);
    try {
      for (int index = 0; index < sql.values().size(); index++) {
        Object value = sql.values().get(index);
        if (value instanceof String && dialect.has(Trait.POSTGRESQL)) {
          // With no type it is read as a literal is, so it can be compared with a number or a date.
          statement.setObject(index + 1, value, Types.OTHER);
        } else if (value instanceof String text
            && dialect.has(Trait.DUCKDB)
            && wouldBeRounded(text, statement, index + 1)) {
          statement.setBigDecimal(index + 1, new BigDecimal(text));
        } else {
          statement.setObject(index + 1, value);
        }
      }
      return statement;
    } catch (SQLException refused) {
      statement.close();
      throw refused;
    }
  }

  /** DuckDB rounds a text to the type that it meets, so 3 would be equal to '2.5'. */
  private static boolean wouldBeRounded(String text, PreparedStatement statement, int position)
      throws SQLException {
    return text.matches("-?\\d*\\.\\d+")
        && statement
            .getParameterMetaData()
            .getParameterTypeName(position)
            .matches("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL.*");
  }
}
