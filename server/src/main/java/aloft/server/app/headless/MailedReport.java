package aloft.server.app.headless;

import static aloft.server.app.headless.HtmlPage.escaped;
import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.api.Table;
import aloft.server.execution.alert.Alert;
import aloft.server.execution.alert.ReportMails;
import aloft.server.execution.launch.machine.Installation;
import aloft.server.execution.schedule.RunHistory;
import aloft.server.execution.setting.Secrets;
import aloft.server.notes.markdown.SafeHtml;
import aloft.server.notes.model.AllAnswers;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Forms;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.Texts;
import aloft.server.platform.mail.Mail;
import aloft.server.results.table.Tables;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A scheduled run's outputs as a mail, without the code. Mail programs run no scripts, so the body
 * has the Markdown, the text and the start of each table, and the whole page is attached.
 */
public record MailedReport(
    Notebook notebook, RunHistory history, Tables tables, Installation installation)
    implements ReportMails {
  private static final int MAX_ROWS = 50;
  private static final int MAX_TEXT = 5000;
  private static final int MAX_BODY = 500_000;

  /** Encoded, this stays below the 25 MB that most mail servers take. */
  private static final int MAX_ATTACHMENT_BYTES = 15 << 20;

  private static final String CELL = "border:1px solid #ccc;padding:3px 8px;text-align:";

  @Override
  public Mail compose(String to, Alert report, URI link) throws IOException {
    Note executed =
        AllAnswers.replace(
            history.outputs(notebook.owner(report.noteId()), report.runId()),
            MailedReport::withoutSecrets);
    Note shown =
        tables.withCharts(
            executed.withParagraphs(
                executed.paragraphs().stream().map(Paragraph::asInReport).toList()));
    byte[] page = HtmlPage.of(shown, installation);
    boolean fits = page.length <= MAX_ATTACHMENT_BYTES;
    String summary =
        report.detail()
            + (fits
                ? " The attached page has the whole report, with its charts."
                : " The whole report is too large to attach.");
    String html =
        "<div style=\"font-family:sans-serif\"><p>%s <a href=\"%s\">Open it in Aloft</a></p>\n%s</div>"
            .formatted(escaped(summary), escaped(link.toString()), body(shown));
    Mail.Attachment attachment =
        new Mail.Attachment(
            Texts.shortened(shown.path().name(), 100) + ".html",
            "text/html; charset=UTF-8",
            new String(page, UTF_8));
    return new Mail(
        to,
        report.title(),
        summary + "\n\n" + link + "\n",
        html,
        fits ? List.of(attachment) : List.of());
  }

  /** The attached page holds the forms' values, which include all of the run's parameters. */
  private static Map<String, Answer> withoutSecrets(Forms forms) {
    Map<String, Answer> answers = new HashMap<>(forms.answers());
    answers.keySet().removeIf(Secrets::isSecretName);
    return answers;
  }

  private static String body(Note note) {
    StringBuilder html = new StringBuilder();
    for (Paragraph paragraph : note.paragraphs()) {
      if (paragraph.display().titleShown() && !paragraph.outputs().isEmpty()) {
        html.append("<h2>").append(escaped(paragraph.display().title())).append("</h2>\n");
      }
      for (Output output : paragraph.outputs()) {
        String next = asHtml(output.load());
        if (html.length() + next.length() > MAX_BODY) {
          return html + "<p>The rest is too long for the body of a mail.</p>";
        }
        html.append(next).append('\n');
      }
    }
    return html.toString();
  }

  /** A note's own HTML needs the sandboxed frame of the attached page, and so is left out. */
  private static String asHtml(Output output) {
    if (output instanceof Output.Bundle bundle && bundle.standard() instanceof Output.Rows rows) {
      return table(rows.table());
    } else if (output instanceof Output.Rows rows) {
      return table(rows.table());
    } else if (output instanceof Output.Markdown markdown) {
      return SafeHtml.of(markdown.html());
    }
    return "<pre>"
        + escaped(Texts.shortened(PlainText.withoutColours(output), MAX_TEXT))
        + "</pre>";
  }

  private static String table(Table table) {
    StringBuilder html =
        new StringBuilder("<table style=\"border-collapse:collapse;margin:12px 0\">");
    html.append(row(table, "th", table.columns().stream().map(Table.Column::name).toList()));
    table.rows().stream().limit(MAX_ROWS).forEach(cells -> html.append(row(table, "td", cells)));
    html.append("</table>");
    int shown = Math.min(MAX_ROWS, table.rows().size());
    return table.truncated() || shown < table.rows().size()
        ? html + "<p>Only the first " + shown + " rows are shown here.</p>"
        : html.toString();
  }

  private static String row(Table table, String tag, List<String> cells) {
    StringBuilder html = new StringBuilder("<tr>");
    for (int index = 0; index < cells.size(); index++) {
      String side = table.columns().get(index).kind() == Table.Kind.NUMBER ? "right" : "left";
      String text = escaped(Objects.toString(cells.get(index), "NULL"));
      html.append("<%s style=\"%s%s\">%s</%1$s>".formatted(tag, CELL, side, text));
    }
    return html + "</tr>\n";
  }
}
