package aloft.server.notes.format;

import static java.util.stream.Collectors.joining;

import aloft.server.platform.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What runs a notebook's code. The metadata decides where it can, and otherwise the code does.
 *
 * @param code the engine of its Python and R
 * @param sql the engine of its SQL
 * @param guessed whether it has SQL whose engine neither the notebook nor the user has named
 */
record EngineChoice(Engine code, Engine sql, boolean guessed) {
  /** The key under which an export records them, in the notebook's {@code aloft} metadata. */
  static final String KEY = "engines";

  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile(
          """
          \\#[^\\n]*+ | (?<formatted>\\b[fF])?
          (?: \"""(?:[^"]++|"(?!""))*+\""" | '''(?:[^']++|'(?!''))*+'''
            | "(?:[^"\\\\\\n]++|\\\\.)*+" | '(?:[^'\\\\\\n]++|\\\\.)*+' )
          """,
          Pattern.COMMENTS);
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^{}]*+}");

  private static final Pattern USES_SPARK =
      Pattern.compile(
          """
          \\b(?:pyspark|findspark|SparkSession|awsglue)\\b
          | \\bspark[\\s\\\\]*+\\.\\s*+(?:read|readStream|sql|table|createDataFrame|range)\\b
          | (?<![\\w.])(?:sqlContext|dbutils|mssparkutils)\\.
          | (?<![\\w.])sc[\\s\\\\]*+\\.\\s*+
            (?: range|parallelize|textFile|wholeTextFiles|binaryFiles|sequenceFile|emptyRDD|broadcast
              | accumulator|addFile|addPyFile|setLogLevel|getConf|defaultParallelism|applicationId
              | master|appName|version|install_pypi_package|list_packages|_jvm|_jsc )\\b
          """,
          Pattern.COMMENTS);

  /** A variable named {@code spark} that the notebook does not define was given by its kernel. */
  private static final Pattern READS_VARIABLE =
      Pattern.compile("(?<![\\w./%-])spark\\b(?![/-]|\\s*+=[^=])");

  private static final Pattern DEFINES_VARIABLE =
      Pattern.compile("(?m)^[ \\t]*+spark *+=[^=]|\\b(?:import|from|as|for|def|class) ++spark\\b");
  private static final Pattern SHELL_LINE = Pattern.compile("(?m)^[ \\t]*+[!%].*+");
  private static final Pattern USES_SPARK_R = Pattern.compile("\\b(SparkR|sparkR\\.session)\\b");

  private static final Pattern SPARK_MAGIC =
      Pattern.compile(
          "(?m)^%%(?:(?:py|scala|r)?spark(?:r|sql)?|configure)\\b"
              + "|^%(?:re)?load_ext +(?:sparkmagic|sparksql_magic)");

  /** How ipython-sql, JupySQL and SageMaker name a database. */
  private static final Pattern NAMES_DATABASE =
      Pattern.compile(
          "(?m)^%(?:re)?load_ext +(?:sql|jupysql)\\b|^%%?sql +(?:[\\w+]++://|project\\.(?!spark))");

  /** The rule of the first release, whose exports do not record their engines. */
  private static final Pattern FIRST_RULE =
      Pattern.compile("\\b(pyspark|spark\\.(read|sql|table|createDataFrame))\\b");

  /** The language is the notebook's own, and the answer is the user's choice for uncertain SQL. */
  static EngineChoice of(
      JsonNode metadata,
      List<String> sources,
      Platform platform,
      String language,
      Optional<Engine> answer) {
    JsonNode recorded = metadata.path(NoteJson.EXTENSION).path(KEY);
    if (recorded.isObject()) {
      return new EngineChoice(
          Engine.named(Json.text(recorded, "code")),
          Engine.named(Json.text(recorded, "sql")),
          false);
    } else if (metadata.has(NoteJson.EXTENSION)) {
      return byFirstRule(metadata, sources, language);
    } else if (platform != Platform.JUPYTER || language.equals(Kernel.SCALA)) {
      return both(true);
    }
    String code =
        sources.stream()
            .filter(source -> CellMagic.languageOf(source).orElse(language).equals(language))
            .filter(source -> !SPARK_MAGIC.matcher(source.stripLeading()).lookingAt())
            .map(EngineChoice::withoutText)
            .collect(joining("\n"));
    boolean codeOnSpark = !language.equals(Kernel.SQL) && usesSpark(code, language);
    boolean spark = codeOnSpark || anyHas(sources, SPARK_MAGIC);
    boolean database = anyHas(sources, NAMES_DATABASE) || isDuckDb(metadata);
    boolean hasSql = sources.stream().anyMatch(source -> CellMagic.isPlainSql(source, language));
    if (spark != database || !hasSql) {
      return new EngineChoice(sparkIf(codeOnSpark), sparkIf(spark && !database), false);
    }
    Engine sql = answer.orElse(Engine.JDBC);
    // The SQL may read the temporary views of Python code that shows no other sign of Spark.
    boolean followsSql = !spark && sql == Engine.SPARK;
    return new EngineChoice(sparkIf(codeOnSpark || followsSql), sql, answer.isEmpty());
  }

  private static EngineChoice byFirstRule(
      JsonNode metadata, List<String> sources, String language) {
    return both(
        language.equals(Kernel.SCALA)
            || metadata.at("/kernelspec/name").asString("").matches("(?i).*spark.*")
            || anyHas(sources, language.equals(Kernel.R) ? USES_SPARK_R : FIRST_RULE));
  }

  private static boolean isDuckDb(JsonNode metadata) {
    return metadata.at("/kernelspec/name").asString("").matches("(?i).*duckdb.*");
  }

  private static boolean usesSpark(String code, String language) {
    if (language.equals(Kernel.R)) {
      return USES_SPARK_R.matcher(code).find();
    }
    String python = SHELL_LINE.matcher(code).replaceAll("");
    return USES_SPARK.matcher(code).find()
        || (READS_VARIABLE.matcher(python).find() && !DEFINES_VARIABLE.matcher(python).find());
  }

  /** Leaves out comments and strings, but for the expressions in a formatted string. */
  private static String withoutText(String source) {
    Matcher text = COMMENT_OR_STRING.matcher(source);
    return text.replaceAll(
        found ->
            text.group("formatted") == null
                ? libraryName(found.group())
                : Matcher.quoteReplacement(
                    PLACEHOLDER
                        .matcher(found.group())
                        .results()
                        .map(MatchResult::group)
                        .collect(joining())));
  }

  /** R may name a library in a string. */
  private static String libraryName(String literal) {
    return literal.matches("['\"]SparkR['\"]") ? literal : "";
  }

  private static boolean anyHas(List<String> sources, Pattern pattern) {
    return sources.stream().anyMatch(source -> pattern.matcher(source).find());
  }

  private static EngineChoice both(boolean spark) {
    return new EngineChoice(sparkIf(spark), sparkIf(spark), false);
  }

  private static Engine sparkIf(boolean spark) {
    return spark ? Engine.SPARK : Engine.JDBC;
  }

  ObjectNode toJson() {
    return Json.object().put("code", code.name()).put("sql", sql.name());
  }
}
