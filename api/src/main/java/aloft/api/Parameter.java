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
