package aloft.server.note;

import static aloft.server.common.Refusal.Reason.NOT_FOUND;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * A note at one moment. It changes only through an {@link Operation}.
 *
 * @param stored what the note's file held besides these; never changed, and written back as it was
 */
public record Note(
    NoteId id,
    NotePath path,
    Interpreters interpreters,
    List<Paragraph> paragraphs,
    @JsonIgnore ObjectNode stored) {

  public int indexOf(ParagraphId paragraphId) {
    for (int index = 0; index < paragraphs.size(); index++) {
      if (paragraphs.get(index).id().equals(paragraphId)) {
        return index;
      }
    }
    throw NOT_FOUND.because("No such paragraph: " + paragraphId);
  }

  public boolean has(ParagraphId paragraphId) {
    return paragraphs.stream().anyMatch(paragraph -> paragraph.id().equals(paragraphId));
  }

  public Paragraph paragraph(ParagraphId paragraphId) {
    return paragraphs.get(indexOf(paragraphId));
  }

  public boolean busy() {
    return paragraphs.stream().anyMatch(Paragraph::busy);
  }

  public Note at(NoteId newId, NotePath newPath) {
    return new Note(newId, newPath, interpreters, paragraphs, stored);
  }

  public Note withParagraphs(List<Paragraph> newParagraphs) {
    return new Note(id, path, interpreters, List.copyOf(newParagraphs), stored);
  }

  Note with(Paragraph paragraph) {
    List<Paragraph> next = new ArrayList<>(paragraphs);
    next.set(indexOf(paragraph.id()), paragraph);
    return withParagraphs(next);
  }
}
