package aloft.server.notes.text;

import aloft.server.notes.model.LineMagics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Translates between the language of a code block and a paragraph's prefix. A block without a
 * prefix of its own runs in its language's usual interpreter, or in the note's default one if that
 * has the same language. These rules give files their meaning, so they depend on no server's
 * settings, and they cannot change without a new version of the format.
 */
record FenceLanguage(String defaultSetting) {
  private static final String UNKNOWN = "text";
  private static final String PYTHON = "python";

  /** The words that make a fenced block a paragraph, with the interpreters that they imply. */
  private static final Map<String, String> INTERPRETERS =
      Map.ofEntries(
          Map.entry(PYTHON, PYTHON),
          Map.entry("py", PYTHON),
          Map.entry("python3", PYTHON),
          Map.entry("pyspark", "spark.pyspark"),
          Map.entry("scala", "spark"),
          Map.entry("sql", "sql"),
          Map.entry("r", "r"),
          Map.entry("sh", "sh"),
          Map.entry("bash", "sh"));

  /** The languages, by the words in the names of their settings and interpreters. */
  private static final Map<String, List<String>> WORDS =
      Map.of(
          PYTHON,
          List.of(PYTHON, "ipython", "pyspark", "ipyspark", "pyflink", "ipyflink"),
          "scala",
          List.of("spark", "scala", "scalding", "flink", "livy", "dep"),
          "sql",
          List.of("sql", "ssql", "bsql", "jdbc", "hive", "postgres", "mysql", "duckdb", "trino"),
          "r",
          List.of("r", "ir", "sparkr", "shiny"),
          "sh",
          List.of("sh", "bash", "shell"),
          "markdown",
          List.of("md", "markdown"),
          "html",
          List.of("angular"),
          "properties",
          List.of("conf"));

  private static final Pattern PREFIX = Pattern.compile("\\s*+%([\\w-]++(?:\\.\\w++)*+)([^\\n]*+)");

  static boolean isRunnable(String language) {
    return INTERPRETERS.containsKey(language);
  }

  /** Whether the text has nothing to run: it is blank, or only a prefix. */
  static boolean isEmpty(String text) {
    return text.matches("\\s*+(%[\\w.-]++\\s*+)?");
  }

  /** Returns the language in which to show a paragraph. */
  String of(String text) {
    Matcher prefix = PREFIX.matcher(text);
    String usual = ofInterpreter(defaultSetting);
    return !prefix.lookingAt() || (usual.equals(PYTHON) && isMagic(prefix))
        ? usual
        : ofInterpreter(prefix.group(1));
  }

  /** Whether the language of a block, which someone may have chosen, still suits this text. */
  boolean suits(String language, String text) {
    return of(text).equals(UNKNOWN) || of(text).equals(standardName(language));
  }

  private static String standardName(String language) {
    return ofInterpreter(INTERPRETERS.getOrDefault(language, language));
  }

  /** The last word that is known decides, as in {@code spark.sql} and {@code spark-large}. */
  private static String ofInterpreter(String name) {
    String language = UNKNOWN;
    for (String word : name.toLowerCase(Locale.ROOT).split("[^a-z]+", -1)) {
      for (Map.Entry<String, List<String>> known : WORDS.entrySet()) {
        language = known.getValue().contains(word) ? known.getKey() : language;
      }
    }
    return language;
  }

  /** Returns the prefix that a block implies, with its line end, or nothing. */
  String impliedBy(String language) {
    String interpreter = INTERPRETERS.get(language);
    boolean isDefault =
        !language.equals("pyspark") && standardName(language).equals(ofInterpreter(defaultSetting));
    return interpreter == null || isDefault ? "" : "%" + interpreter + "\n";
  }

  /** Returns the text of the paragraph that a block stands for. */
  String toText(String language, String body) {
    Matcher prefix = PREFIX.matcher(body);
    boolean hasPrefix =
        prefix.lookingAt() && !(standardName(language).equals(PYTHON) && isMagic(prefix));
    return hasPrefix ? body : impliedBy(language) + body;
  }

  /** {@code %run} is IPython's only if it names a script, and otherwise includes a note. */
  private static boolean isMagic(Matcher prefix) {
    return LineMagics.NAMES.contains(prefix.group(1))
        && (!prefix.group(1).equals("run") || prefix.group(2).contains(".py"));
  }
}
