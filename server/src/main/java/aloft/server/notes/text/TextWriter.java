package aloft.server.notes.text;

import static java.util.stream.Collectors.toSet;

import aloft.server.notes.model.Display;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.platform.ApiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a note as Markdown. */
public final class TextWriter {
  private static final Pattern NOT_IN_AN_ID = Pattern.compile("[^\\w-]+");

  private final Note note;
  private final TextDocument earlier;

  /** Whether the file is all that will be kept of the note. */
  private final boolean standsAlone;

  /** For each paragraph that is written, the index of its earlier block, if it has one. */
  private final int[] origins;

  private final List<BlockContent> contents = new ArrayList<>();
  private @Nullable Set<String> wordsInCode;

  private TextWriter(Note note, TextDocument earlier, boolean standsAlone) {
    this.note = note;
    this.earlier = earlier;
    this.standsAlone = standsAlone;
    List<Paragraph> paragraphs = note.paragraphs();
    int[] matches = ParagraphMatcher.match(earlier.contents(), paragraphs);
    origins = new int[paragraphs.size()];
    Arrays.fill(origins, ParagraphMatcher.NONE);
    int count = standsAlone ? paragraphs.size() : countWritten(paragraphs);
    for (int block = 0; block < matches.length; block++) {
      if (matches[block] != ParagraphMatcher.NONE) {
        origins[matches[block]] = block;
        boolean wasEmpty = FenceLanguage.isEmpty(earlier.blocks.get(block).content().text());
        count = wasEmpty ? Math.max(count, matches[block] + 1) : count;
      }
    }
    for (int index = 0; index < count; index++) {
      contents.add(contentOf(paragraphs.get(index), originOf(index).map(Block::content)));
    }
  }

  /** Returns a file that has all that Markdown can hold of the note. */
  public static String export(Note note) {
    return new TextWriter(note, TextDocument.EMPTY, true).write(false);
  }

  /**
   * Returns the new content of a note's file. What a run changes is left out, and what has not
   * changed keeps its spelling.
   */
  public static String update(TextDocument earlier, Note note) {
    TextWriter writer = new TextWriter(note, earlier, false);
    if (writer.isUpToDate()) {
      return earlier.source;
    }
    String text = writer.write(true);
    // Someone's spelling may mean something else beside its new neighbours.
    return writer.isReadBackFrom(text) ? text : writer.write(false);
  }

  /** Whether the two would have the same file, so that they differ only in what runs did. */
  public static boolean haveSameFile(Note one, Note other) {
    return update(TextDocument.EMPTY, one).equals(update(TextDocument.EMPTY, other));
  }

  /** Leaves out empty paragraphs at the end, since running the last paragraph adds one. */
  static int countWritten(List<Paragraph> paragraphs) {
    int count = paragraphs.size();
    while (count > 0
        && FenceLanguage.isEmpty(paragraphs.get(count - 1).text())
        && paragraphs.get(count - 1).display().title().isEmpty()) {
      count--;
    }
    return count;
  }

  private boolean isUpToDate() {
    return !earlier.frontMatter.lines().isEmpty() && isHeldBy(earlier);
  }

  private boolean isHeldBy(TextDocument document) {
    return document.frontMatter.describes(note) && document.contents().equals(contents);
  }

  private boolean isReadBackFrom(String text) {
    try {
      return isHeldBy(new TextDocument(text));
    } catch (ApiException misread) {
      return false;
    }
  }

  private Optional<Block> originOf(int index) {
    return origins[index] == ParagraphMatcher.NONE
        ? Optional.empty()
        : Optional.of(earlier.blocks.get(origins[index]));
  }

  private BlockContent contentOf(Paragraph paragraph, Optional<BlockContent> origin) {
    boolean prose = Prose.isMarkdown(paragraph.text());
    Optional<BlockContent> alike = origin.filter(block -> Prose.isMarkdown(block.text()) == prose);
    Display display = paragraph.display();
    if (prose && !standsAlone) {
      // The page shows the source of prose while someone edits it, and hides it at the next run.
      display = display.withCodeHidden(alike.map(each -> each.display().codeHidden()).orElse(true));
    }
    return new BlockContent(
        alike
            .map(BlockContent::id)
            .filter(id -> id.isEmpty() || note.has(new ParagraphId(id)))
            .orElseGet(() -> idOfNew(paragraph, prose)),
        paragraph.text(),
        display,
        ChartAttributes.asWritten(paragraph.views()),
        paragraph.forms().entered());
  }

  /** Prose reads better without an id, so it gets one only if the note's code names it. */
  private String idOfNew(Paragraph paragraph, boolean prose) {
    String id = paragraph.id().value();
    if (prose && wordsInCode == null) {
      wordsInCode =
          note.paragraphs().stream()
              .map(Paragraph::text)
              .filter(text -> text.contains("z."))
              .flatMap(NOT_IN_AN_ID::splitAsStream)
              .collect(toSet());
    }
    return !prose || (wordsInCode != null && wordsInCode.contains(id)) ? id : "";
  }

  private String write(boolean keepSpelling) {
    TextDocument model = keepSpelling ? earlier : TextDocument.EMPTY;
    FenceLanguage languages = new FenceLanguage(note.interpreters().defaultSetting());
    boolean sameLanguages =
        earlier.frontMatter.interpreters().defaultSetting().equals(languages.defaultSetting());
    List<String> lines = new ArrayList<>(frontMatter());
    boolean afterProse = false;
    for (int index = 0; index < contents.size(); index++) {
      Optional<Block> origin = keepSpelling ? originOf(index) : Optional.empty();
      boolean sameNeighbour = origins[index] == (index == 0 ? 0 : origins[index - 1] + 1);
      lines.addAll(origin.filter(block -> sameNeighbour).map(Block::gap).orElse(List.of("")));
      BlockContent content = contents.get(index);
      Block same =
          origin.filter(each -> sameLanguages && each.content().equals(content)).orElse(null);
      if (same != null) {
        lines.addAll(BlockWriter.separated(same.head(), afterProse));
        lines.addAll(same.body());
        lines.addAll(same.foot());
        afterProse = same.isProse();
      } else {
        BlockWriter writer = new BlockWriter(languages, content, origin);
        Optional<List<String>> prose = writer.asProse(afterProse);
        lines.addAll(prose.orElseGet(writer::asCode));
        afterProse = prose.isPresent();
      }
    }
    lines.addAll(afterProse ? List.of() : model.tail);
    return model.join(lines);
  }

  /** Other tools' keys are kept unless their layout leaves no room for the note's. */
  private List<String> frontMatter() {
    List<String> lines = earlier.frontMatter.linesFor(note);
    try {
      if (FrontMatter.in(lines).describes(note)) {
        return lines;
      }
    } catch (ApiException misread) {
      // It is written anew below.
    }
    return FrontMatter.NONE.linesFor(note);
  }
}
