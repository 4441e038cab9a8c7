package aloft.server.results.datafile;

import static aloft.server.results.datafile.ReaderCode.listed;
import static aloft.server.results.datafile.ReaderCode.literal;
import static aloft.server.results.datafile.ReaderCode.literals;

import aloft.server.results.datafile.FileLayout.CsvLayout;
import aloft.server.results.datafile.FileLayout.CsvType;
import aloft.server.results.datafile.FileLayout.JsonLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads a file with R. Its kernel has jsonlite, so only Parquet needs another package. */
final class RReader {
  private RReader() {}

  static String code(String name, String path, FileLayout layout) {
    String file = literal(path);
    String text = "file(%s, encoding = \"UTF-8-BOM\")".formatted(file);
    String read;
    if (layout instanceof CsvLayout csv) {
      read = csv(name, file, csv);
    } else if (layout == JsonLayout.LINES) {
      read = "jsonlite::stream_in(%s, verbose = FALSE)".formatted(text);
    } else if (layout instanceof JsonLayout) {
      read =
          "jsonlite::fromJSON(%s)"
              .formatted(
                  (layout == JsonLayout.OBJECT ? "c(\"[\", %s, \"]\")" : "%s")
                      .formatted("readLines(" + text + ", warn = FALSE)"));
    } else {
      read = "as.data.frame(arrow::read_parquet(" + file + "))";
    }
    return "%s <- %s\nz.show(%1$s)".formatted(name, read);
  }

  /** R refuses a quoted number in a numeric column, so all are read as text and then converted. */
  private static String csv(String name, String file, CsvLayout csv) {
    List<String> arguments = new ArrayList<>(List.of(file));
    // R takes the first column for the rows' names if the header has one field less than they do.
    boolean skipsHeader = csv.header() && csv.trailingDelimiter();
    arguments.add("header = " + (csv.header() && !skipsHeader ? "TRUE" : "FALSE"));
    arguments.add("sep = " + literal(csv.delimiter()));
    if (!csv.quote().equals("\"")) {
      arguments.add("quote = " + literal(csv.quote()));
    }
    switch (csv.encoding()) {
      case UTF_8_WITH_BOM -> arguments.add("fileEncoding = \"UTF-8-BOM\"");
      case UTF_16 -> arguments.add("fileEncoding = \"UTF-16\"");
      case LATIN_1, WINDOWS_1252 -> arguments.add("fileEncoding = \"CP1252\"");
      default -> arguments.add("encoding = \"UTF-8\"");
    }
    int skipped = csv.skippedLines() + (skipsHeader ? 1 : 0);
    if (skipped > 0) {
      arguments.add("skip = " + skipped);
    }
    String unused = csv.trailingDelimiter() ? ", \"\"" : "";
    if (!csv.exactHeader() || skipsHeader) {
      arguments.add("col.names = c(" + literals(csv.names()) + unused + ")");
    }
    arguments.add(
        "check.names = FALSE, colClasses = \"character\", na.strings = \"\", fill = "
            + (csv.trailingDelimiter() ? "TRUE" : "FALSE"));
    StringBuilder code = new StringBuilder(listed("read.csv(", arguments, ")", "  "));
    if (csv.trailingDelimiter()) {
      code.append("[1:%d]".formatted(csv.columns().size()));
    }
    if (csv.emptyRows()) {
      code.append(
          "\n%s <- %1$s[rowSums(!is.na(%1$s)) > 0, , drop = FALSE]\nrownames(%1$s) <- NULL"
              .formatted(name));
    }
    Map<CsvType, String> conversions =
        Map.of(
            CsvType.BOOLEAN, "function(text) as.logical(toupper(trimws(text)))",
            CsvType.BIGINT, "type.convert, as.is = TRUE, numerals = \"no.loss\"",
            CsvType.DOUBLE,
                "type.convert, as.is = TRUE" + (csv.decimalComma() ? ", dec = \",\"" : ""),
            CsvType.DATE, "as.Date, format = " + literal(csv.dateFormat()),
            CsvType.TIMESTAMP, "function(text) as.POSIXct(sub(\"T\", \" \", text), tz = \"UTC\")");
    for (CsvType type : CsvType.values()) {
      if (conversions.containsKey(type) && !csv.names(type).isEmpty()) {
        String columns = "%s[c(%s)]".formatted(name, literals(csv.names(type)));
        code.append("\n%s <- lapply(%1$s, %s)".formatted(columns, conversions.get(type)));
      }
    }
    return code.toString();
  }
}
