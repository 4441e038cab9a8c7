package aloft.server.results.datafile;

import static aloft.server.platform.ApiException.Reason.UNPROCESSABLE_CONTENT;
import static aloft.server.results.table.DuckDb.text;
import static java.util.stream.Collectors.joining;

import aloft.server.platform.Json;
import aloft.server.results.datafile.FileLayout.CsvColumn;
import aloft.server.results.datafile.FileLayout.CsvLayout;
import aloft.server.results.datafile.FileLayout.CsvType;
import aloft.server.results.table.DuckDb;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Asks DuckDB's sniffer for a file's dialect, header and names. A column gets a type only if all of
 * its values are spelled in a way that Spark, pandas and R read as DuckDB does, and is else text.
 */
record CsvSniffer(DuckDb database, CsvSample sample) {
  private static final String NONE = "(empty)";

  /** A number with a leading zero or with very many digits is an identifier, and stays text. */
  private static final String DECIMAL =
      "[+-]?((0|[1-9]\\d{0,14})(%1$s\\d+)?|%1$s\\d+)([eE][+-]?\\d+)?";

  private static final List<String> DATE_FORMATS =
      List.of("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y");

  private record Sniffed(
      String delimiter,
      String quote,
      String escape,
      int skip,
      boolean header,
      List<String> names) {}

  /** How all the values of one column are spelled. */
  private record Spelling(CsvType type, boolean comma, List<String> dateFormats, boolean padded) {}

  CsvLayout layout() {
    if (sample.firstLines().stream().allMatch(String::isBlank)) {
      throw UNPROCESSABLE_CONTENT.because("It is empty.");
    }
    Sniffed sniffed = sniffPastTitle();
    String source = reading(sniffed);
    List<Spelling> spellings =
        IntStream.range(0, sniffed.names.size())
            .mapToObj(at -> spelling(source, at, sniffed))
            .toList();
    // A file has one decimal mark and one date format. A column that has another stays text.
    boolean comma =
        spellings.stream().anyMatch(Spelling::comma)
            && spellings.stream().noneMatch(each -> each.type == CsvType.DOUBLE && !each.comma);
    String dateFormat =
        spellings.stream()
            .filter(each -> each.dateFormats.size() == 1)
            .map(each -> each.dateFormats.get(0))
            .findFirst()
            .orElse(CsvLayout.ISO_DATE);
    List<CsvColumn> columns = new ArrayList<>();
    for (Spelling spelling : spellings) {
      boolean fits =
          (!spelling.comma || comma)
              && (spelling.type != CsvType.DATE || spelling.dateFormats.contains(dateFormat));
      // Where a name is an identifier in SQL, nothing else could keep it from being a form.
      String name = sniffed.names.get(columns.size()).replace("${", "$ {");
      columns.add(new CsvColumn(name, fits ? spelling.type : CsvType.VARCHAR));
    }
    String emptyRows = "SELECT count(*) > 0 FROM %s WHERE COLUMNS(*) IS NULL".formatted(source);
    Pattern spaceBeforeQuote =
        Pattern.compile("^[^\"]*" + Pattern.quote(sniffed.delimiter) + " \"");
    return new CsvLayout(
        sample.encoding(),
        sniffed.delimiter,
        sniffed.quote,
        sniffed.escape,
        sniffed.skip,
        (int) sample.firstLines().stream().limit(sniffed.skip).filter(String::isBlank).count(),
        sniffed.header,
        isExactHeader(sniffed, columns),
        columns,
        comma,
        dateFormat,
        spellings.stream().anyMatch(each -> each.padded && each.type != CsvType.VARCHAR)
            || sample.firstLines().stream().anyMatch(spaceBeforeQuote.asPredicate()),
        CsvHeading.of(sample.firstLines(), sniffed.delimiter)
            .hasTrailingDelimiter(sniffed.skip, columns.size()),
        Boolean.parseBoolean(database.one(emptyRows).get(0)));
  }

  /** The sniffer trims names, and makes up those that are missing or repeated. */
  private boolean isExactHeader(Sniffed sniffed, List<CsvColumn> columns) {
    List<String> fields =
        sample.firstLines().stream()
            .skip(sniffed.skip)
            .limit(1)
            .flatMap(line -> Stream.of(line.split(Pattern.quote(sniffed.delimiter), -1)))
            .map(field -> field.replaceFirst("^\"(.*)\"$", "$1").replace("\"\"", "\""))
            .toList();
    return sniffed.header && fields.equals(columns.stream().map(CsvColumn::name).toList());
  }

  /** The sniffer itself skips a title that has fewer fields than the rows. */
  private Sniffed sniffPastTitle() {
    List<String> lines = sample.firstLines();
    // The sniffer would take this one column's name for a title, and split its numbers.
    if (lines.size() > 1
        && lines.get(0).matches("[^,;\t|]*\\p{L}[^,;\t|]*")
        && lines.stream().skip(1).allMatch(line -> line.matches("(-?\\d+(,\\d+)?)?"))
        && lines.stream().anyMatch(line -> line.contains(","))) {
      return sniff(", header = true, skip = 0, delim = '\t'");
    }
    Sniffed sniffed = sniff("");
    OptionalInt header = CsvHeading.of(lines, sniffed.delimiter).find(sniffed.skip);
    if (sniffed.names.size() > 1 && header.isPresent()) {
      return sniff(
          ", header = true, skip = %d, delim = %s"
              .formatted(header.getAsInt(), text(sniffed.delimiter)));
    }
    checkNoRowsSkipped(sniffed);
    return sniffed;
  }

  /** Faced with rows of several lengths, the sniffer skips data or takes each line as one value. */
  private void checkNoRowsSkipped(Sniffed sniffed) {
    List<String> lines = sample.firstLines().stream().filter(line -> !line.isBlank()).toList();
    Optional<String> missed =
        List.of(",", ";", "\t", "|").stream()
            .filter(each -> !each.equals(sniffed.delimiter) && sniffed.names.size() == 1)
            .filter(each -> sniffed.names.get(0).contains(each) && !lines.get(0).startsWith("\""))
            .findFirst();
    long skippedRows =
        sample.firstLines().stream()
            .limit(sniffed.skip)
            .filter(line -> line.contains(sniffed.delimiter))
            .count();
    if (missed.isPresent() || (skippedRows > 1 && !sniffed.header)) {
      throw UNPROCESSABLE_CONTENT.because(
          "Its rows do not all have the same number of fields. Remove any lines that are not rows,"
              + " and put quotes around the values that hold a delimiter.");
    }
  }

  private Sniffed sniff(String options) {
    List<String> found =
        database.one(
            """
            SELECT Delimiter, Quote, Escape, SkipRows, HasHeader,
              to_json(list_transform(Columns, lambda each: each.name))::VARCHAR
            FROM sniff_csv(%s, comment = '', sample_size = %d%s)"""
                .formatted(DuckDb.pattern(sample.file()), sample.rows(), options));
    String quote = found.get(1).equals(NONE) ? "\"" : found.get(1);
    return new Sniffed(
        found.get(0),
        quote,
        found.get(2).equals(NONE) ? quote : found.get(2),
        Integer.parseInt(found.get(3)),
        Boolean.parseBoolean(found.get(4)),
        List.of(Json.MAPPER.readValue(found.get(5), String[].class)));
  }

  /** Loads the sample as text, into columns named c0, c1 and so on. Returns the table's name. */
  private String reading(Sniffed sniffed) {
    database.all(
        """
        CREATE TABLE sample AS FROM read_csv(%s, auto_detect = false, delim = %s, quote = %s,
          escape = %s, skip = %d, header = %b, ignore_errors = %b, columns = {%s})"""
            .formatted(
                DuckDb.pattern(sample.file()),
                text(sniffed.delimiter),
                text(sniffed.quote),
                text(sniffed.escape),
                sniffed.skip,
                sniffed.header,
                sample.rows() > 0,
                IntStream.range(0, sniffed.names.size())
                    .mapToObj(at -> "c" + at + ": 'VARCHAR'")
                    .collect(joining(", "))));
    return "sample";
  }

  private Spelling spelling(String source, int column, Sniffed sniffed) {
    String values =
        "(SELECT DISTINCT trim(c%d) AS v, v <> c%1$d AS padded FROM %s WHERE c%1$d IS NOT NULL)"
            .formatted(column, source);
    List<Boolean> all =
        holdForAll(
            values,
            List.of(
                "NOT padded",
                matching("(?i)true|false"),
                matching("[+-]?(0|[1-9]\\d*)")
                    + " AND v[1] <> '+' AND try_cast(v AS BIGINT) IS NOT NULL",
                matching(DECIMAL.formatted("\\.")),
                matching(DECIMAL.formatted(",")),
                matching("[+-]?\\d+|[+-]?[1-9]\\d{0,2}[,.]\\d{3}"),
                matching("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?")
                    + " AND try_cast(v AS TIMESTAMP) IS NOT NULL",
                matching("\\d{4}[/-]\\d\\d?[/-]\\d\\d?|\\d\\d?[./-]\\d\\d?[./-]\\d{4}"),
                matching("[+-]?\\d+")));
    boolean padded = !all.get(0);
    // Whether 1,234 has a decimal mark or a thousands separator depends on the file's country,
    // which only a semicolon between the fields gives away.
    boolean semicolons = sniffed.delimiter.equals(";");
    boolean mayBeThousands = all.get(5);
    CsvType type = CsvType.VARCHAR;
    List<String> formats = List.of();
    if (all.get(1)) {
      type = CsvType.BOOLEAN;
    } else if (all.get(2)) {
      type = CsvType.BIGINT;
    } else if (all.get(8)) {
      // These are identifiers, such as telephone numbers.
      type = CsvType.VARCHAR;
    } else if (all.get(3) && !(semicolons && mayBeThousands)) {
      type = CsvType.DOUBLE;
    } else if (all.get(4) && (semicolons || !mayBeThousands)) {
      return new Spelling(CsvType.DOUBLE, true, formats, padded);
    } else if (all.get(6)) {
      type = CsvType.TIMESTAMP;
    } else if (all.get(7)) {
      type = CsvType.DATE;
      formats = dateFormats(values);
    }
    return new Spelling(type, false, formats, padded);
  }

  /** There are two if no value tells the day from the month. */
  private List<String> dateFormats(String values) {
    List<Boolean> fit =
        holdForAll(
            values,
            DATE_FORMATS.stream()
                .map(format -> "year(try_strptime(v, %s)) >= 1000".formatted(text(format)))
                .toList());
    return IntStream.range(0, fit.size()).filter(fit::get).mapToObj(DATE_FORMATS::get).toList();
  }

  private static String matching(String pattern) {
    return "regexp_full_match(v, " + text(pattern) + ")";
  }

  /** Each is false if there are no values. */
  private List<Boolean> holdForAll(String values, List<String> conditions) {
    String select =
        conditions.stream()
            .map(each -> "bool_and(coalesce(" + each + ", false))")
            .collect(joining(", "));
    return database.one("SELECT " + select + " FROM " + values).stream()
        .map(each -> Objects.equals(each, "true"))
        .toList();
  }
}
