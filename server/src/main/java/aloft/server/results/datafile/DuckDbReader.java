package aloft.server.results.datafile;

import static aloft.server.results.datafile.ReaderCode.listed;

import aloft.server.results.datafile.FileLayout.CsvLayout;
import aloft.server.results.datafile.FileLayout.JsonLayout;
import aloft.server.results.table.DuckDb;
import java.util.ArrayList;
import java.util.List;

/** Reads a file with the DuckDB of {@code %jdbc}. */
final class DuckDbReader {
  private static final String INDENT = "  ";

  private DuckDbReader() {}

  static String code(String name, String path, FileLayout layout) {
    String file = literal(path.replaceAll("[\\[*?]", "[$0]"));
    String source;
    if (layout instanceof CsvLayout csv) {
      source = csv(file, csv);
    } else if (layout instanceof JsonLayout) {
      // Otherwise DuckDB guesses a date in a text such as 01-02-03.
      source = "read_json(" + file + ", dateformat = 'none')";
    } else {
      source = "read_parquet(" + file + ")";
    }
    return "CREATE OR REPLACE TEMPORARY VIEW %s AS SELECT * FROM %s;\nSELECT * FROM %1$s"
        .formatted(name, source);
  }

  private static String csv(String file, CsvLayout csv) {
    List<String> arguments = new ArrayList<>(List.of(file));
    boolean byName = csv.exactHeader() && !csv.trailingDelimiter();
    arguments.add(byName ? "comment = ''" : "auto_detect = false");
    arguments.add("header = " + csv.header());
    arguments.add("delim = " + (csv.delimiter().equals("\t") ? "'\\t'" : literal(csv.delimiter())));
    arguments.add("quote = " + literal(csv.quote()));
    arguments.add("escape = " + literal(csv.escape()));
    switch (csv.encoding()) {
      case UTF_16 -> arguments.add("encoding = 'utf-16'");
      case LATIN_1 -> arguments.add("encoding = 'latin-1'");
      default -> {}
    }
    if (csv.skippedLines() > 0 || byName) {
      arguments.add("skip = " + csv.skippedLines());
    }
    if (csv.decimalComma()) {
      arguments.add("decimal_separator = ','");
    }
    if (!csv.dateFormat().equals(CsvLayout.ISO_DATE)) {
      arguments.add("dateformat = " + literal(csv.dateFormat()));
    }
    List<String> columns =
        csv.columns().stream()
            .map(each -> literal(each.name()) + ": '" + each.type() + "'")
            .toList();
    arguments.add(listed(byName ? "types = {" : "columns = {", columns, "}", INDENT));
    return listed("read_csv(", arguments, ")", INDENT)
        + (csv.emptyRows() ? "\nWHERE concat(*COLUMNS(*)) <> ''" : "");
  }

  /** It is split where a form would start. A line break is escaped, so that it is not indented. */
  private static String literal(String text) {
    return text.contains("\n") || text.contains("\r")
        ? "E" + DuckDb.text(text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r"))
        : DuckDb.text(text).replace("${", "$' || '{");
  }
}
