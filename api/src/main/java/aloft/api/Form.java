package aloft.api;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A field whose value a run uses.
 *
 * @param noteWide whether it stands at the top of the note, with one value for all paragraphs
 */
public record Form(
    String name,
    String label,
    Kind kind,
    boolean noteWide,
    List<String> defaults,
    List<Option> options) {
  public enum Kind {
    TEXT,
    /** Its value is never saved. */
    PASSWORD,
    SELECT,
    CHECKBOX,
    /** A decimal number, with no grouping and no exponent. */
    NUMBER,
    /** A day, as in {@code 2024-01-31}. */
    DATE,
    /** A first and a last day, with a comma between them. */
    DATE_RANGE
  }

  public record Option(String value, String label) {}

  public boolean offers(String value) {
    return options.stream().anyMatch(option -> option.value.equals(value));
  }

  /**
   * What an answer comes to. Ticks may be joined by commas, and one on something that is no longer
   * offered is dropped.
   */
  public List<String> accept(List<String> answer) {
    return kind == Kind.CHECKBOX
        ? answer.stream()
            .flatMap(tick -> offers(tick) ? Stream.of(tick) : Stream.of(tick.split(",")))
            .distinct()
            .filter(this::offers)
            .toList()
        : List.of(String.join(",", answer));
  }

  /** Says what to enter instead, if the values are not of this form's kind. */
  public Optional<String> objectionTo(List<String> values) {
    String text = String.join(",", values);
    String wanted =
        switch (kind) {
          case NUMBER -> text.matches("-?\\d+(\\.\\d+)?") ? null : "a number, such as 1000 or 2.5,";
          case DATE -> isDate(text) ? null : "a date, such as 2024-01-31,";
          case DATE_RANGE -> isRange(text) ? null : "a first date, and a last that is no earlier,";
          default -> null;
        };
    return Optional.ofNullable(wanted).map(what -> "Enter %s for '%s'.".formatted(what, label));
  }

  private static boolean isRange(String text) {
    String[] days = text.split(",", -1);
    return days.length == 2
        && isDate(days[0])
        && isDate(days[1])
        && days[0].compareTo(days[1]) <= 0;
  }

  private static boolean isDate(String text) {
    try {
      return text.length() == 10 && LocalDate.parse(text).getYear() > 0;
    } catch (DateTimeParseException malformed) {
      return false;
    }
  }

  /** Why a run refuses a value that is not among a select's options. */
  public String notOffered() {
    return "Choose one of the options of '" + name + "'.";
  }
}
