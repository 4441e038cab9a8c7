package aloft.server.notes.notebook;

import aloft.server.notes.files.NoteSize;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NoteSummary;
import aloft.server.notes.model.Operation;
import aloft.server.notes.model.Output;
import java.util.concurrent.Future;

/** A copy of a note that takes one run's results. It is only in memory, and has no viewers. */
public final class NoteCopy implements NoteHolder {
  private final NoteOwner original;
  private final NoteId resultsId = NoteId.random();
  private Note note;

  public NoteCopy(NoteOwner original, Note start) {
    this.original = original;
    note = start;
  }

  @Override
  public synchronized Note note() {
    return note;
  }

  @Override
  public NoteSummary summary() {
    return original.summary();
  }

  @Override
  public NoteId resultsId() {
    return resultsId;
  }

  @Override
  public synchronized void report(Operation operation) {
    note = operation.applyTo(note).next();
  }

  /** Nothing is written to the note's folder. The note's limit on size bounds what is held. */
  @Override
  public Output store(Output output, Future<?> work) {
    return output;
  }

  @Override
  public NoteSize size() {
    return NoteSize.of(note());
  }
}
