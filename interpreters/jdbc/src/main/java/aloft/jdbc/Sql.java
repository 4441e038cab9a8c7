package aloft.jdbc;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What is sent to the database in one call: a statement, or a batch of them. All that is said of it
 * here is said as far as its words show.
 *
 * @param offset where its text starts in the paragraph's code
 * @param tokens without comments, and placed in the paragraph's code
 * @param batch whether it may hold several statements, even without semicolons between them
 * @param keys the tokens' keys, each between two spaces. That of a string or a quoted name is empty
 * @param values those of the question marks that stand for its {@link Parameters}
 */
record Sql(
    String text, int offset, List<Token> tokens, boolean batch, String keys, List<Object> values) {
  static final Set<String> AFTER_A_TRANSACTIONS_BEGIN =
      Set.of(
          ";",
          "TRANSACTION",
          "TRAN",
          "WORK",
          "ISOLATION",
          "READ",
          "DEFERRED",
          "DEFERRABLE",
          "IMMEDIATE",
          "EXCLUSIVE",
          "DISTRIBUTED");

  private static final Set<String> QUERIES =
      Set.of("SELECT", "WITH", "FROM", "VALUES", "TABLE", "PIVOT", "UNPIVOT", "(");
  private static final Set<String> REPORTS =
      Set.of("SHOW", "EXPLAIN", "DESCRIBE", "DESC", "SUMMARIZE");
  private static final Set<String> SET_OPERATORS =
      Set.of("UNION", "INTERSECT", "EXCEPT", "MINUS", "ALL", "DISTINCT", "NAME");

  private static final Pattern CHANGE =
      Pattern.compile(" (INSERT|UPDATE|DELETE|MERGE|INTO|NEXTVAL|NEXT VALUE FOR) ");
  private static final Pattern FURTHER_STATEMENT =
      Pattern.compile(
          " (EXEC|EXECUTE|CREATE|ALTER|DROP|TRUNCATE|GRANT|REVOKE|COMMIT|ROLLBACK|SET|USE) | ; [^;]");

  private static final Pattern STATELESS =
      Pattern.compile(
          "INSERT|UPDATE|DELETE|MERGE|TRUNCATE|COPY|CREATE|DROP|ALTER|GRANT|REVOKE|COMMENT|ANALYZE"
              + "|VACUUM|BEGIN|START|COMMIT|ROLLBACK|END|ABORT");
  private static final Pattern SESSION_CHANGE =
      Pattern.compile(
          " ((CREATE (\\w+ ){0,3}|INTO )(TEMP|TEMPORARY|VOLATILE|PG_TEMP|#|@)|ALTER SESSION"
              + "|(SET_CONFIG|SETSEED|\\w+_LOCK|\\w+_LOCK_SHARED) \\(|@ \\w+ : =) ");

  private static final Pattern BEGINNING =
      Pattern.compile(
          " (START TRANSACTION|BEGIN (%s)) |^ BEGIN $"
              .formatted(String.join("|", AFTER_A_TRANSACTIONS_BEGIN)));
  private static final Pattern ENDING =
      Pattern.compile(
          "( (COMMIT|ROLLBACK)|^ (END|ABORT)) (?!(WORK |TRAN |TRANSACTION )?(TO|AND CHAIN) )");
  private static final Pattern ROUTINE =
      Pattern.compile(" (CREATE|ALTER) [^(;]*\\b(PROC|PROCEDURE|FUNCTION|TRIGGER|EVENT) ");

  Sql(String text, int offset, List<Token> tokens, boolean batch) {
    this(
        text,
        offset,
        tokens,
        batch,
        tokens.stream().map(Token::key).collect(Collectors.joining(" ", " ", " ")),
        List.of());
  }

  Sql withValues(String marked, List<Object> bound) {
    return new Sql(marked, offset, tokens, batch, keys, bound);
  }

  boolean definesRoutine() {
    return ROUTINE.matcher(keys).lookingAt();
  }

  /** For a look at the words of a text that the database has written, such as a plan. */
  static Sql of(String text, Dialect dialect) {
    return new Sql(text, 0, Token.all(text, dialect), false);
  }

  String firstWord() {
    return tokens.get(0).key();
  }

  /** Whether it is one query that changes nothing, unless a function that it calls does. */
  boolean isQuery() {
    return QUERIES.contains(firstWord()) && !CHANGE.matcher(keys).find() && !mayChangeSession();
  }

  private boolean hasSeveralStatements() {
    return batch && (FURTHER_STATEMENT.matcher(keys).find() || outermostSelects() > 1);
  }

  private int outermostSelects() {
    int depth = 0;
    int count = 0;
    String previous = "";
    for (Token token : tokens) {
      String key = token.key();
      depth += key.equals("(") ? 1 : key.equals(")") ? -1 : 0;
      count += depth == 0 && key.equals("SELECT") && !SET_OPERATORS.contains(previous) ? 1 : 0;
      previous = key;
    }
    return count;
  }

  /** Whether an earlier query may mean something else after it, or give other rows. */
  boolean mayChangeResults() {
    return !isQuery()
        && (!REPORTS.contains(firstWord())
            || CHANGE.matcher(keys).find()
            || hasSeveralStatements());
  }

  /** Whether it may leave something on its connection, such as a setting or a temporary table. */
  boolean mayChangeSession() {
    String first = firstWord();
    return !(QUERIES.contains(first)
            || REPORTS.contains(first)
            || STATELESS.matcher(first).matches())
        || SESSION_CHANGE.matcher(keys).find()
        || hasSeveralStatements();
  }

  boolean mayGiveManyRows() {
    return !hasSeveralStatements() && (QUERIES.contains(firstWord()) || mentions("RETURNING"));
  }

  /** Returns the names that stand before a parenthesis, without their quotes. */
  List<String> calledNames() {
    return IntStream.range(1, tokens.size())
        .filter(index -> tokens.get(index).key().equals("("))
        .mapToObj(index -> tokens.get(index - 1))
        .filter(token -> token.kind() != Token.Kind.SYMBOL)
        .map(Token::unquoted)
        .distinct()
        .toList();
  }

  /** Returns all that may be the name of a table or a view, without its quotes. */
  List<String> names() {
    return tokens.stream()
        .filter(
            token ->
                token.kind() == Token.Kind.WORD
                    ? !token.text().chars().allMatch(Character::isDigit)
                    : token.closing().matches("[\"`]"))
        .map(Token::unquoted)
        .distinct()
        .toList();
  }

  boolean commits() {
    return keys.matches(" (COMMIT|END|PREPARE TRANSACTION) .*");
  }

  boolean mayBeginTransaction() {
    return lastStatement(BEGINNING) >= 0;
  }

  /** Returns whether a transaction is open after it has succeeded, if it decides that. */
  Optional<Boolean> leavesTransactionOpen() {
    int begun = lastStatement(BEGINNING);
    int ended = lastStatement(ENDING);
    return begun < 0 && ended < 0 ? Optional.empty() : Optional.of(begun > ended);
  }

  /** Returns where the last statement that starts with the pattern is among the keys, or -1. */
  private int lastStatement(Pattern start) {
    if (!batch || definesRoutine()) {
      return start.matcher(keys).lookingAt() ? 0 : -1;
    }
    return start.matcher(keys).results().mapToInt(MatchResult::start).max().orElse(-1);
  }

  boolean mentions(String word) {
    return keys.contains(" " + word + " ");
  }
}
