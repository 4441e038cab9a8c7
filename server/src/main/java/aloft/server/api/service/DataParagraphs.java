package aloft.server.api.service;

import static aloft.server.platform.ApiException.Reason.INTERPRETER_NOT_FOUND;
import static aloft.server.platform.ApiException.Reason.UNPROCESSABLE_CONTENT;

import aloft.server.access.uploads.StagedFile;
import aloft.server.access.uploads.UploadPath;
import aloft.server.access.uploads.Uploads;
import aloft.server.execution.paragraph.Prefix;
import aloft.server.execution.paragraph.Target;
import aloft.server.execution.setting.Setting;
import aloft.server.execution.setting.Settings;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.platform.ApiException;
import aloft.server.results.datafile.DataFiles;
import aloft.server.results.datafile.FileLayout;
import aloft.server.results.datafile.ReaderCode;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes the paragraph that reads an uploaded data file, in a note's language. */
public record DataParagraphs(Services services, String user) {
  private record ReaderChoice(String prefix, ReaderCode code) {}

  public String textFor(Note note, UploadPath uploaded) throws IOException {
    services.uploads().get(user, uploaded);
    ReaderChoice choice = languageOf(note);
    UploadPath path;
    FileLayout layout;
    try {
      DataCopies copies = new DataCopies(services.uploads(), user);
      path = uploaded.extension().equals("xlsx") ? copies.make(uploaded) : uploaded;
      layout = layoutOf(path);
      if (needsUtf8Copy(choice.code, layout, path)) {
        path = copies.make(path);
        layout = layoutOf(path);
      }
    } catch (ApiException unfit) {
      throw (unfit.reason().status == UNPROCESSABLE_CONTENT.status
              ? UNPROCESSABLE_CONTENT
              : unfit.reason())
          .because(
              "%s is stored, but cannot be read as a table. %s"
                  .formatted(uploaded, unfit.getMessage()));
    }
    String prefix = choice.prefix.isEmpty() ? "" : "%" + choice.prefix + "\n";
    return prefix + choice.code.reading(path.toString(), layout);
  }

  private boolean needsUtf8Copy(ReaderCode language, FileLayout layout, UploadPath path)
      throws IOException {
    try (Uploads.OpenFile open = services.uploads().open(user, path)) {
      return DataFiles.needsUtf8Copy(language, layout, open.channel());
    }
  }

  private FileLayout layoutOf(UploadPath path) throws IOException {
    try (Uploads.OpenFile open = services.uploads().open(user, path);
        StagedFile scratch = services.uploads().stage()) {
      return DataFiles.layoutOf(path.extension(), open.channel(), scratch.file);
    }
  }

  /** That of most of its code; or else its default one; or else the first that can read files. */
  private ReaderChoice languageOf(Note note) {
    List<Settings.Outline> settings = services.settings().outlines();
    List<Prefix> prefixes =
        note.paragraphs().stream()
            .map(Paragraph::text)
            .map(text -> Prefix.parse(text, note.interpreters(), settings))
            .toList();
    List<ReaderChoice> written =
        prefixes.stream()
            .filter(prefix -> !prefix.code().isBlank())
            .flatMap(prefix -> choice(prefix.name(), note).stream())
            .toList();
    List<ReaderCode> codes = written.stream().map(ReaderChoice::code).toList();
    return written.stream()
        .distinct()
        .max(Comparator.comparing(each -> Collections.frequency(codes, each.code)))
        .or(
            () ->
                Stream.of(
                        prefixes.stream().map(Prefix::name).filter(name -> !name.isEmpty()),
                        Stream.of("", "jdbc"),
                        settings.stream().map(Settings.Outline::name))
                    .flatMap(names -> names)
                    .flatMap(name -> choice(name, note).stream())
                    .findFirst())
        .orElseThrow(
            () ->
                INTERPRETER_NOT_FOUND.because(
                    "Reading a data file needs an interpreter for Spark, Python, DuckDB or R."));
  }

  private Optional<ReaderChoice> choice(String prefix, Note note) {
    Target target;
    try {
      target = Target.resolve(prefix, note.interpreters(), services.settings().outlines());
    } catch (ApiException missing) {
      return Optional.empty();
    }
    return services
        .settings()
        .find(target.setting())
        .flatMap(setting -> codeFor(setting, target.interpreter()))
        .map(code -> new ReaderChoice(prefix, code));
  }

  private static Optional<ReaderCode> codeFor(Setting setting, String interpreter) {
    String url = setting.propertyValues().getOrDefault("default.url", "");
    return switch (setting.group() + "." + interpreter) {
      case "spark.spark" -> Optional.of(ReaderCode.SCALA);
      case "spark.pyspark" -> Optional.of(ReaderCode.PYSPARK);
      case "spark.sql" -> Optional.of(ReaderCode.SPARK_SQL);
      case "python.python" -> Optional.of(ReaderCode.PANDAS);
      case "r.r", "spark.r" -> Optional.of(ReaderCode.R);
      case "jdbc.sql" ->
          Optional.of(ReaderCode.DUCKDB)
              .filter(code -> url.isBlank() || url.startsWith("jdbc:duckdb:"));
      default -> Optional.empty();
    };
  }
}
