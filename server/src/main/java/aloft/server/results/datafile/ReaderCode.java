package aloft.server.results.datafile;

import static aloft.server.platform.ApiException.Reason.UNPROCESSABLE_CONTENT;
import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The languages in which a paragraph that reads and shows a data file can be written. */
public enum ReaderCode {
  SCALA,
  PYSPARK,
  SPARK_SQL,
  PANDAS,
  DUCKDB,
  R;

  /** The control characters, and the brace that could start a form or an interpolation. */
  private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\u2028\\u2029{]");

  /** The path is as code names it, with {@code files/} first. */
  public String reading(String path, FileLayout layout) {
    if (layout == FileLayout.JsonLayout.OBJECTS && this != DUCKDB) {
      // Spark would read only the first.
      throw UNPROCESSABLE_CONTENT.because(
          path
              + " is stored, but only DuckDB reads several objects that each take several lines."
              + " Save them as an array, or each on one line as jq -c does.");
    }
    String name = nameFor(path);
    return switch (this) {
      case SCALA, PYSPARK -> new SparkReader(path, layout).program(name, this == SCALA);
      case SPARK_SQL -> new SparkReader(path, layout).sql(name);
      case PANDAS -> PandasReader.code(name, path, layout);
      case DUCKDB -> DuckDbReader.code(name, path, layout);
      case R -> RReader.code(name, path, layout);
    };
  }

  /** The suffix keeps it from being a keyword, a function or a name such as {@code spark}. */
  private static String nameFor(String path) {
    String stem =
        path.substring(path.lastIndexOf('/') + 1)
            .replaceFirst("(\\.xlsx)?(\\.\\w+\\.utf8)?\\.[^.]*$", "");
    String words =
        Normalizer.normalize(stem, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "_")
            .replaceAll("^_|_$", "");
    return words.isEmpty()
        ? "file_data"
        : words.matches("\\d.*") ? "data_" + words : words + "_data";
  }

  /** A literal that means the same in Scala, Python, R and Spark SQL, apart from its quotes. */
  static String literal(String text, char quote) {
    String escaped =
        text.replace("\\", "\\\\")
            .replace("" + quote, "\\" + quote)
            .replace("\t", "\\t")
            .replace("\n", "\\n")
            .replace("\r", "\\r");
    return quote
        + UNSAFE
            .matcher(escaped)
            .replaceAll(
                each -> Matcher.quoteReplacement("\\u%04x".formatted((int) each.group().charAt(0))))
        + quote;
  }

  static String literal(String text) {
    return literal(text, '"');
  }

  static String literals(List<String> texts) {
    return texts.stream().map(ReaderCode::literal).collect(joining(", "));
  }

  /** A list of arguments in brackets, on one line if that is short, and else on a line each. */
  static String listed(String open, List<String> items, String close, String indent) {
    String line = open + String.join(", ", items) + close;
    return line.length() <= 72 && !line.contains("\n")
        ? line
        : items.stream()
            .map(item -> indent + item.replace("\n", "\n" + indent))
            .collect(joining(",\n", open + "\n", "\n" + close));
  }
}
