package aloft.server.api.service;

import static aloft.server.platform.ApiException.Reason.FORBIDDEN;

import aloft.server.access.audit.AuditEvent;
import aloft.server.access.auth.Accounts;
import aloft.server.access.auth.Credentials;
import aloft.server.access.auth.Level;
import aloft.server.access.auth.Permissions;
import aloft.server.access.auth.Rights;
import aloft.server.access.auth.RoleRules.Ability;
import aloft.server.access.uploads.Uploads;
import aloft.server.execution.run.NoteCalls;
import aloft.server.execution.run.RunService;
import aloft.server.execution.schedule.Schedules;
import aloft.server.execution.setting.Setting;
import aloft.server.execution.setting.SettingChange;
import aloft.server.execution.setting.Settings;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.execution.worker.WorkerHandle;
import aloft.server.execution.worker.WorkerPool;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NoteSummary;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.SetAnswer;
import aloft.server.notes.notebook.Notebook;
import aloft.server.notes.revision.Revisions;
import aloft.server.notes.search.Hit;
import aloft.server.notes.search.Search;
import aloft.server.results.output.FullTextStore;
import aloft.server.results.table.Tables;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives REST handlers and socket commands access to the server's services, and implements the few
 * actions that span several of them.
 */
public record Services(
    Accounts accounts,
    Permissions permissions,
    Notebook notebook,
    Search search,
    Revisions revisions,
    Settings settings,
    WorkerPool workers,
    RunService runner,
    NoteCalls noteCalls,
    Credentials credentials,
    FullTextStore fullTexts,
    Tables tables,
    Schedules schedules,
    NoteEraser eraser) {

  public Uploads uploads() {
    return workers.files.uploads;
  }

  public List<NoteSummary> notesOf(String user) {
    return notebook.list().stream()
        .filter(note -> permissions.level(user, note.id()).includes(Level.READ))
        .toList();
  }

  /** For a note that the user has written, and so trusts. */
  public NoteId createNote(Note note, String user) {
    permissions.trust.writtenBy(note.id(), user);
    return importNote(note, user);
  }

  public NoteId importNote(Note note, String user) {
    try {
      permissions.claim(note.id(), user);
      notebook.add(note);
    } catch (RuntimeException refused) {
      permissions.forget(List.of(note.id()));
      throw refused;
    }
    return note.id();
  }

  public Hit.Hits find(String typed, String user, int limit, Duration timeout) {
    return search.find(
        typed, id -> permissions.level(user, id).includes(Level.READ), limit, timeout);
  }

  public Reverter reverter(String user) {
    return new Reverter(this, user);
  }

  public Organizer organizer(String user) {
    return new Organizer(this, user);
  }

  public void answer(
      RunPrincipal principal, @Nullable ParagraphId paragraphId, String name, List<String> values) {
    boolean trusted = permissions.level(principal.user(), principal.noteId()).includes(Level.WRITE);
    notebook
        .owner(principal.noteId())
        .apply(new SetAnswer(paragraphId, name, Answer.checked(values, trusted)), principal.user());
  }

  public void share(NoteId noteId, Rights rights, String by) {
    permissions.set(notebook.owner(noteId).summary().id(), rights, by);
  }

  public void deleteNote(NoteId noteId) {
    eraser.deleteOne(noteId);
  }

  public void removeUser(String user, String by) {
    accounts.remove(user, by);
    permissions.revokeAll(user);
    credentials.removeAll(user);
    uploads().rights.revokeAll(user);
    schedules.release(user);
    workers.release(user);
  }

  public void createSetting(Setting setting, String by) {
    settings.create(setting);
    recordSetting("created", setting.name(), by);
  }

  public void updateSetting(Setting setting, String by) {
    settings.update(setting);
    recordSetting("updated", setting.name(), by);
  }

  public void updateSetting(SettingChange change, String by) {
    settings.update(change);
    recordSetting("updated", change.after().name(), by);
  }

  public void deleteSetting(String name, String by) {
    settings.delete(name);
    recordSetting("deleted", name, by);
  }

  /** Without its values, any of which may be secret. */
  private void recordSetting(String change, String name, String by) {
    accounts.audit.record(
        AuditEvent.SETTINGS_CHANGED, by, Map.of("setting", name, "change", change));
  }

  /** The name may be one that the note maps to another setting. */
  public void restart(String name, RunPrincipal principal) {
    permissions.require(principal.user(), Ability.RESTART);
    String setting = notebook.owner(principal.noteId()).note().interpreters().settingFor(name);
    if (!Settings.isReserved(setting)) {
      workers.restart(setting, principal);
    }
  }

  /** Besides the admin, whoever the worker serves may stop it, as their code could anyway. */
  public void stopWorker(String workerId, String user) {
    permissions.require(user, Ability.RESTART);
    WorkerHandle worker = workers.get(workerId);
    if (!permissions.isAdmin(user) && !worker.serves(user)) {
      throw FORBIDDEN.because("That worker is someone else's.");
    }
    workers.stopFor(user, worker);
  }
}
