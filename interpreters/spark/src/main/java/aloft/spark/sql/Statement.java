package aloft.spark.sql;

import aloft.api.RunFailure;
import java.util.List;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.Token;

/**
 * One statement of a paragraph.
 *
 * @param offset where its text starts in the paragraph's code
 * @param firstWord in upper case
 */
record Statement(String text, int offset, String firstWord) {

  /** Splits at semicolons, apart from those in strings, names, comments and scripts. */
  static List<Statement> split(String code) throws RunFailure {
    Lexer lexer = Lexer.of(code);
    if (lexer.inBracketedComment()) {
      throw new RunFailure("A comment that starts with /* lacks its closing */.");
    }
    return lexer.statements();
  }

  /**
   * Returns this statement as it is in a rewritten copy of the paragraph's code. Its first word is
   * empty if nothing is left of it.
   */
  Statement rewritten(String code, UnaryOperator<String> rewrite) {
    String next = rewrite.apply(text);
    String first =
        next.equals(text)
            ? firstWord
            : Lexer.of(next).code().stream().findFirst().map(Token::getText).orElse("");
    return new Statement(next, rewrite.apply(code.substring(0, offset)).length(), first);
  }

  String withoutComments() {
    StringBuilder kept = new StringBuilder();
    for (Token token : Lexer.of(text).tokens()) {
      if (token.getChannel() == Token.DEFAULT_CHANNEL) {
        kept.append(text, token.getStartIndex(), token.getStopIndex() + 1);
      } else {
        kept.append(' ');
      }
    }
    return kept.toString();
  }

  /** Where in the code a place is that Spark reports: a line from 1, and code points from 0. */
  int offsetOf(String code, int line, int codePoints) {
    int at = offset;
    for (int skipped = 1; skipped < line; skipped++) {
      at = Math.max(at, code.indexOf('\n', at) + 1);
    }
    return code.offsetByCodePoints(
        at, Math.min(codePoints, code.codePointCount(at, code.length())));
  }
}
