package aloft.server.results.datafile;

import java.util.List;

/** What a reader has to be told about a file. */
public sealed interface FileLayout {
  /** Spark cannot read a timestamp in nanoseconds, which is what pandas 2 writes. */
  record ParquetColumn(String name, boolean nanoseconds, boolean zoned) {}

  record ParquetLayout(List<ParquetColumn> columns) implements FileLayout {}

  enum JsonLayout implements FileLayout {
    ARRAY,
    LINES,
    /** One object that takes more than a line. */
    OBJECT,
    /** Several such, as jq prints them. */
    OBJECTS
  }

  enum TextEncoding {
    UTF_8,
    UTF_8_WITH_BOM,
    UTF_16,
    LATIN_1,
    /** With characters that Latin-1 lacks, such as the euro sign. */
    WINDOWS_1252
  }

  /** The types that every language reads alike. Each has DuckDB's name. */
  enum CsvType {
    BOOLEAN,
    BIGINT,
    DOUBLE,
    DATE,
    TIMESTAMP,
    VARCHAR
  }

  record CsvColumn(String name, CsvType type) {}

  /**
   * A delimited text file.
   *
   * @param skippedLines those before the header, or before the data if there is no header
   * @param blankLines how many of the skipped lines are blank, since Spark does not count those
   * @param exactHeader whether the header spells each column's name exactly. A reader then takes
   *     the names from it, so that a later file with its columns in another order is not
   *     mislabelled
   * @param dateFormat as strptime takes it
   * @param padded whether some values that are quoted or are not text have spaces around them
   * @param trailingDelimiter whether rows end with a delimiter that no column follows
   * @param emptyRows whether some rows have only delimiters, as a spreadsheet's unused rows do
   */
  record CsvLayout(
      TextEncoding encoding,
      String delimiter,
      String quote,
      String escape,
      int skippedLines,
      int blankLines,
      boolean header,
      boolean exactHeader,
      List<CsvColumn> columns,
      boolean decimalComma,
      String dateFormat,
      boolean padded,
      boolean trailingDelimiter,
      boolean emptyRows)
      implements FileLayout {
    static final String ISO_DATE = "%Y-%m-%d";

    List<String> names() {
      return columns.stream().map(CsvColumn::name).toList();
    }

    List<String> names(CsvType type) {
      return columns.stream().filter(column -> column.type == type).map(CsvColumn::name).toList();
    }
  }
}
