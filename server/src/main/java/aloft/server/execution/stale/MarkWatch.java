package aloft.server.execution.stale;

import aloft.server.notes.model.Change;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.Revision;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.notes.notebook.Viewer;
import aloft.server.platform.ApiException;
import aloft.server.platform.Listeners;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Sends a note's stale marks to one listener whenever they change. The marks are computed outside
 * the note's lock.
 */
public final class MarkWatch implements Viewer {
  /**
   * Each run in a long note calls for all marks again, which must not take a core from the runs.
   */
  private static final int PAUSE_PER_WORK = 9;

  private static final Duration MAX_PAUSE = Duration.ofMillis(250);

  private final NoteOwner owner;
  private final Consumer<List<Mark>> told;
  private final Listeners background = new Listeners();
  private final StaleMarker marker;

  /** Whether the latest marks depend on other notes too. */
  private volatile boolean includes;

  private Set<ParagraphId> typedIn = new HashSet<>();
  private boolean onlyTyping;
  private boolean first = true;
  private long resumeAt = System.nanoTime();

  private MarkWatch(NoteOwner owner, IncludedCode included, Consumer<List<Mark>> told) {
    marker =
        new StaleMarker(
            (note, paragraph) -> {
              includes = true;
              return included.hasChanged(note, paragraph);
            });
    this.owner = owner;
    this.told = told;
  }

  /** Gives the marks now, and whenever they differ. Returns what ends that. */
  public static Runnable start(
      Notebook notebook, NoteOwner owner, IncludedCode included, Consumer<List<Mark>> told) {
    MarkWatch watch = new MarkWatch(owner, included, told);
    Runnable stopObserving = notebook.onChange(watch::otherNoteChanged);
    owner.follow(watch, null);
    Runnable stop = watch.background.add(watch::catchUp);
    return () -> {
      owner.unfollow(watch);
      stopObserving.run();
      stop.run();
    };
  }

  /** Any note may have come to be at a path that this one includes. */
  private void otherNoteChanged(NoteId noteId) {
    if (includes && !noteId.equals(owner.resultsId())) {
      synchronized (this) {
        onlyTyping = false;
      }
      background.tell();
    }
  }

  @Override
  public synchronized void snapshot(Note note, Revision revision) {
    onlyTyping = false;
    background.tell();
  }

  @Override
  public synchronized void changed(NoteId noteId, Update update) {
    for (Change change : update.changes()) {
      if (change instanceof Change.TextEdited edited) {
        typedIn.add(edited.paragraphId());
        background.tell();
      } else if (mayMatter(change)) {
        onlyTyping = false;
        background.tell();
      }
    }
  }

  /** Outputs do not, and nor does a report of how a run's jobs are doing. */
  private static boolean mayMatter(Change change) {
    if (change instanceof Change.RunsChanged runs) {
      return runs.run() == null || runs.run().endedAt() != null || runs.run().jobs().isEmpty();
    }
    return change instanceof Change.ParagraphInserted
        || change instanceof Change.ParagraphRemoved
        || change instanceof Change.ParagraphMoved
        || change instanceof Change.DisplayChanged
        || change instanceof Change.FormsChanged;
  }

  @Override
  public void gone(NoteId noteId) {}

  private void catchUp() {
    LockSupport.parkNanos(resumeAt - System.nanoTime());
    long start = System.nanoTime();
    update();
    long end = System.nanoTime();
    resumeAt = end + Math.min(PAUSE_PER_WORK * (end - start), MAX_PAUSE.toNanos());
  }

  private void update() {
    Set<ParagraphId> typed;
    boolean nothingElse;
    synchronized (this) {
      typed = typedIn;
      nothingElse = onlyTyping;
      typedIn = new HashSet<>();
      onlyTyping = true;
    }
    try {
      List<Mark> before = marker.marks();
      boolean redone = nothingElse ? marker.typed(owner.note(), typed) : marker.redo(owner.note());
      if (first || (redone && !marker.marks().equals(before))) {
        first = false;
        told.accept(marker.marks());
      }
    } catch (ApiException gone) {
      // Whoever follows the note is told of that.
    }
  }
}
