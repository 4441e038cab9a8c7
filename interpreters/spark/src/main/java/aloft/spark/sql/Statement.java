package aloft.spark.sql;

import aloft.api.RunFailure;
import aloft.api.RunFailure.Position;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/**
 * One statement of a paragraph.
 *
 * @param offset where its text starts in the paragraph's code
 * @param firstWord in upper case
 */
record Statement(String text, int offset, String firstWord) {

  /** Splits at the semicolons that Spark's own lexer sees, so not in strings, names or comments. */
  static List<Statement> split(String code) throws RunFailure {
    List<Statement> statements = new ArrayList<>();
    Token first = null;
    SqlBaseLexer lexer = lexer(code);
    List<? extends Token> tokens = lexer.getAllTokens();
    if (lexer.has_unclosed_bracketed_comment) {
      throw new RunFailure("A comment that starts with /* lacks its closing */.");
    }
    for (Token token : tokens) {
      if (token.getChannel() != Token.DEFAULT_CHANNEL) {
        continue;
      }
      if (!token.getText().equals(";")) {
        first = first == null ? token : first;
      } else if (first != null && !first.getText().equals("BEGIN")) {
        // A script, from BEGIN on, is one statement with semicolons inside.
        statements.add(between(code, first, token.getStartIndex()));
        first = null;
      }
    }
    if (first != null) {
      statements.add(between(code, first, code.length()));
    }
    return statements;
  }

  /**
   * The lexer wants upper case and counts code points, so it gets a copy with one for each char.
   */
  private static SqlBaseLexer lexer(String code) {
    char[] units = code.toCharArray();
    for (int index = 0; index < units.length; index++) {
      units[index] =
          Character.isSurrogate(units[index]) ? '?' : Character.toUpperCase(units[index]);
    }
    SqlBaseLexer lexer = new SqlBaseLexer(CharStreams.fromString(new String(units)));
    lexer.removeErrorListeners();
    return lexer;
  }

  private static Statement between(String code, Token first, int end) {
    int start = first.getStartIndex();
    return new Statement(code.substring(start, end), start, first.getText());
  }

  String withoutComments() {
    StringBuilder kept = new StringBuilder();
    for (Token token : lexer(text).getAllTokens()) {
      if (token.getChannel() == Token.DEFAULT_CHANNEL) {
        kept.append(text, token.getStartIndex(), token.getStopIndex() + 1);
      } else {
        kept.append(' ');
      }
    }
    return kept.toString();
  }

  /** Where in the code a place is that Spark reports: a line from 1, and code points from 0. */
  Position locate(String code, int line, int codePoints) {
    int at = offset;
    for (int skipped = 1; skipped < line; skipped++) {
      at = Math.max(at, code.indexOf('\n', at) + 1);
    }
    at = code.offsetByCodePoints(at, Math.min(codePoints, code.codePointCount(at, code.length())));
    return Position.at(code, at);
  }
}
