package aloft.server.execution.run;

import aloft.server.notes.model.NoteId;

/** Hears of each note that an isolated run is about to include or call, and may refuse it. */
public interface SharedCodeGuard {
  /**
   * Throws to refuse.
   *
   * @param root the note whose run it is, which may have called the one with the reference
   * @param askedAt when that run was asked for
   */
  void admit(NoteId root, String user, long askedAt, Includes.Reference reference, NoteId used);
}
