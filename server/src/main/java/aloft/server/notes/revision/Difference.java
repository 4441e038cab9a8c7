package aloft.server.notes.revision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.EditList;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;

/**
 * How one paragraph differs between two states of a note.
 *
 * @param number its place, from 1, in the later state or, if it was removed, in the earlier
 * @param lines those that differ, each with a few around it
 */
public record Difference(
    ParagraphId paragraphId,
    int number,
    String title,
    String earlierTitle,
    List<Aspect> aspects,
    List<DiffLine> lines) {
  private static final int CONTEXT = 3;

  public enum Aspect {
    ADDED,
    REMOVED,
    MOVED,
    CODE,
    TITLE,
    OUTPUT,
    LAYOUT,
    FORMS
  }

  /** A {@code GAP} stands for lines that are the same, and its text is how many. */
  public enum LineKind {
    SAME,
    ADDED,
    REMOVED,
    GAP
  }

  public record DiffLine(LineKind kind, String text) {}

  /** In the later order, with each removed paragraph where it stood. */
  public static List<Difference> between(Note earlier, Note later) {
    List<Difference> all = new ArrayList<>();
    int next = 0;
    for (Edit edit : edits(order(earlier), order(later))) {
      for (; next < edit.getBeginB(); next++) {
        all.add(of(later, next, earlier, false));
      }
      for (int index = edit.getBeginA(); index < edit.getEndA(); index++) {
        Paragraph paragraph = earlier.paragraphs().get(index);
        if (!later.has(paragraph.id())) {
          all.add(ofParagraph(paragraph, index, Aspect.REMOVED, lines(paragraph.text(), "")));
        }
      }
      for (; next < edit.getEndB(); next++) {
        all.add(of(later, next, earlier, true));
      }
    }
    for (; next < later.paragraphs().size(); next++) {
      all.add(of(later, next, earlier, false));
    }
    return all.stream().filter(difference -> !difference.aspects.isEmpty()).toList();
  }

  /** As lines, so that only paragraphs that left the common order count as moved. */
  private static RawText order(Note note) {
    return raw(
        note.paragraphs().stream()
            .map(paragraph -> paragraph.id().value().replace('\n', '\r'))
            .collect(joining("\n")));
  }

  private static Difference ofParagraph(
      Paragraph paragraph, int index, Aspect aspect, List<DiffLine> lines) {
    String title = paragraph.display().title();
    return new Difference(paragraph.id(), index + 1, title, title, List.of(aspect), lines);
  }

  private static Difference of(Note later, int index, Note earlier, boolean moved) {
    Paragraph now = later.paragraphs().get(index);
    Paragraph then = earlier.find(now.id()).orElse(null);
    if (then == null) {
      return ofParagraph(now, index, Aspect.ADDED, lines("", now.text()));
    }
    String title = now.display().title();
    boolean sameText = then.text().equals(now.text());
    boolean sameLayout =
        then.display().withTitle(title).equals(now.display()) && then.views().equals(now.views());
    List<Aspect> aspects =
        Map.of(
                Aspect.MOVED,
                moved,
                Aspect.CODE,
                !sameText,
                Aspect.TITLE,
                !then.display().title().equals(title),
                Aspect.OUTPUT,
                !Output.same(then.outputs(), now.outputs()),
                Aspect.LAYOUT,
                !sameLayout,
                Aspect.FORMS,
                !then.forms().looksLike(now.forms()))
            .entrySet()
            .stream()
            .filter(Map.Entry::getValue)
            .map(Map.Entry::getKey)
            .sorted()
            .toList();
    List<DiffLine> lines = aspects.isEmpty() ? List.of() : lines(then.text(), now.text());
    return new Difference(now.id(), index + 1, title, then.display().title(), aspects, lines);
  }

  /** Of two texts that are the same, the first lines, by which the paragraph is known. */
  private static List<DiffLine> lines(String earlier, String later) {
    RawText before = raw(earlier);
    RawText after = raw(later);
    List<DiffLine> lines = new ArrayList<>();
    int next = 0;
    for (Edit edit : edits(before, after)) {
      addSame(after, next, edit.getBeginB(), lines.isEmpty() ? 0 : CONTEXT, CONTEXT, lines);
      add(LineKind.REMOVED, before, edit.getBeginA(), edit.getEndA(), lines);
      add(LineKind.ADDED, after, edit.getBeginB(), edit.getEndB(), lines);
      next = edit.getEndB();
    }
    addSame(after, next, after.size(), CONTEXT, 0, lines);
    return lines;
  }

  private static void addSame(
      RawText text, int from, int to, int first, int last, List<DiffLine> lines) {
    int hidden = to - from - first - last;
    if (hidden > 1) {
      add(LineKind.SAME, text, from, from + first, lines);
      lines.add(new DiffLine(LineKind.GAP, Integer.toString(hidden)));
      add(LineKind.SAME, text, to - last, to, lines);
    } else {
      add(LineKind.SAME, text, from, to, lines);
    }
  }

  private static void add(LineKind kind, RawText text, int from, int to, List<DiffLine> lines) {
    IntStream.range(from, to).forEach(line -> lines.add(new DiffLine(kind, text.getString(line))));
  }

  /** Each line is ended, so that adding one after the last does not change the last. */
  private static RawText raw(String text) {
    return new RawText((text.isEmpty() ? "" : text + "\n").getBytes(UTF_8));
  }

  private static EditList edits(RawText before, RawText after) {
    return new HistogramDiff().diff(RawTextComparator.DEFAULT, before, after);
  }
}
