package aloft.server.results.datafile;

import static aloft.server.results.datafile.ReaderCode.listed;
import static aloft.server.results.datafile.ReaderCode.literal;
import static java.util.stream.Collectors.joining;

import aloft.server.results.datafile.FileLayout.CsvColumn;
import aloft.server.results.datafile.FileLayout.CsvLayout;
import aloft.server.results.datafile.FileLayout.CsvType;
import aloft.server.results.datafile.FileLayout.JsonLayout;
import aloft.server.results.datafile.FileLayout.ParquetColumn;
import aloft.server.results.datafile.FileLayout.ParquetLayout;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Reads a file with Spark, from Scala, Python or SQL. Spark's CSV reader can neither skip lines nor
 * read decimal commas, so such a file is read as text and then filtered and cast.
 */
record SparkReader(String path, FileLayout layout) {
  private static final String INDENT = "  ";
  private static final String NANOSECONDS = "spark.sql.legacy.parquet.nanosAsLong";

  String program(String name, boolean scala) {
    List<String> calls = new ArrayList<>();
    options()
        .forEach(
            (key, value) -> calls.add(".option(%s, %s)".formatted(literal(key), literal(value))));
    if (layout instanceof CsvLayout csv) {
      calls.add(".schema(%s)".formatted(literal(String.join(", ", schema(csv)))));
    }
    calls.add(".%s(%s)".formatted(format(), literal(pattern())));
    conditions().forEach(condition -> calls.add(".where(%s)".formatted(literal(condition))));
    if (!casts().isEmpty()) {
      calls.add(
          listed(".selectExpr(", casts().stream().map(ReaderCode::literal).toList(), ")", INDENT));
    }
    String chain = String.join("\n", calls);
    String read;
    if (calls.size() == 1) {
      read = "spark.read" + chain;
    } else if (scala) {
      read = "spark.read\n" + chain.indent(2).stripTrailing();
    } else {
      read = "(\n    spark.read\n" + chain.indent(4) + ")";
    }
    return (hasNanoseconds() ? "spark.conf.set(\"%s\", \"true\")\n".formatted(NANOSECONDS) : "")
        + "%s%s = %s\nz.show(%2$s)".formatted(scala ? "val " : "", name, read);
  }

  String sql(String name) {
    List<String> options = new ArrayList<>(List.of("path " + literal(pattern(), '\'')));
    options().forEach((key, value) -> options.add(key + " " + literal(value, '\'')));
    boolean cast = !casts().isEmpty();
    String code =
        "CREATE OR REPLACE TEMPORARY VIEW %s%s\nUSING %s %s;\n"
            .formatted(
                cast ? name + "_raw" : name,
                layout instanceof CsvLayout csv ? listed(" (", schema(csv), ")", INDENT) : "",
                format(),
                listed("OPTIONS (", options, ")", INDENT));
    List<String> conditions = conditions();
    if (cast) {
      code +=
          "CREATE OR REPLACE TEMPORARY VIEW %s AS SELECT\n%s\nFROM %1$s_raw%s;\n"
              .formatted(
                  name,
                  INDENT + String.join(",\n" + INDENT, casts()),
                  conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
    }
    return (hasNanoseconds() ? "SET " + NANOSECONDS + " = true;\n" : "")
        + code
        + "SELECT * FROM "
        + name;
  }

  /** Hadoop takes every path for a pattern. */
  private String pattern() {
    return path.replaceAll("[\\[\\]{}*?]", "\\\\$0");
  }

  private String format() {
    return layout instanceof CsvLayout ? "csv" : layout instanceof JsonLayout ? "json" : "parquet";
  }

  private Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    if (layout instanceof JsonLayout json) {
      if (json != JsonLayout.LINES) {
        options.put("multiLine", "true");
      }
      options.put("mode", "FAILFAST");
    } else if (layout instanceof CsvLayout csv) {
      options.put("header", String.valueOf(csv.header() && csv.skippedLines() == 0));
      if (csv.exactHeader() && csv.skippedLines() == 0 && !csv.trailingDelimiter()) {
        options.put("enforceSchema", "false");
      }
      options.put("sep", csv.delimiter());
      if (!csv.quote().equals("\"")) {
        options.put("quote", csv.quote());
      }
      options.put("escape", csv.escape());
      options.put("multiLine", "true");
      switch (csv.encoding()) {
        case UTF_16 -> options.put("encoding", "UTF-16");
        case LATIN_1 -> options.put("encoding", "ISO-8859-1");
        default -> {}
      }
      if (!isReadAsText(csv) && !csv.dateFormat().equals(CsvLayout.ISO_DATE)) {
        options.put("dateFormat", dateFormat(csv));
      }
      if (csv.padded()) {
        options.put("ignoreLeadingWhiteSpace", "true");
      }
      if (csv.skippedLines() == 0 && !csv.trailingDelimiter()) {
        options.put("mode", "FAILFAST");
      }
    }
    return options;
  }

  private static boolean isReadAsText(CsvLayout csv) {
    return csv.skippedLines() > 0 || csv.decimalComma() || csv.padded() || csv.emptyRows();
  }

  private List<String> conditions() {
    List<String> conditions = new ArrayList<>();
    if (layout instanceof CsvLayout csv) {
      if (csv.skippedLines() > 0) {
        // With multiLine a file is one partition, so this is the row's number.
        int rows = csv.skippedLines() - csv.blankLines() + (csv.header() ? 1 : 0);
        conditions.add("monotonically_increasing_id() >= " + rows);
      }
      if (csv.emptyRows()) {
        conditions.add(
            csv.names().stream()
                .map(SparkReader::identifier)
                .collect(joining(", ", "coalesce(", ") IS NOT NULL")));
      }
    }
    return conditions;
  }

  private static List<String> schema(CsvLayout csv) {
    Function<CsvColumn, String> type = column -> isReadAsText(csv) ? "STRING" : typeOf(column);
    return csv.columns().stream()
        .map(column -> identifier(column.name()) + " " + type.apply(column))
        .toList();
  }

  private boolean hasNanoseconds() {
    return layout instanceof ParquetLayout parquet
        && parquet.columns().stream().anyMatch(ParquetColumn::nanoseconds);
  }

  /** Empty if the columns stay as they are read. */
  private List<String> casts() {
    if (layout instanceof CsvLayout csv && isReadAsText(csv)) {
      return csv.columns().stream().map(column -> cast(csv, column)).toList();
    } else if (layout instanceof ParquetLayout parquet && hasNanoseconds()) {
      return parquet.columns().stream().map(SparkReader::cast).toList();
    }
    return List.of();
  }

  private static String cast(ParquetColumn column) {
    String name = identifier(column.name());
    if (!column.nanoseconds()) {
      return name;
    }
    String time =
        column.zoned()
            ? "timestamp_micros(%1$s div 1000)"
            : "TIMESTAMP_NTZ '1970-01-01' + INTERVAL 1 MICROSECOND * (%1$s div 1000)";
    return (time + " AS %1$s").formatted(name);
  }

  private static String cast(CsvLayout csv, CsvColumn column) {
    String name = identifier(column.name());
    if (column.type() == CsvType.VARCHAR) {
      return name;
    } else if (column.type() == CsvType.DATE) {
      return "to_date(trim(%s), '%s') AS %1$s".formatted(name, dateFormat(csv));
    }
    boolean comma = column.type() == CsvType.DOUBLE && csv.decimalComma();
    return "CAST(%s AS %s) AS %s"
        .formatted(comma ? "replace(" + name + ", ',', '.')" : name, typeOf(column), name);
  }

  private static String typeOf(CsvColumn column) {
    return switch (column.type()) {
      case VARCHAR -> "STRING";
      case TIMESTAMP -> "TIMESTAMP_NTZ";
      default -> column.type().name();
    };
  }

  private static String dateFormat(CsvLayout csv) {
    return csv.dateFormat().replace("%Y", "yyyy").replace("%m", "M").replace("%d", "d");
  }

  private static String identifier(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
