package aloft.server.service;

import static aloft.server.common.Refusal.Reason.FORBIDDEN;

import aloft.server.auth.Accounts;
import aloft.server.auth.Level;
import aloft.server.auth.Permissions;
import aloft.server.auth.Rights;
import aloft.server.note.Note;
import aloft.server.note.NoteId;
import aloft.server.note.NoteSummary;
import aloft.server.notebook.Notebook;
import aloft.server.pool.Use;
import aloft.server.pool.Worker;
import aloft.server.pool.Workers;
import aloft.server.run.Runner;
import aloft.server.run.WholeTexts;
import aloft.server.setting.Settings;
import java.util.List;

/** What the socket and the REST API both work on, and the few actions that span several parts. */
public record Services(
    Accounts accounts,
    Permissions permissions,
    Notebook notebook,
    Settings settings,
    Workers workers,
    Runner runner,
    WholeTexts wholeTexts) {

  public List<NoteSummary> notesOf(String user) {
    return notebook.list().stream()
        .filter(note -> permissions.level(user, note.id()).includes(Level.READ))
        .toList();
  }

  public NoteId createNote(Note note, String user) {
    permissions.claim(note.id(), user);
    try {
      notebook.add(note);
    } catch (RuntimeException refused) {
      permissions.forget(note.id());
      throw refused;
    }
    return note.id();
  }

  public void share(NoteId noteId, Rights rights) {
    permissions.set(notebook.owner(noteId).summary().id(), rights);
  }

  public void deleteNote(NoteId noteId) {
    notebook.delete(noteId);
    workers.release(noteId);
    wholeTexts.delete(noteId);
    permissions.forget(noteId);
  }

  public void removeUser(String user) {
    accounts.remove(user);
    permissions.revokeAll(user);
    workers.release(user);
  }

  /** The name may be one that the note maps to another setting. */
  public void restart(String name, Use use) {
    String setting = notebook.owner(use.noteId()).note().interpreters().settingFor(name);
    if (!setting.equals(Settings.MARKDOWN.name())) {
      workers.restart(setting, use);
    }
  }

  /** Besides the admin, whoever the worker serves may stop it, as their code could anyway. */
  public void stopWorker(String workerId, String user) {
    Worker worker = workers.get(workerId);
    if (!user.equals(Accounts.ADMIN) && !worker.serves(user)) {
      throw FORBIDDEN.because("That worker is someone else's.");
    }
    workers.stop(worker, user);
  }
}
