package aloft.server.web;

import aloft.server.common.Refusal;
import aloft.server.common.Tagged;
import aloft.server.launch.Group;
import aloft.server.note.Change;
import aloft.server.note.Note;
import aloft.server.note.NoteId;
import aloft.server.note.NoteSummary;
import aloft.server.note.Revision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message to the browser. */
public sealed interface Message extends Tagged {
  /** The first message on a connection. The time lets the page allow for a clock that differs. */
  record Welcome(String version, long now, List<Group> groups) implements Message {}

  /** The note id is that of a note that the request created. */
  record Done(String requestId, @Nullable NoteId noteId) implements Message {}

  record Refused(String requestId, Refusal.Reason reason, String message) implements Message {}

  record NoteList(List<NoteSummary> notes) implements Message {}

  /** The whole note: on opening it, and again if its file is changed from outside. */
  record Snapshot(Note note, Revision revision) implements Message {}

  /** The result of one operation. The request id is there if a browser asked for it. */
  record Changed(NoteId noteId, long version, @Nullable String requestId, List<Change> changes)
      implements Message {}

  record NoteGone(NoteId noteId) implements Message {}
}
