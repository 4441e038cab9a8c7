package aloft.spark.sql;

import aloft.api.Parameter;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A statement with the values of its {@code :name} markers.
 *
 * <p>A colon has other uses, as in {@code struct<a:int>}. Spark's parser tells them apart and
 * ignores a value that it has no use for, so every name after a colon is offered its value, if any.
 *
 * @param unknown the names after a colon that have no value
 */
record Parameters(String sql, Map<String, Object> values, List<String> unknown) {
  static Parameters of(Statement statement, RunContext context) throws RunFailure {
    String text = statement.text();
    List<Token> tokens = text.contains(":") ? Lexer.of(text).code() : List.of();
    List<String> keys = tokens.stream().map(Token::getText).toList();
    StringBuilder sql = new StringBuilder(text);
    Map<String, Object> values = new HashMap<>();
    List<String> unknown = new ArrayList<>();
    // From the end, so that a list which is written out moves no token that is still to come.
    for (int colon = tokens.size() - 2; colon > 0; colon--) {
      Token word = tokens.get(colon + 1);
      String name = text.substring(word.getStartIndex(), word.getStopIndex() + 1);
      if (!tokens.get(colon).getText().equals(":")
          || Lexer.isInArgument(word)
          || !name.matches("[\\p{L}_][\\p{L}\\p{N}_]*")) {
        continue;
      }
      Parameter parameter = find(name, context).orElse(null);
      String before = tokens.get(colon - 1).getText();
      if (parameter == null) {
        unknown.add(0, name);
      } else if (parameter.expandsAt(keys, colon)) {
        List<String> items = new ArrayList<>();
        for (String value : parameter.values()) {
          items.add(name + "__" + items.size());
          values.put(items.get(items.size() - 1), value);
        }
        sql.replace(word.getStartIndex(), word.getStopIndex() + 1, String.join(", :", items));
      } else if (before.equals("LIMIT") || before.equals("OFFSET")) {
        values.put(name, parameter.asRowCount());
      } else {
        values.putIfAbsent(name, parameter.typed());
      }
    }
    return new Parameters(sql.toString(), values, unknown);
  }

  private static Optional<Parameter> find(String name, RunContext context) throws RunFailure {
    try {
      return context.parameter(name);
    } catch (IllegalStateException refused) {
      throw new RunFailure(String.valueOf(refused.getMessage()));
    }
  }

  /** Turns Spark's complaint about a marker without a value into a form for it. */
  Dataset<Row> run(SparkSession spark, RunContext context) throws RunFailure {
    try {
      return values.isEmpty() ? spark.sql(sql) : spark.sql(sql, values);
    } catch (Exception failure) {
      String message = String.valueOf(failure.getMessage());
      List<String> named =
          unknown.stream()
              .distinct()
              .filter(
                  name ->
                      Pattern.compile("unbound parameter: \\W?" + name + "\\b")
                          .matcher(message)
                          .find())
              .toList();
      if (named.isEmpty()) {
        throw failure;
      }
      // Spark names only the first. Any that starts a word is certainly a marker too.
      throw Parameter.missing(
          unknown.stream()
              .distinct()
              .filter(
                  name ->
                      named.contains(name)
                          || Pattern.compile("[\\s(,=<>]:" + name + "\\b").matcher(sql).find())
              .toList(),
          context);
    }
  }
}
