package aloft.spark.sql;

import aloft.api.RunFailure;
import aloft.api.Template;
import aloft.api.Template.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/**
 * Puts a paragraph's values into its SQL. One inside a literal, a quoted name or a comment stays
 * text, both for the parser and for Spark's substitution of variables, which comes first and looks
 * inside all of those.
 */
final class Filling {
  /** A variable that is never set, so Spark puts nothing in its place. */
  static final String NOTHING = "${aloft.nothing}";

  private final UnaryOperator<String> settings;
  private final StringBuilder sql = new StringBuilder();

  /**
   * The placeholders of blank forms, by their offsets, with the last one first. They are inserted
   * at the end, so that the other values stay text whether or not a placeholder is removed again.
   */
  private final Deque<Map.Entry<Integer, String>> placeholders = new ArrayDeque<>();

  /** What parts a dollar sign from a brace in the latest value's place. */
  private String parting = "";

  private Filling(UnaryOperator<String> settings) {
    this.settings = settings;
  }

  /** The settings are those of the session, by name. */
  static String of(Template template, UnaryOperator<String> settings) throws RunFailure {
    Filling filling = new Filling(settings);
    for (Template.Piece piece : template.pieces()) {
      if (piece instanceof Value value) {
        filling.add(value);
      } else if (!piece.text().isEmpty()) {
        filling.part(piece.text().charAt(0));
        filling.sql.append(piece.text());
      }
    }
    filling.placeholders.forEach(each -> filling.sql.insert(each.getKey(), each.getValue()));
    return filling.sql.toString();
  }

  private void add(Value value) throws RunFailure {
    Lexer before = Lexer.of(sql.toString());
    Token open = before.openQuote().orElse(null);
    if (open != null) {
      addQuoted(value, before, open);
    } else {
      parting = "";
      sql.append(before.endsInComment() ? " " : value.asCodeAfter(sql.toString()));
    }
    if (!before.endsInComment()) {
      placeholders.push(Map.entry(sql.length(), Variables.placeholder(value)));
    }
  }

  private void addQuoted(Value value, Lexer before, Token open) throws RunFailure {
    char quote = open.getText().charAt(0);
    if (Lexer.isInArgument(open)
        && (sql.indexOf(";", open.getStartIndex()) >= 0
            || (quote != '`' && value.text().matches("(?s).*[;`].*")))) {
      // In a command's argument the quote may never close, and then the semicolon starts code.
      var unused = value.asCodeAfter("");
    }
    if (quote == '`') {
      parting = isOn("spark.sql.variable.substitute") ? NOTHING : "";
      addEach(value, unit -> unit == '`' ? "``" : String.valueOf(unit));
    } else if (before.isRaw(open)) {
      // Spark joins literals that stand side by side.
      parting = quote + " r" + quote;
      addEach(value, unit -> unit == quote ? quote + " '\\" + quote + "' r" + quote : "" + unit);
    } else if (isOn("spark.sql.parser.escapedStringLiterals")) {
      addVerbatim(value, quote);
    } else {
      addEscaped(value, quote);
    }
  }

  private void addEscaped(Value value, char quote) {
    parting = "\\";
    // As in 'C:\${folder}', where the author's backslash would undo the value's first escape.
    sql.append(endsInEscape() ? "\\" : "");
    addEach(
        value,
        unit ->
            switch (unit) {
              case '\n' -> "\\n";
              case '\r' -> "\\r";
              default -> (unit == quote || unit == '\\' ? "\\" : "") + unit;
            });
  }

  /** Here a backslash stays in the text, yet still keeps the quote after it from closing. */
  private void addVerbatim(Value value, char quote) throws RunFailure {
    char other = quote == '"' ? '\'' : '"';
    String apart = "%c %c%1$c%2$c %1$c".formatted(quote, other);
    parting = quote + " " + quote;
    addEach(value, unit -> unit == quote && !endsInEscape() ? apart : String.valueOf(unit));
    if (endsInEscape()) {
      throw new RunFailure(
          ("The value of '%s' ends in a backslash, which a literal cannot while"
                  + " spark.sql.parser.escapedStringLiterals is on.")
              .formatted(value.name()));
    }
  }

  private interface Escape {
    String of(char unit);
  }

  private void addEach(Value value, Escape escape) {
    value
        .text()
        .chars()
        .forEach(
            unit -> {
              part((char) unit);
              sql.append(escape.of((char) unit));
            });
  }

  private void part(char next) {
    if (next == '{' && !sql.isEmpty() && sql.charAt(sql.length() - 1) == '$') {
      sql.append(parting);
    }
  }

  private boolean endsInEscape() {
    int start = sql.length();
    while (start > 0 && sql.charAt(start - 1) == '\\') {
      start--;
    }
    return (sql.length() - start) % 2 == 1;
  }

  /** An earlier statement of this paragraph may change the setting. */
  private boolean isOn(String name) {
    Pattern set = Pattern.compile("(?i)set\\s+" + Pattern.quote(name) + "\\s*=\\s*(\\w+)\\s*");
    return Boolean.parseBoolean(
        Lexer.of(sql.toString()).statements().stream()
            .map(statement -> set.matcher(statement.withoutComments()))
            .filter(match -> match.matches())
            .map(match -> match.group(1))
            .reduce((earlier, later) -> later)
            .orElseGet(() -> settings.apply(name)));
  }
}
