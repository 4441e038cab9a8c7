package aloft.spark.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/**
 * A paragraph's SQL as tokens, divided into statements. The tokens are those of Spark's own lexer,
 * with their texts in upper case.
 *
 * <p>The exception is the argument of a command such as {@code SET} or {@code ADD JAR}. Spark reads
 * that as plain text, in which a glob or two hyphens start no comment.
 */
final class Lexer {
  /** The type of the tokens of a command's argument. No token of Spark's has it. */
  private static final int ARGUMENT = Token.INVALID_TYPE;

  /** Matches the words at the start of a command, unless they start a statement of proper SQL. */
  private static final Pattern COMMAND =
      Pattern.compile(
          "(?s)(RESET|ADD|LIST|REFRESH(?! (TABLE|FUNCTION) )"
              + "|SET(?! (VAR|VARIABLE|CATALOG|COLLATION|TIME) [^=.:;])) .*");

  /**
   * One token of a command's argument. A quote protects a semicolon only if it stands outside a
   * word and closes on its line, so that values such as {@code O'Hare} and a lone quote work. Only
   * a whole line can be a comment, as in spark-sql.
   */
  private static final Pattern ARGUMENT_TOKEN =
      Pattern.compile(
          """
          (?<hidden>\\s++|(?<=\\n[\\ \\t]{0,200})--[^\\n]*+)
          | \\w[\\w'"]*+
          | `(?:[^`]++|``)*+`
          | (?<quote>['"]) (?:(?!\\k<quote>)[^\\\\\\n]|\\\\.)*+ \\k<quote> (?!\\w)
          | (?<open>`|['"](?=[^\\n]*+\\z))
          | [^;]
          """,
          Pattern.COMMENTS);

  private final String upperCase;
  private final SqlBaseLexer spark;
  private final List<Token> tokens = new ArrayList<>();
  private final List<Statement> statements = new ArrayList<>();

  private Lexer(String code) {
    // Spark's lexer wants upper case and counts code points, so it gets one for each char.
    char[] units = code.toCharArray();
    for (int index = 0; index < units.length; index++) {
      units[index] =
          Character.isSurrogate(units[index]) ? '?' : Character.toUpperCase(units[index]);
    }
    upperCase = new String(units);
    spark = new SqlBaseLexer(CharStreams.fromString(upperCase));
    spark.removeErrorListeners();
  }

  static Lexer of(String code) {
    Lexer lexer = new Lexer(code);
    while (!lexer.isAtEnd()) {
      lexer.readStatement(code);
    }
    return lexer;
  }

  private void readStatement(String code) {
    List<Token> part = new ArrayList<>();
    // Three words tell a command from a statement, and come before any glob.
    boolean ended = read(part, 3);
    if (part.isEmpty()) {
      return;
    }
    Token first = part.get(0);
    int end;
    if (COMMAND.matcher(String.join(" ", words(part)) + " ").matches()) {
      end = readArgument(first);
    } else {
      if (!ended) {
        read(part, Integer.MAX_VALUE);
      }
      for (Script script = new Script(); script.continuesAfter(words(part)) && !isAtEnd(); ) {
        part.clear();
        read(part, Integer.MAX_VALUE);
      }
      Token last = tokens.get(tokens.size() - 1);
      end = last.getText().equals(";") ? last.getStartIndex() : code.length();
    }
    int start = first.getStartIndex();
    statements.add(new Statement(code.substring(start, end), start, first.getText()));
  }

  private boolean isAtEnd() {
    return spark.getInputStream().index() >= upperCase.length();
  }

  private static List<String> words(List<Token> tokens) {
    return tokens.stream().map(Token::getText).toList();
  }

  /**
   * Adds tokens of code to the list until it has the given size. It returns true if it came to a
   * semicolon or to the end before that.
   */
  private boolean read(List<Token> code, int size) {
    while (code.size() < size) {
      Token token = spark.nextToken();
      if (token.getType() == Token.EOF) {
        return true;
      }
      tokens.add(token);
      if (token.getText().equals(";")) {
        return true;
      } else if (token.getChannel() == Token.DEFAULT_CHANNEL) {
        code.add(token);
      }
    }
    return false;
  }

  /**
   * Reads what follows a command's first word again, and has Spark's lexer go on after it. It
   * returns where the argument ends.
   */
  private int readArgument(Token command) {
    tokens.subList(tokens.lastIndexOf(command) + 1, tokens.size()).clear();
    int at = command.getStopIndex() + 1;
    int end = at;
    Matcher next = ARGUMENT_TOKEN.matcher(upperCase).useTransparentBounds(true);
    for (; next.region(at, upperCase.length()).lookingAt(); at = next.end()) {
      // A quote that cannot close any more must not pass for an open one.
      boolean isStrayQuote = next.group().matches("['\"]") && next.group("open") == null;
      CommonToken token = new CommonToken(ARGUMENT, isStrayQuote ? "?" : next.group());
      token.setStartIndex(at);
      token.setStopIndex(next.end() - 1);
      if (next.group("hidden") == null) {
        end = next.end();
      } else {
        token.setChannel(Token.HIDDEN_CHANNEL);
      }
      tokens.add(token);
    }
    spark.reset();
    spark.has_unclosed_bracketed_comment = false;
    spark.getInputStream().seek(at);
    return end;
  }

  List<Token> tokens() {
    return tokens;
  }

  /** Without white space and comments. */
  List<Token> code() {
    return tokens.stream().filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL).toList();
  }

  List<Statement> statements() {
    return statements;
  }

  boolean inBracketedComment() {
    return spark.has_unclosed_bracketed_comment;
  }

  /** The quote that opens a literal or a name which is never closed. */
  Optional<Token> openQuote() {
    return tokens.stream().filter(token -> token.getText().matches("['\"`]")).findFirst();
  }

  /** Whether the token is in the argument of a command such as {@code SET}. */
  static boolean isInArgument(Token token) {
    return token.getType() == ARGUMENT;
  }

  /** Whether the quote opens a literal such as {@code r'\d'}. */
  boolean isRaw(Token quote) {
    int index = tokens.indexOf(quote);
    return index > 0 && tokens.get(index - 1).getText().equals("R");
  }

  boolean endsInComment() {
    String last = tokens.isEmpty() ? "" : tokens.get(tokens.size() - 1).getText();
    boolean inLine =
        last.startsWith("--") && (last.endsWith("\\\n") || !last.matches("(?s).*[\r\n]"));
    return openQuote().isEmpty() && (inBracketedComment() || inLine);
  }
}
