package aloft.server.api.socket;

import aloft.api.Completions;
import aloft.api.Defined;
import aloft.api.Explanation;
import aloft.api.Problem;
import aloft.server.access.auth.Level;
import aloft.server.access.auth.Rights;
import aloft.server.api.service.Activity;
import aloft.server.execution.schedule.ScheduleInfo;
import aloft.server.execution.schedule.ScheduledRun;
import aloft.server.execution.setting.Group;
import aloft.server.execution.setting.Setting;
import aloft.server.execution.setting.Settings;
import aloft.server.execution.stale.Mark;
import aloft.server.execution.worker.WorkerInfo;
import aloft.server.notes.model.Change;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.NoteSummary;
import aloft.server.notes.model.Revision;
import aloft.server.notes.model.RunId;
import aloft.server.notes.notebook.PresenceRegistry;
import aloft.server.platform.ApiException;
import aloft.server.platform.Tagged;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message to the browser. When its token stops being valid, its socket is closed. */
public sealed interface Message extends Tagged {
  /**
   * The first message on a connection, and again when the settings change. The time lets the page
   * allow for a clock that differs. A user is local if the server keeps their password.
   */
  record Welcome(
      String version,
      long now,
      String user,
      boolean admin,
      boolean local,
      boolean maySetUp,
      List<Settings.Outline> settings,
      String defaultSetting)
      implements Message {}

  /** The id is that of a note that the request created, and the paths of those that it restored. */
  record Done(String requestId, @Nullable NoteId noteId, List<NotePath> paths) implements Message {}

  /** The request failed. The reason is the general code that has the same status as the code. */
  record Refused(
      String requestId, ApiException.Reason reason, ApiException.Reason code, String message)
      implements Message {}

  /** Offsets are in the text that was sent. If anything fails, there are no items. */
  record Completed(String requestId, Completions completions) implements Message {}

  /** Offsets are in the text that was sent. The signature is empty if there is nothing to say. */
  record Explained(String requestId, Explanation explanation) implements Message {}

  /** Offsets are in the text that was sent. There is no list if it could not be checked. */
  record Checked(String requestId, @Nullable List<Problem> problems) implements Message {}

  /** A list is cut if it is too long. The failure is empty unless there is no list. */
  record Listed(String requestId, List<Defined> items, boolean cut, String failure)
      implements Message {}

  /**
   * The answer to a change of a widget.
   *
   * @param outputs a JSON array of what the widget's handlers have printed or raised
   * @param failure empty unless the message did not reach the widget
   */
  record WidgetAnswered(String requestId, String outputs, String failure) implements Message {}

  record DefinedChanged(NoteId noteId) implements Message {}

  /** The notes that the user may read, and the ids of those that they own. */
  record NoteList(List<NoteSummary> notes, List<NoteId> owned) implements Message {}

  /** The notes that are new or differ, the ids of the user's own among them, and what has gone. */
  record NoteListChanged(List<NoteSummary> notes, List<NoteId> owned, List<NoteId> removed)
      implements Message {}

  record RunningList(List<Activity> activities) implements Message {}

  /** Those of an {@code OpenNote}'s unanswered edits that the note which follows includes. */
  record EditsApplied(NoteId noteId, List<String> editIds) implements Message {}

  /** The whole note: on opening it, and again if its file is changed from outside. */
  record Snapshot(Note note, Revision revision) implements Message {}

  /** The result of one operation. The request id is there if a browser asked for it. */
  record Changed(NoteId noteId, long version, @Nullable String requestId, List<Change> changes)
      implements Message {}

  /** On opening a note, and when rights change. The level and the trust are the user's own. */
  record NoteRights(NoteId noteId, Level level, Rights rights, boolean trusted)
      implements Message {}

  /** Something to know about the note's variables. An empty text takes it away. */
  record NoteNotice(NoteId noteId, String text) implements Message {}

  /** Of the open note, whenever it differs from the last one sent. At first both are empty. */
  record NoteSchedule(NoteId noteId, @Nullable ScheduleInfo schedule, List<ScheduledRun> runs)
      implements Message {}

  /** Of all the notes that the user may read. */
  record ScheduleList(List<ScheduleInfo> schedules) implements Message {}

  /** Those of them that need attention. It follows a list of notes, unless there are none. */
  record ScheduleProblems(List<ScheduleInfo> schedules) implements Message {}

  /** On opening a note, and when they differ. */
  record StaleMarks(NoteId noteId, List<Mark> marks) implements Message {}

  /**
   * Changes to the results that are this page's own. They apply to a note that starts with no
   * paragraphs, and has those whose results replace the shared ones.
   */
  record ReportChanged(NoteId noteId, String reportId, List<Change> changes) implements Message {}

  /** The open note has a new revision. */
  record RevisionSaved(NoteId noteId) implements Message {}

  /** Someone else is in the note. Their cursor fits the text as of the latest change sent. */
  record VisitorMoved(NoteId noteId, PresenceRegistry.Visitor visitor) implements Message {}

  record VisitorLeft(NoteId noteId, PresenceRegistry.Visitor visitor) implements Message {}

  /** Whose these runs are. It comes once they are waiting, and on opening the note. */
  record RunsAsked(NoteId noteId, String user, List<RunId> runIds) implements Message {}

  /** The note was deleted, or the user can no longer read it. */
  record NoteGone(NoteId noteId) implements Message {}

  /** Secrets are masked. */
  record SettingList(List<Setting> settings, List<Group> groups) implements Message {}

  /** The paths are those of the notes that the workers serve, by id. */
  record WorkerList(List<WorkerInfo> workers, Map<String, String> notePaths) implements Message {}
}
