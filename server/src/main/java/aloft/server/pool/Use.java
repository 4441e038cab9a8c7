package aloft.server.pool;

import aloft.server.note.NoteId;
import aloft.server.setting.Setting;
import aloft.server.setting.Sharing.BindingMode;

/**
 * Someone running a note. A setting's modes map it to a worker, and to a session in that worker.
 */
public record Use(NoteId noteId, String user) {

  /** Names a worker by whose it is. What it is not isolated by is empty. */
  record WorkerKey(String setting, String user, String noteId) {}

  WorkerKey workerKey(Setting setting) {
    return new WorkerKey(
        setting.name(),
        setting.sharing().perUser() == BindingMode.ISOLATED ? user : "",
        setting.sharing().perNote() == BindingMode.ISOLATED ? noteId.value() : "");
  }

  public String sessionId(Setting setting) {
    return "session"
        + (setting.sharing().perUser() == BindingMode.SCOPED ? ":" + user : "")
        + (setting.sharing().perNote() == BindingMode.SCOPED ? ":" + noteId : "");
  }
}
