package aloft.server.results.datafile;

import static aloft.server.results.datafile.ReaderCode.listed;
import static aloft.server.results.datafile.ReaderCode.literal;
import static aloft.server.results.datafile.ReaderCode.literals;

import aloft.server.results.datafile.FileLayout.CsvColumn;
import aloft.server.results.datafile.FileLayout.CsvLayout;
import aloft.server.results.datafile.FileLayout.CsvType;
import aloft.server.results.datafile.FileLayout.JsonLayout;
import java.util.ArrayList;
import java.util.List;

/** Reads a file with pandas. */
final class PandasReader {
  private static final String INDENT = "    ";

  private PandasReader() {}

  static String code(String name, String path, FileLayout layout) {
    String file = literal(path);
    String read;
    if (layout instanceof CsvLayout csv) {
      read = csv(name, file, csv);
    } else if (layout instanceof JsonLayout json) {
      return json(name, file, json);
    } else {
      // Otherwise a gap would turn a column's integers into floats, and round the large ones.
      read = "pd.read_parquet(" + file + ", dtype_backend=\"numpy_nullable\")";
    }
    return "import pandas as pd\n\n%s = %s\nz.show(%1$s)".formatted(name, read);
  }

  /** pandas' own reader rounds large integers in a column that has a gap. */
  private static String json(String name, String file, JsonLayout layout) {
    String rows =
        switch (layout) {
          case ARRAY -> "json.load(file)";
          case LINES -> "[json.loads(line) for line in file if line.strip()]";
          case OBJECT, OBJECTS -> "[json.load(file)]";
        };
    return """
        import json
        import pandas as pd

        with open(%s, encoding="utf-8-sig") as file:
            %s = pd.DataFrame(%s, dtype=object)
        %2$s = %2$s.apply(lambda column: pd.array(column.to_numpy()))
        z.show(%2$s)"""
        .formatted(file, name, rows);
  }

  private static String csv(String name, String file, CsvLayout csv) {
    List<String> arguments = new ArrayList<>(List.of(file, "sep=" + literal(csv.delimiter())));
    if (!csv.quote().equals("\"")) {
      arguments.add("quotechar=" + literal(csv.quote()));
    }
    if (!csv.escape().equals(csv.quote())) {
      arguments.add("escapechar=" + literal(csv.escape()));
    }
    switch (csv.encoding()) {
      case UTF_8_WITH_BOM -> arguments.add("encoding=\"utf-8-sig\"");
      case UTF_16 -> arguments.add("encoding=\"utf-16\"");
      case LATIN_1, WINDOWS_1252 -> arguments.add("encoding=\"cp1252\"");
      default -> {}
    }
    if (csv.skippedLines() > 0) {
      arguments.add("skiprows=" + csv.skippedLines());
    }
    if (csv.decimalComma()) {
      arguments.add("decimal=\",\"");
    }
    if (csv.padded()) {
      arguments.add("skipinitialspace=True");
    }
    if (csv.trailingDelimiter()) {
      // Otherwise the first column would be the index, and the others would move left.
      arguments.add("index_col=False");
    }
    arguments.add(csv.header() ? "header=0" : "header=None");
    arguments.add((csv.exactHeader() ? "usecols=[" : "names=[") + literals(csv.names()) + "]");
    arguments.add(
        listed("dtype={", csv.columns().stream().map(PandasReader::typed).toList(), "}", INDENT));
    // Otherwise texts such as NA and None would be missing values.
    arguments.addAll(List.of("keep_default_na=False", "na_values=[\"\"]"));
    StringBuilder code = new StringBuilder(listed("pd.read_csv(", arguments, ")", INDENT));
    if (csv.emptyRows()) {
      code.append(".dropna(how=\"all\").reset_index(drop=True)");
    }
    for (CsvColumn column : csv.columns()) {
      if (column.type() == CsvType.DATE || column.type() == CsvType.TIMESTAMP) {
        String format = column.type() == CsvType.DATE ? csv.dateFormat() : "ISO8601";
        code.append(
            "\n%s[%s] = pd.to_datetime(%1$s[%2$s]%s, format=%s)"
                .formatted(
                    name,
                    literal(column.name()),
                    csv.padded() ? ".str.strip()" : "",
                    literal(format)));
      }
    }
    return code.toString();
  }

  private static String typed(CsvColumn column) {
    String type =
        switch (column.type()) {
          case BOOLEAN -> "boolean";
          case BIGINT -> "Int64";
          case DOUBLE -> "float64";
          default -> "string";
        };
    return literal(column.name()) + ": " + literal(type);
  }
}
