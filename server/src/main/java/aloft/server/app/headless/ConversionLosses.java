package aloft.server.app.headless;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Says what a converted file lacks, by comparing the note with what reading that file gives. */
final class ConversionLosses {
  /**
   * The keys of a paragraph's {@code config} that Aloft reads, or that only Zeppelin's editor does.
   */
  private static final Set<String> USUAL_CONFIG =
      Set.of(
          "colWidth",
          "enabled",
          "fontSize",
          "title",
          "editorHide",
          "tableHide",
          "results",
          "graph",
          "editorMode",
          "editorSetting",
          "lineNumbers",
          "checkEmpty",
          "runOnSelectionChange");

  private static final int MAX_NUMBERS = 10;

  private final Note source;
  private final Note result;
  private final List<String> losses = new ArrayList<>();

  private ConversionLosses(Note source, Note result) {
    this.source = source;
    this.result = result;
  }

  /** Returns a phrase for each kind of thing that is lost. */
  static List<String> between(Note source, Note result) {
    ConversionLosses found = new ConversionLosses(source, result);
    found.compareNotes();
    if (source.paragraphs().size() == result.paragraphs().size()) {
      found.compareParagraphs();
    } else {
      found.losses.add(
          "the division into paragraphs, since a line in one looks like the start of another");
      found.add("the outputs", (before, after) -> hasRunOutputs(before));
    }
    return found.losses;
  }

  private void compareNotes() {
    if (!source.bindings().equals(result.bindings())) {
      losses.add("the values of the Angular templates' variables");
    }
    if (!source.forms().fields().equals(result.forms().fields())) {
      losses.add("the definitions of the note's forms, which the next run makes again");
    }
    if (!source.forms().answers().equals(result.forms().answers())) {
      losses.add("the values that readers have entered in the note's forms");
    }
    if (source.stored().has("jupyter") && !result.stored().has("jupyter")) {
      losses.add("Jupyter's metadata, such as the kernel's name and the cells' tags");
    }
  }

  private void compareParagraphs() {
    add("the outputs", (before, after) -> hasRunOutputs(before) && after.outputs().isEmpty());
    add(
        "the exact text",
        (before, after) -> !before.text().stripTrailing().equals(after.text().stripTrailing()));
    add("the layout", (before, after) -> !before.display().equals(after.display()));
    add(
        "the form definitions, which the next run makes again,",
        (before, after) -> !before.forms().fields().equals(after.forms().fields()));
    add(
        "the form values that readers entered",
        (before, after) -> !before.forms().answers().equals(after.forms().answers()));
    add(
        "the settings that Aloft does not use, such as those of Zeppelin's plug-ins,",
        (before, after) -> !unusualConfig(before).equals(unusualConfig(after)));
  }

  private static boolean hasRunOutputs(Paragraph paragraph) {
    return paragraph.outputs().stream().anyMatch(output -> !(output instanceof Output.Markdown));
  }

  private static List<String> unusualConfig(Paragraph paragraph) {
    return paragraph.stored().entry().path("config").propertyNames().stream()
        .filter(key -> !USUAL_CONFIG.contains(key))
        .sorted()
        .toList();
  }

  private void add(String what, BiPredicate<Paragraph, Paragraph> isLost) {
    int count = Math.min(source.paragraphs().size(), result.paragraphs().size());
    List<String> numbers =
        IntStream.range(0, count)
            .filter(at -> isLost.test(source.paragraphs().get(at), result.paragraphs().get(at)))
            .mapToObj(at -> Integer.toString(at + 1))
            .toList();
    if (numbers.size() > MAX_NUMBERS) {
      losses.add("%s of %d paragraphs".formatted(what, numbers.size()));
    } else if (!numbers.isEmpty()) {
      losses.add(
          "%s of paragraph%s %s"
              .formatted(what, numbers.size() == 1 ? "" : "s", String.join(", ", numbers)));
    }
  }
}
