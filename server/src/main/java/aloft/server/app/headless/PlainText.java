package aloft.server.app.headless;

import static java.util.stream.Collectors.joining;

import aloft.api.Bundle;
import aloft.api.Table;
import aloft.server.notes.model.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.owasp.html.Encoding;

/** Outputs for where there is nothing but text. */
final class PlainText {
  /** A longer cell is not cut. It only pushes the rest of its row along. */
  private static final int MAX_PADDING = 40;

  private PlainText() {}

  static String withoutColours(Output output) {
    return of(output).replaceAll("\\e\\[[0-9;]*m", "");
  }

  static String of(Output output) {
    if (output instanceof Output.Stored) {
      return of(output.load());
    } else if (output instanceof Output.Bundle bundle) {
      // An object's own text is often only its class, in angle brackets.
      String plain = bundle.source().data().getOrDefault(Bundle.PLAIN_TEXT, "<");
      return plain.startsWith("<") ? of(bundle.standard()) : plain;
    } else if (output instanceof Output.Text text) {
      return text.text();
    } else if (output instanceof Output.Rows rows) {
      return table(rows.table());
    } else if (output instanceof Output.Markdown markdown) {
      return Encoding.decodeHtml(markdown.html().replaceAll("<[^>]*+>", ""), false).strip();
    } else if (output instanceof Output.Failure failure) {
      return (failure.message() + "\n" + failure.detail()).strip();
    } else if (output instanceof Output.Offer offer) {
      return offer.message();
    }
    return output instanceof Output.Image ? "[An image]" : "[HTML, which needs a browser]";
  }

  private static String table(Table table) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(table.columns().stream().map(column -> cell(column.name())).toList());
    table.rows().forEach(row -> lines.add(row.stream().map(PlainText::cell).toList()));
    int[] widths = new int[table.columns().size()];
    for (List<String> line : lines) {
      for (int index = 0; index < widths.length; index++) {
        widths[index] = Math.max(widths[index], Math.min(line.get(index).length(), MAX_PADDING));
      }
    }
    lines.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
    String partial =
        String.format(Locale.ROOT, "[Only the first %,d rows are shown]\n", table.rows().size());
    return lines.stream().map(line -> line(line, widths, table.columns())).collect(joining())
        + (table.truncated() ? partial : "");
  }

  private static String cell(String value) {
    return Objects.toString(value, "NULL").replace("\n", "\\n").replace("\r", "\\r");
  }

  private static String line(List<String> cells, int[] widths, List<Table.Column> columns) {
    List<String> padded = new ArrayList<>();
    for (int index = 0; index < widths.length; index++) {
      String cell = cells.get(index);
      String padding = " ".repeat(Math.max(0, widths[index] - cell.length()));
      padded.add(columns.get(index).kind() == Table.Kind.NUMBER ? padding + cell : cell + padding);
    }
    return String.join("  ", padded).stripTrailing() + "\n";
  }
}
