package aloft.server.execution.stale;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one note's stale marks up to date as the note changes. A keystroke costs only a digest of
 * its own paragraph. The marks are recomputed only when the text starts or stops matching the code
 * that last ran.
 */
final class StaleMarker {
  private record Seen(String text, @Nullable Trace trace, boolean edited) {}

  private Map<ParagraphId, Seen> seen = new HashMap<>();
  private List<Mark> marks = List.of();

  private final IncludedCode included;

  StaleMarker(IncludedCode included) {
    this.included = included;
  }

  List<Mark> marks() {
    return marks;
  }

  /** Returns whether the marks had to be worked out again. */
  boolean typed(Note note, Set<ParagraphId> typedIn) {
    return !typedIn.stream().allMatch(id -> isAsSeen(note, id)) && redo(note);
  }

  private boolean isAsSeen(Note note, ParagraphId id) {
    Seen before = seen.get(id);
    return before != null && note.has(id) && Digests.isEdited(note.paragraph(id)) == before.edited;
  }

  @SuppressWarnings("ReferenceEquality") // To compare texts would cost as much as their digests.
  boolean redo(Note note) {
    Map<ParagraphId, Seen> next = new HashMap<>();
    for (Paragraph paragraph : note.paragraphs()) {
      Seen before = seen.get(paragraph.id());
      boolean edited =
          (before != null && before.text == paragraph.text() && before.trace == paragraph.trace())
              ? before.edited
              : Digests.isEdited(paragraph);
      next.put(paragraph.id(), new Seen(paragraph.text(), paragraph.trace(), edited));
    }
    seen = next;
    marks = new Staleness(note, this::isEdited, included).marks();
    return true;
  }

  private boolean isEdited(Paragraph paragraph) {
    Seen known = seen.get(paragraph.id());
    return known != null && known.edited;
  }
}
