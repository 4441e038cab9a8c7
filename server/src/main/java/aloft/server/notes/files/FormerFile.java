package aloft.server.notes.files;

/**
 * A place where a note's file was, under a name that did not have the note's id. Nothing else ties
 * the commits of that place to the note.
 *
 * @param file relative to the notes folder
 * @param leftAt in milliseconds since the epoch
 */
public record FormerFile(String noteId, String file, long leftAt) {
  static final StoredRecords<FormerFile> STORED =
      new StoredRecords<>("note-former-file.v1", FormerFile.class);

  String key() {
    return noteId + "/" + file;
  }
}
