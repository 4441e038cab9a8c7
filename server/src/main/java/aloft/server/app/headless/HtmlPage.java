package aloft.server.app.headless;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import aloft.server.execution.launch.machine.Installation;
import aloft.server.notes.model.Figure;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.platform.Json;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.eclipse.jetty.util.StringUtil;

/**
 * A note as one file that needs nothing else. It holds the note's data and the app's own export,
 * which draws it when the file is opened. Where scripts are off, it shows the outputs as text.
 */
public final class HtmlPage {
  private static final String PAGE =
      """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'none'; base-uri 'none'">
      <title>%s</title>
      <noscript>
      <h1>%1$s</h1>
      %s
      </noscript>
      <script id="note" type="application/json" data-time="%d">%s</script>
      %s<script>%s</script>
      </html>
      """;

  private HtmlPage() {}

  /** The note's charts have to carry their numbers. */
  public static byte[] of(Note note, Installation installation) throws IOException {
    // The file will be passed on, so what the page hides is not in its source either.
    Note shown =
        note.withParagraphs(
            note.paragraphs().stream()
                .map(Paragraph::withoutWhatIsHidden)
                .map(HtmlPage::loaded)
                .toList());
    return PAGE.formatted(
            escaped(note.path().name()),
            shown.paragraphs().stream().map(HtmlPage::asText).collect(joining()),
            System.currentTimeMillis(),
            Json.MAPPER.writeValueAsString(shown).replace("<", "\\u003c"),
            libraries(shown, installation.web().resolve("assets")),
            // These can only stand in the script's strings and patterns, where this is the same.
            Files.readString(installation.viewer()).replaceAll("(?i)<(?=!--|/?script)", "\\\\x3c"))
        .getBytes(UTF_8);
  }

  /** Returns the scripts that draw the note's figures, each once, as JSON strings. */
  private static String libraries(Note note, Path assets) throws IOException {
    Set<Figure.Library> needed = EnumSet.noneOf(Figure.Library.class);
    for (Paragraph paragraph : note.paragraphs()) {
      for (Output output : paragraph.outputs()) {
        if (output instanceof Output.Bundle bundle && bundle.figure() != null) {
          needed.addAll(bundle.figure().libraries());
        }
      }
    }
    StringBuilder scripts = new StringBuilder();
    for (Figure.Library library : needed) {
      String name = library.name().toLowerCase(Locale.ROOT) + "Figure-*.js";
      try (DirectoryStream<Path> files = Files.newDirectoryStream(assets, name)) {
        String json = Json.MAPPER.writeValueAsString(Files.readString(files.iterator().next()));
        scripts.append(
            "<script id=\"library-%s\" type=\"application/json\">%s</script>\n"
                .formatted(library, json.replace("<", "\\u003c")));
      }
    }
    return scripts.toString();
  }

  private static Paragraph loaded(Paragraph paragraph) {
    return paragraph.showing(
        paragraph.outputs().stream().map(Output::load).toList(), paragraph.views());
  }

  private static String asText(Paragraph paragraph) {
    String title = paragraph.display().titleShown() ? paragraph.display().title() : "";
    return (title.isEmpty() ? "" : "<h2>" + escaped(title) + "</h2>\n")
        + paragraph.outputs().stream()
            .map(PlainText::withoutColours)
            .map(text -> "<pre>" + escaped(text) + "</pre>\n")
            .collect(joining());
  }

  static String escaped(String text) {
    return StringUtil.sanitizeXmlString(text);
  }
}
