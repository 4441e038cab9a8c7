package aloft.server.notes.text;

import aloft.server.notes.markdown.Markdown;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Forms;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Limits;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.RunState;
import aloft.server.notes.model.View;
import aloft.server.platform.Digest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Makes a note from a Markdown file and from what is known of that note apart from the file. The
 * file decides everything that it can hold. The rest, such as outputs, goes to the paragraphs that
 * it belongs to.
 */
public final class TextReader {
  private static final int ID_DIGITS = 12;

  private final boolean unchanged;
  private final Set<String> takenIds = new HashSet<>();

  private TextReader(boolean unchanged) {
    this.unchanged = unchanged;
  }

  /** Returns the note of a file that is all there is. */
  public static Note read(TextDocument document, NoteId id, NotePath path) {
    return merge(document, Note.of(id, path, Interpreters.DEFAULT, List.of()), false);
  }

  /** Returns just enough of a note for the blocks of its file to find their paragraphs' ids. */
  public static Note idsOf(Note note) {
    List<Paragraph> paragraphs =
        note.paragraphs().stream()
            .limit(TextWriter.countWritten(note.paragraphs()))
            .map(each -> Paragraph.of(each.id(), each.text(), each.display()))
            .toList();
    return Note.of(note.id(), note.path(), note.interpreters(), paragraphs);
  }

  /**
   * Returns the known note as the file has it now.
   *
   * @param unchanged whether the file was written from the known note. If so, its forms keep the
   *     values that runs gave them
   */
  public static Note merge(TextDocument document, Note known, boolean unchanged) {
    return new TextReader(unchanged).merge(document, known);
  }

  private Note merge(TextDocument document, Note known) {
    List<BlockContent> blocks = document.contents();
    int[] matches = ParagraphMatcher.match(blocks, known.paragraphs());
    known.paragraphs().forEach(paragraph -> takenIds.add(paragraph.id().value()));
    List<Paragraph> paragraphs = new ArrayList<>();
    for (int index = 0; index < blocks.size(); index++) {
      BlockContent block = blocks.get(index);
      paragraphs.add(
          matches[index] == ParagraphMatcher.NONE
              ? newParagraph(block, newId(block))
              : merge(block, known.paragraphs().get(matches[index])));
    }
    int lastMatch = Arrays.stream(matches).max().orElse(ParagraphMatcher.NONE);
    known.paragraphs().stream()
        .skip(Math.max(lastMatch + 1, TextWriter.countWritten(known.paragraphs())))
        .forEach(paragraphs::add);
    FrontMatter frontMatter = document.frontMatter;
    Note note =
        frontMatter.applyTo(
            known.withParagraphs(paragraphs), merge(frontMatter.formValues(), known.forms()));
    Limits.check(note.withParagraphs(List.of()), note);
    return note;
  }

  /** An id that is made up is the same at every reading, since the journal may refer to it. */
  private ParagraphId newId(BlockContent block) {
    String id = block.id();
    if (id.isEmpty() || !takenIds.add(id)) {
      String stem = "paragraph_" + Digest.of(block.text()).substring(0, ID_DIGITS);
      id = stem;
      while (!takenIds.add(id)) {
        id = stem + "_" + takenIds.size() + id.length();
      }
    }
    return new ParagraphId(id);
  }

  static Paragraph newParagraph(BlockContent block, ParagraphId id) {
    return new TextReader(false)
        .merge(block, Paragraph.of(id, block.text(), block.display()), true);
  }

  private Paragraph merge(BlockContent block, Paragraph known) {
    return merge(block, known, !block.text().equals(known.text()));
  }

  private Paragraph merge(BlockContent block, Paragraph known, boolean newText) {
    boolean prose = Prose.isMarkdown(block.text());
    // Prose is there to be read, so it is drawn without waiting for a run.
    boolean drawn = prose && (newText || (!unchanged && known.outputs().isEmpty()));
    return new Paragraph(
        known.id(),
        block.text(),
        0,
        prose && !newText
            ? block.display().withCodeHidden(known.display().codeHidden())
            : block.display(),
        merge(block.views(), known.views()),
        merge(block.values(), known.forms()),
        known.waiting(),
        drawn
            ? new RunState(null, RunState.Status.FINISHED, null, null, "", List.of(), null)
            : known.run(),
        drawn
            ? List.of(new Output.Markdown(Markdown.toSafeHtml(Prose.bodyOf(block.text()))))
            : known.outputs(),
        drawn ? null : known.trace(),
        known.stored());
  }

  /** A view that the file has not changed keeps the settings of the modes that it is not in. */
  private static Map<Integer, View> merge(Map<Integer, View> inFile, Map<Integer, View> known) {
    Map<Integer, View> views = new HashMap<>(inFile);
    Map<Integer, View> written = ChartAttributes.asWritten(known);
    known.forEach(
        (index, view) ->
            views.put(
                index,
                Objects.equals(written.get(index), inFile.get(index))
                    ? view
                    : inFile.getOrDefault(index, ChartAttributes.PLAIN)));
    return Map.copyOf(views);
  }

  private Forms merge(Map<String, List<String>> inFile, Forms known) {
    Map<String, Answer> answers = new HashMap<>(known.answers());
    if (!unchanged) {
      answers.values().removeIf(Answer::trusted);
      inFile.forEach((name, values) -> answers.put(name, Answer.checked(values, true)));
    }
    return new Forms(known.fields(), answers, known.noteFields(), inFile);
  }
}
