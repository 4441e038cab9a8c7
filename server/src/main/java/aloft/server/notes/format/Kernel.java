package aloft.server.notes.format;

import aloft.server.notes.model.Note;
import aloft.server.platform.Json;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Translates between how Jupyter and a note say which language a piece of code is in: a kernel and
 * cell magics there, and prefixes here.
 *
 * @param name the kernel's own, or its language's if the notebook gives no other
 * @param sessionLanguage the language of a {@code %%spark} cell, if the notebook says it
 */
record Kernel(
    String name,
    String language,
    Platform platform,
    EngineChoice engines,
    Optional<String> sessionLanguage) {
  static final String PYTHON = "python";
  static final String SCALA = "scala";
  static final String SQL = "sql";
  static final String R = "r";
  private static final String MARKDOWN = "markdown";

  /** By the name of a magic, a kernel's language or an interpreter. */
  private static final Map<String, String> LANGUAGES =
      Map.ofEntries(
          Map.entry(PYTHON, PYTHON),
          Map.entry("py", PYTHON),
          Map.entry("python3", PYTHON),
          Map.entry("ipython", PYTHON),
          Map.entry("pyspark", PYTHON),
          Map.entry("ipyspark", PYTHON),
          Map.entry(SCALA, SCALA),
          Map.entry("spark", SCALA),
          Map.entry("scalaspark", SCALA),
          Map.entry("scalding", SCALA),
          Map.entry(SQL, SQL),
          Map.entry("sparksql", SQL),
          Map.entry("jdbc", SQL),
          Map.entry("bash", "bash"),
          Map.entry("sh", "bash"),
          Map.entry(MARKDOWN, MARKDOWN),
          Map.entry("md", MARKDOWN),
          Map.entry("md-sandbox", MARKDOWN),
          Map.entry("html", "html"),
          Map.entry("angular", "html"),
          Map.entry(R, R),
          Map.entry("ir", R),
          Map.entry("rspark", R),
          Map.entry("sparkr", R));

  private static final Pattern ADDS_SESSION =
      Pattern.compile("(?m)^%spark +add\\b.*? (?:-l|--language) +(\\w+)");

  private static final Pattern NAMED_KERNEL =
      Pattern.compile("\\s*+%jupyter\\((?:[^)\\n]*,)? *kernel *= *\"?([\\w.+#-]++)");

  private static final Pattern PREFIX =
      Pattern.compile("\\s*+%([\\w.-]++)(?:\\([^)\\n]*+\\))?+[ \\t]*+\\n?");

  /** A text that starts in one way in a note and in another in Jupyter, and then goes on alike. */
  record CellStart(String inNote, String inJupyter) {
    String toNote(String source) {
      return inNote + source.substring(inJupyter.length());
    }

    String toJupyter(String text) {
      return inJupyter + text.substring(inNote.length());
    }
  }

  /** The answer is the user's choice for SQL whose engine the notebook leaves uncertain. */
  static Kernel of(JsonNode metadata, JsonNode cells, Optional<Engine> answer) {
    String name = Json.text(metadata.path("kernelspec"), "name").toLowerCase(Locale.ROOT);
    Platform platform = Platform.of(metadata, cells);
    String given = platform.language(metadata);
    String language = standardName(given);
    List<String> sources =
        cells
            .valueStream()
            .filter(cell -> Json.text(cell, "cell_type").equals("code"))
            .map(IpynbCells::source)
            .toList();
    Optional<String> session =
        switch (platform) {
          case DATABRICKS, SYNAPSE -> Optional.of(SCALA);
          case SPARK_KERNEL ->
              Optional.of(language).filter(own -> own.equals(SCALA) || name.endsWith("kernel"));
          case JUPYTER ->
              sources.stream()
                  .flatMap(source -> ADDS_SESSION.matcher(source).results())
                  .findFirst()
                  .flatMap(found -> standard(found.group(1)));
        };
    return new Kernel(
        // The name goes into a prefix, whose syntax it must not break.
        (name.isBlank() ? given : name).replaceAll("[^\\w.+#-]", "_"),
        language,
        platform,
        EngineChoice.of(metadata, sources, platform, language, answer),
        session);
  }

  /** Returns the language that a name stands for, if a note has an interpreter for it. */
  static Optional<String> standard(String name) {
    return Optional.ofNullable(LANGUAGES.get(name.toLowerCase(Locale.ROOT)));
  }

  private static String standardName(String language) {
    return LANGUAGES.getOrDefault(language, language.replaceAll("\\W", "_"));
  }

  /** Names the kernel that most of the note is for, which is Python's unless another has more. */
  static ObjectNode metadataFor(Note note) {
    Map<String, Integer> counts = new LinkedHashMap<>(Map.of("python3", 0));
    note.paragraphs().stream()
        .filter(paragraph -> !paragraph.text().isBlank())
        .flatMap(each -> kernelFor(each.text(), note.interpreters().defaultSetting()).stream())
        .forEach(kernel -> counts.merge(kernel, 1, Integer::sum));
    String name = Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
    String language = name.equals("ir") ? "R" : standardName(name);
    String title =
        Map.of("python3", "Python 3", SCALA, "Scala", "ir", "R").getOrDefault(name, name);
    ObjectNode metadata = Json.object();
    metadata
        .putObject("kernelspec")
        .put("name", name)
        .put("display_name", title)
        .put("language", language);
    metadata.putObject("language_info").put("name", language);
    return metadata;
  }

  private static Optional<String> kernelFor(String text, String defaultSetting) {
    return switch (languageOf(text, defaultSetting)) {
      case PYTHON -> Optional.of("python3");
      case SCALA -> Optional.of(SCALA);
      case R -> Optional.of("ir");
      default -> namedKernel(text);
    };
  }

  private static Optional<String> namedKernel(String text) {
    Matcher named = NAMED_KERNEL.matcher(text);
    return named.lookingAt()
        ? Optional.of(named.group(1).toLowerCase(Locale.ROOT))
        : Optional.empty();
  }

  private static String languageOf(String text, String defaultSetting) {
    Optional<String> kernel = namedKernel(text);
    if (kernel.isPresent()) {
      return standardName(kernel.get());
    }
    Matcher prefix = PREFIX.matcher(text);
    String name = prefix.lookingAt() ? prefix.group(1) : defaultSetting;
    String last = name.substring(name.lastIndexOf('.') + 1);
    return LANGUAGES.getOrDefault(
        last, LANGUAGES.getOrDefault(last.replaceFirst("\\d$", ""), name.replaceAll("\\W", "_")));
  }

  static boolean isMarkdown(String text) {
    return languageOf(text, "").equals(MARKDOWN);
  }

  String setting() {
    return prefixLine(language).substring(1).split("[.(\n]", -1)[0];
  }

  static String prefixOnSpark(String language) {
    return switch (language) {
      case PYTHON -> "spark.pyspark";
      case SQL -> "spark.sql";
      case R -> "spark.r";
      default -> "spark";
    };
  }

  /** Returns the first line of a paragraph in a language. */
  String prefixLine(String language) {
    boolean spark = (language.equals(SQL) ? engines.sql() : engines.code()) == Engine.SPARK;
    String prefix =
        switch (language) {
          case PYTHON, R -> spark ? prefixOnSpark(language) : language;
          case SQL -> spark ? prefixOnSpark(language) : "jdbc";
          case SCALA -> prefixOnSpark(language);
          case "bash" -> "sh";
          case MARKDOWN -> "md";
          case "html" -> "angular";
          default -> "jupyter(kernel=" + name + ")";
        };
    return "%" + prefix + "\n";
  }

  CellStart startOfParagraph(String text, String defaultSetting) {
    Matcher prefix = PREFIX.matcher(text);
    String meant = languageOf(text, defaultSetting);
    boolean plain =
        meant.equals(language)
            || namedKernel(text).equals(Optional.of(name))
            || meant.equals(MARKDOWN)
            || text.isBlank();
    return new CellStart(
        prefix.lookingAt() ? prefix.group() : "",
        plain ? "" : "%%" + (meant.equals(R) ? "R" : meant) + "\n");
  }
}
