package aloft.server.cli;

import aloft.server.launch.Installation;
import aloft.server.note.Note;
import aloft.server.note.NoteId;
import aloft.server.note.NotePath;
import aloft.server.store.NoteFile;

/** The note that a new notebook starts with. */
final class Tutorial {
  private Tutorial() {}

  static Note read(Installation installation) {
    NotePath path = new NotePath("/Tutorial/Spark and SQL");
    return new NoteFile(NoteId.random(), path, installation.samples().resolve("tutorial.zpln"))
        .read();
  }
}
