package aloft.server.execution.stale;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;

/** Tells whether the notes that a {@code %run} paragraph has included still have the same code. */
public interface IncludedCode {
  /** It is asked only about a paragraph whose latest run has included something. */
  boolean hasChanged(Note note, Paragraph paragraph);
}
