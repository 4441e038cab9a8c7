package aloft.server.notes.format;

import aloft.server.notes.format.Kernel.CellStart;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a code cell is written as a paragraph. Every paragraph gets a prefix, or else a line magic at
 * its start would be taken for one.
 *
 * @param enabled false for a cell that has no meaning in a note
 * @param warnings what could not be carried over, as sentences
 */
record CellTranslation(CellStart start, boolean enabled, List<String> warnings) {
  /** These manage a remote session, or are in a language that Spark has no interpreter for here. */
  private static final Set<String> UNSUPPORTED =
      Set.of(
          "info",
          "help",
          "logs",
          "cleanup",
          "delete",
          "send_to_spark",
          "init_spark",
          "csharp",
          "tsql",
          "tags",
          "mount_workspace_dir",
          "generate_s3_download_url");

  /** The line magics with which sparkmagic, EMR and Glue start a session or fetch from it. */
  private static final Pattern SESSION_LINE =
      Pattern.compile(
          """
          (?m)^%(?: (?:re)?load_ext\\ +spark(?:magic[\\w.]*|sql_magic) | manage_spark | matplot
            | spark\\ +(?:add|delete|cleanup|info|config|logs) | idle_timeout | glue_version
            | worker_type | number_of_workers | iam_role | region | profile | connections
            | session_id_prefix | stop_session | additional_python_modules | extra_py_files
            | extra_jars | spark_conf )\\b
          """,
          Pattern.COMMENTS);

  private static final Pattern HANDLED_OPTIONS =
      Pattern.compile(
          "(?<!\\S)(?:(?:-[cosl]|--(?:context|output|session|language))[ =]+\\S+"
              + "|(?:-n|--maxrows)[ =]+-?\\d+|-q|--quiet)(?!\\S)");
  private static final Pattern LOOKS_LIKE_SCALA =
      Pattern.compile("(?m)^[ \\t]*+(?:va[lr] \\w|case class |import org\\.|println\\(|//)");

  static CellTranslation of(String source, Kernel kernel) {
    // Another language's kernel has magics of its own.
    return CellMagic.in(source)
        .filter(magic -> Kernel.standard(kernel.language()).isPresent())
        .flatMap(magic -> ofMagic(source, magic, kernel))
        .orElseGet(() -> plain(source, kernel));
  }

  private static CellTranslation starting(String inNote, String inJupyter, String... warnings) {
    return new CellTranslation(new CellStart(inNote, inJupyter), true, List.of(warnings));
  }

  private static CellTranslation plain(String source, Kernel kernel) {
    String prefix = kernel.prefixLine(kernel.language());
    List<String> lines =
        Kernel.standard(kernel.language()).isEmpty()
            ? List.of()
            : SESSION_LINE.matcher(source).results().map(MatchResult::group).distinct().toList();
    if (lines.isEmpty()) {
      return starting(prefix, "");
    }
    String comment = kernel.language().equals(Kernel.SCALA) ? "// " : "# ";
    return starting(
        prefix + SESSION_LINE.matcher(source).replaceAll(comment + "$0"),
        source,
        "These commands for a remote session became comments: " + String.join(", ", lines) + ".");
  }

  private static Optional<CellTranslation> ofMagic(String source, CellMagic magic, Kernel kernel) {
    Platform platform = kernel.platform();
    boolean hosted = platform == Platform.DATABRICKS || platform == Platform.SYNAPSE;
    if (hosted && !magic.doubled() && magic.word().equals("run")) {
      return Optional.of(run(source, magic));
    } else if (!magic.doubled() && platform == Platform.DATABRICKS) {
      return ofDatabricks(magic, kernel);
    } else if (magic.isOneLineOfSql(source) && kernel.engines().sql() == Engine.SPARK) {
      return Optional.of(starting(kernel.prefixLine(Kernel.SQL), magic.upToArguments()));
    } else if (!magic.isForTheCell()) {
      return Optional.empty();
    } else if (magic.doubled() && UNSUPPORTED.contains(magic.word())) {
      return Optional.of(disabled(kernel, "%%" + magic.word() + " is not supported"));
    }
    return switch (magic.doubled() ? magic.word() : "") {
      case "configure" -> Optional.of(configure(source, magic, kernel));
      case "local" -> Optional.of(starting("%python\n", magic.wholeLine()));
      case "pretty" ->
          Optional.of(starting(kernel.prefixLine(kernel.language()), magic.wholeLine()));
      case "display" -> Optional.of(display(source, magic, kernel));
      case "spark" ->
          Optional.of(
              magic.arguments().equals("config")
                  ? configure(source, magic, kernel)
                  : inSession(source, magic, kernel));
      default -> magic.language().flatMap(language -> inLanguage(source, magic, language, kernel));
    };
  }

  private static CellTranslation disabled(Kernel kernel, String cause) {
    return new CellTranslation(
        new CellStart(kernel.prefixLine(kernel.language()), ""),
        false,
        List.of(cause + ", so the paragraph is disabled."));
  }

  /** Databricks allows the path on a line of its own. */
  private static CellTranslation run(String source, CellMagic magic) {
    String target = source.substring(magic.upToArguments().length()).strip();
    return starting("%run " + target, source);
  }

  /** There a cell's code may start on the line of its magic. */
  private static Optional<CellTranslation> ofDatabricks(CellMagic magic, Kernel kernel) {
    String written = magic.arguments().isEmpty() ? magic.wholeLine() : magic.upToArguments();
    return switch (magic.word()) {
      case "fs" -> Optional.of(starting("%fs ", written));
      case "pip", "conda" -> Optional.of(starting(kernel.prefixLine(Kernel.PYTHON), ""));
      case "skip" ->
          Optional.of(
              new CellTranslation(
                  new CellStart(kernel.prefixLine(kernel.language()), written), false, List.of()));
      case "sh" -> {
        // With -e a script's exit status fails the cell, as it always does in a note.
        boolean flagged = magic.arguments().matches("-e(\\s.*)?");
        String flag = magic.arguments().equals("-e") ? magic.wholeLine() : written + "-e";
        yield Optional.of(starting("%sh\n", flagged ? flag : written));
      }
      case "environment", "tensorboard" ->
          Optional.of(disabled(kernel, "%" + magic.word() + " is not supported"));
      default -> magic.language().map(language -> starting(kernel.prefixLine(language), written));
    };
  }

  private static CellTranslation configure(String source, CellMagic magic, Kernel kernel) {
    return SessionConf.parse(
            source.substring(magic.upToArguments().length()).replaceFirst("^config\\s", ""))
        .map(
            conf ->
                new CellTranslation(
                    new CellStart("%spark.conf\n" + conf.properties(), source),
                    true,
                    conf.warnings()))
        .orElseGet(() -> disabled(kernel, "The text of %%configure is not a JSON object"));
  }

  /** EMR shows the DataFrame that the cell names. */
  private static CellTranslation display(String source, CellMagic magic, Kernel kernel) {
    String shown = source.substring(magic.wholeLine().length()).strip();
    return shown.matches("\\w+")
        ? starting(kernel.prefixLine(kernel.language()) + "z.show(" + shown + ")", source)
        : disabled(kernel, "%%display is supported only with a variable's name");
  }

  /** In Synapse {@code %%spark} is Scala. In sparkmagic it is the language of the session. */
  private static CellTranslation inSession(String source, CellMagic magic, Kernel kernel) {
    Optional<String> named =
        magic
            .option("c", "context")
            .filter(context -> !context.equalsIgnoreCase("spark"))
            .or(() -> magic.option("l", "language"))
            .flatMap(Kernel::standard)
            .or(kernel::sessionLanguage);
    if (named.isPresent()) {
      return onSpark(source, magic, named.get());
    }
    boolean scala = LOOKS_LIKE_SCALA.matcher(source).find();
    CellTranslation guess = onSpark(source, magic, scala ? Kernel.SCALA : Kernel.PYTHON);
    String warning =
        "The notebook does not name the language of %%spark, and the code was taken for "
            + (scala ? "Scala." : "Python.");
    return new CellTranslation(
        guess.start, true, Stream.concat(Stream.of(warning), guess.warnings.stream()).toList());
  }

  private static Optional<CellTranslation> inLanguage(
      String source, CellMagic magic, String language, Kernel kernel) {
    boolean sql = language.equals(Kernel.SQL);
    if (magic.word().contains("spark") || (sql && kernel.engines().sql() == Engine.SPARK)) {
      return Optional.of(onSpark(source, magic, language));
    } else if (sql) {
      return Optional.of(sql(magic, kernel.prefixLine(language), magic.arguments()));
    }
    return magic.arguments().isEmpty()
        ? Optional.of(starting(kernel.prefixLine(language), magic.wholeLine()))
        : Optional.empty();
  }

  /** A result that sparkmagic copies to the local Python goes there through the pool. */
  private static CellTranslation onSpark(String source, CellMagic magic, String language) {
    String prefix = "%" + Kernel.prefixOnSpark(language);
    String others = HANDLED_OPTIONS.matcher(magic.arguments()).replaceAll("").strip();
    if (language.equals(Kernel.SQL)) {
      List<String> properties =
          magic.isFollowedBySql()
              ? List.of()
              : Stream.concat(
                      magic.output().map(name -> "saveAs=" + name).stream(),
                      magic
                          .option("n", "maxrows")
                          .filter(rows -> rows.matches("[1-9]\\d{0,4}"))
                          .map(rows -> "limit=" + rows)
                          .stream())
                  .toList();
      String listed = properties.isEmpty() ? "" : "(" + String.join(", ", properties) + ")";
      return sql(magic, prefix + listed + "\n", others);
    }
    String[] warnings = others.isEmpty() ? new String[0] : new String[] {ignored(magic, others)};
    String code = source.substring(magic.wholeLine().length()).stripTrailing();
    return magic
        .output()
        .map(name -> "%s\n%s\nz.put(\"%s\", %3$s)".formatted(prefix, code, name))
        .map(text -> starting(text, source, warnings))
        .orElseGet(() -> starting(prefix + "\n", magic.wholeLine(), warnings));
  }

  private static CellTranslation sql(CellMagic magic, String prefixLine, String unhandled) {
    if (magic.isFollowedBySql()) {
      return starting(prefixLine, magic.upToArguments());
    }
    // They name a connection or a variable, which mean nothing here and should not vanish.
    return unhandled.isEmpty()
        ? starting(prefixLine, magic.wholeLine())
        : starting(
            prefixLine + "-- %%sql " + magic.arguments() + "\n",
            magic.wholeLine(),
            ignored(magic, unhandled));
  }

  /** An address may hold a password, which a warning must not bring into a log. */
  private static String ignored(CellMagic magic, String options) {
    return "The options \"%s\" of %%%%%s have no effect."
        .formatted(options.replaceAll("://\\S*", "://..."), magic.word());
  }
}
