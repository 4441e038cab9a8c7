package aloft.spark.sql;

import aloft.api.Completions;
import aloft.api.Explanation;
import aloft.api.Problem;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;

/** Syntax errors and columns' types. Nothing is analyzed, since that may run a job. */
final class SqlHelp {
  private SqlHelp() {}

  static List<Problem> check(String code, SparkSession spark) {
    Lexer lexer = Lexer.of(code);
    List<Problem> problems = new ArrayList<>();
    // The parser reads the settings of its thread's session.
    SparkSession.setActiveSession(spark);
    try {
      for (Statement statement : lexer.statements()) {
        if (statement.firstWord().equals("SET")) {
          // It may change the syntax of what follows.
          break;
        }
        try {
          if (!awaitsValues(statement)) {
            spark.sessionState().sqlParser().parsePlan(statement.text());
          }
        } catch (ParseException failure) {
          problems.add(describe(failure, statement, code, lexer));
        }
      }
    } finally {
      SparkSession.clearActiveSession();
    }
    return problems;
  }

  /** Spark's variables and the pool's values are put in when it runs. */
  private static boolean awaitsValues(Statement statement) {
    return statement.text().contains("${")
        || Lexer.of(statement.text()).code().stream().anyMatch(each -> each.getText().equals("{"));
  }

  private static Problem describe(
      ParseException failure, Statement statement, String code, Lexer lexer) {
    boolean isPlaced = failure.line().isDefined() && failure.startPosition().isDefined();
    int at =
        isPlaced
            ? statement.offsetOf(
                code, (int) failure.line().get(), (int) failure.startPosition().get())
            : statement.offset();
    int last = Math.min(at, statement.offset() + statement.text().length() - 1);
    Token token =
        lexer.code().stream()
            .filter(each -> each.getStartIndex() <= last)
            .reduce((earlier, later) -> later)
            .orElseThrow();
    return new Problem(
        token.getStartIndex(),
        token.getStopIndex() + 1,
        Problem.Severity.ERROR,
        failure.message().strip().replaceAll("^\\[[A-Z_.\\d]+] | SQLSTATE: \\w+", ""));
  }

  /** A column is explained as completing its name would describe it. */
  static Explanation explain(String code, int offset, SqlNames names) {
    for (Token token : Lexer.of(code).code()) {
      int from = token.getStartIndex();
      int to = token.getStopIndex() + 1;
      if (from <= offset && offset < to) {
        String word = code.substring(from, to);
        return SqlCompletion.at(code, word.endsWith("`") ? to - 1 : to, names).items().stream()
            .filter(item -> item.kind() == Completions.Kind.COLUMN && !item.detail().isEmpty())
            .filter(item -> item.text().replace("`", "").equalsIgnoreCase(word.replace("`", "")))
            .findFirst()
            .map(item -> new Explanation(from, to, word + " " + item.detail(), ""))
            .orElse(Explanation.NONE);
      }
    }
    return Explanation.NONE;
  }
}
