package aloft.server.web;

import aloft.server.note.Note;
import aloft.server.note.NoteId;
import aloft.server.note.Revision;
import aloft.server.notebook.NoteOwner;
import aloft.server.notebook.Notebook;
import aloft.server.notebook.Viewer;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One connected page, which follows either one note or the list of notes. */
final class BrowserClient implements Viewer {
  final Outbox outbox;
  final String user;
  private final AtomicReference<Runnable> stopFollowing = new AtomicReference<>(() -> {});

  BrowserClient(Outbox outbox, String user) {
    this.outbox = outbox;
    this.user = user;
  }

  void follow(NoteOwner owner, @Nullable Revision since) {
    stopFollowing.getAndSet(() -> owner.unfollow(this)).run();
    owner.follow(this, since);
  }

  void follow(Notebook notebook) {
    Runnable sendList = () -> outbox.send(new Message.NoteList(notebook.list()));
    stopFollowing.getAndSet(() -> notebook.removeListener(sendList)).run();
    notebook.addListener(sendList);
  }

  void leave() {
    stopFollowing.getAndSet(() -> {}).run();
  }

  @Override
  public void snapshot(Note note, Revision revision) {
    outbox.send(new Message.Snapshot(note, revision));
  }

  @Override
  public void changed(NoteId noteId, Update update) {
    outbox.send(
        new Message.Changed(noteId, update.version(), update.requestId(), update.changes()));
  }

  @Override
  public void gone(NoteId noteId) {
    outbox.send(new Message.NoteGone(noteId));
  }
}
