package aloft.server.results.datafile;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds a header where DuckDB's sniffer does not: below titles that a spreadsheet has padded with
 * delimiters, or one whose names are years.
 *
 * @param lines the fields of the file's first lines, without their quotes
 */
record CsvHeading(List<List<String>> lines) {
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d[\\d.,/: -]*");
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  static CsvHeading of(List<String> lines, String delimiter) {
    Pattern field =
        Pattern.compile(
            "\\G(?: *\"((?:[^\"]++|\"\")*+)\" *|(.*?))(%s|$)".formatted(Pattern.quote(delimiter)));
    return new CsvHeading(lines.stream().map(line -> fieldsOf(field.matcher(line))).toList());
  }

  private static List<String> fieldsOf(Matcher field) {
    List<String> fields = new ArrayList<>();
    boolean more = true;
    while (more && field.find()) {
      fields.add(field.group(field.group(1) == null ? 2 : 1).strip());
      more = !field.group(3).isEmpty();
    }
    return fields;
  }

  /** The number of the header's line, if it is one of those two kinds. */
  OptionalInt find(int start) {
    int most = IntStream.range(start, lines.size()).map(this::filled).max().orElse(0);
    int at = start;
    while (at < lines.size() && mayBeTitle(at, most)) {
      at++;
    }
    if (most < 2 || at >= lines.size() - 1) {
      return OptionalInt.empty();
    }
    boolean found = namesYears(at) || (at > start && hasNoNumber(at));
    return found && areTitles(start, at, most) ? OptionalInt.of(at) : OptionalInt.empty();
  }

  /** A header may lack the name of its first column, but a title does not reach the last. */
  private boolean mayBeTitle(int line, int most) {
    return filled(line) <= 1
        ? !(most == 2 && !field(line, 1).isEmpty())
        : filled(line) == 2 && most > 2 && field(line, most - 1).isEmpty();
  }

  /** Lines of two values may be a header and rows with gaps, so they take more evidence. */
  private boolean areTitles(int start, int header, int most) {
    int values = IntStream.range(start, header).map(this::filled).sum();
    boolean single = IntStream.range(start, header).allMatch(line -> filled(line) <= 1);
    return values <= 1
        || (single && most > 2)
        || filled(header - 1) == 0
        || columns(header).anyMatch(column -> startsNumbers(header, column));
  }

  private boolean startsNumbers(int header, int column) {
    return !field(header, column).isEmpty()
        && !field(header + 1, column).isEmpty()
        && IntStream.range(0, lines.size())
            .filter(line -> line != header && !field(line, column).isEmpty())
            .allMatch(line -> is(NUMBER, line, column) == line > header);
  }

  private boolean hasNoNumber(int line) {
    return columns(line).noneMatch(column -> is(NUMBER, line, column));
  }

  /** Its only numbers are different years, and the rows below have other values there. */
  private boolean namesYears(int line) {
    List<Integer> numbers = columns(line).filter(at -> is(NUMBER, line, at)).boxed().toList();
    return numbers.size() > 1
        && numbers.stream().map(at -> field(line, at)).distinct().count() == numbers.size()
        && numbers.stream().allMatch(at -> is(YEAR, line, at))
        && numbers.stream().anyMatch(at -> !is(YEAR, line + 1, at));
  }

  /** Whether a row ends with a delimiter that the header lacks, which DuckDB overlooks. */
  boolean hasTrailingDelimiter(int start, int columns) {
    return lines.stream()
        .skip(start)
        .anyMatch(line -> line.size() == columns + 1 && line.get(columns).isEmpty());
  }

  private IntStream columns(int line) {
    return IntStream.range(0, lines.get(line).size());
  }

  private int filled(int line) {
    return (int) lines.get(line).stream().filter(field -> !field.isEmpty()).count();
  }

  private String field(int line, int column) {
    return column < lines.get(line).size() ? lines.get(line).get(column) : "";
  }

  private boolean is(Pattern pattern, int line, int column) {
    return pattern.matcher(field(line, column)).matches();
  }
}
