package aloft.server.web;

import aloft.server.common.Tagged;
import aloft.server.note.Edit;
import aloft.server.note.NoteId;
import aloft.server.note.ParagraphId;
import aloft.server.note.Revision;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import org.jspecify.annotations.Nullable;

/**
 * A message from the browser. Requests are carried out in order, and each is answered by one {@code
 * Done} or {@code Refused}, after the changes that it caused.
 *
 * @param id unique among all browsers' requests, so that one can know its own changes even after it
 *     reconnects
 */
public record Request(String id, Command command) {

  public sealed interface Command extends Tagged {}

  /** Asks for a {@code NoteList} now and after each change to it. */
  public record WatchNotes() implements Command {}

  public record CreateNote(String path, String defaultInterpreter) implements Command {}

  public record MoveNote(NoteId noteId, String path) implements Command {}

  /** Moves the note under {@code /~Trash}. */
  public record TrashNote(NoteId noteId) implements Command {}

  public record DeleteNote(NoteId noteId) implements Command {}

  /**
   * Follows a note in place of the one followed so far. The answer is the changes since the given
   * revision if the server still has them, and otherwise a {@code Snapshot}.
   */
  public record OpenNote(NoteId noteId, @JsonSetter(nulls = Nulls.SET) @Nullable Revision since)
      implements Command {}

  /** Stops following the note or the list. */
  public record Leave() implements Command {}

  /** Refused with a conflict if the note has been read from its file again since that epoch. */
  public record EditNote(NoteId noteId, String epoch, Edit edit) implements Command {}

  /** Runs the text that the server has, so the paragraph's edits have to be accepted first. */
  public record RunParagraph(NoteId noteId, ParagraphId paragraphId) implements Command {}

  public record RunAll(NoteId noteId) implements Command {}

  public record CancelParagraph(NoteId noteId, ParagraphId paragraphId) implements Command {}

  public record CancelAll(NoteId noteId) implements Command {}

  /** Replaces the group's worker, and so drops its variables. */
  public record RestartInterpreter(String group) implements Command {}
}
