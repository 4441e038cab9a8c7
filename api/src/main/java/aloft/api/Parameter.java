package aloft.api;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/** The value of a form or a parameter that code has named, as {@code :name} does in SQL. */
public record Parameter(Form.Kind kind, List<String> values) {
  /** The values of ticked boxes are joined by commas. */
  public String text() {
    return String.join(",", values);
  }

  /** A number form gives a number, a date form gives a {@link LocalDate}, and any other text. */
  public Object typed() {
    return switch (kind) {
      case NUMBER -> number(new BigDecimal(text()));
      case DATE -> LocalDate.parse(text());
      default -> text();
    };
  }

  /** For a place that takes only a whole number, such as a query's {@code LIMIT}. */
  public Object asRowCount() {
    return text().strip().matches("\\d{1,9}") ? Integer.valueOf(text().strip()) : typed();
  }

  /**
   * Whether this has several values, and its marker is an item of {@code IN (...)}.
   *
   * @param tokens the statement's tokens, with keywords in upper case
   * @param colon the index of the marker's colon, which its name follows
   */
  public boolean expandsAt(List<String> tokens, int colon) {
    if (values.size() < 2
        || colon + 2 >= tokens.size()
        || !List.of("(", ",").contains(tokens.get(colon - 1))
        || !List.of(")", ",").contains(tokens.get(colon + 2))) {
      return false;
    }
    int depth = 0;
    for (int index = colon - 1; index > 0; index--) {
      String token = tokens.get(index);
      if (token.equals(")") || token.equals("]")) {
        depth++;
      } else if ((token.equals("(") || token.equals("[")) && depth-- == 0) {
        return tokens.get(index - 1).equals("IN")
            && !List.of("SELECT", "WITH", "VALUES", "FROM").contains(tokens.get(index + 1));
      }
    }
    return false;
  }

  private static Object number(BigDecimal number) {
    if (number.scale() > 0 || number.toBigInteger().bitLength() >= Long.SIZE) {
      return number;
    } else if (number.toBigInteger().bitLength() < Integer.SIZE) {
      return number.intValueExact();
    }
    return number.longValueExact();
  }

  /** Shows a text box for each name that has no value, and returns the run's failure. */
  public static RunFailure missing(List<String> names, RunContext context) {
    names.forEach(name -> context.ask(textBox(name)));
    return new RunFailure(
        ("There is no value for :%s. Fill in the paragraph's form and run it again, or give the"
                + " note a form or a parameter of that name.")
            .formatted(String.join(", :", names)));
  }

  /** The form that stands for a parameter which nothing else declares. */
  public static Form textBox(String name) {
    return new Form(name, name, Form.Kind.TEXT, false, List.of(""), List.of());
  }
}
