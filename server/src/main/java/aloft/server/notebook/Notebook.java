package aloft.server.notebook;

import static aloft.server.common.Refusal.Reason.CONFLICT;
import static aloft.server.common.Refusal.Reason.NOT_FOUND;

import aloft.server.common.Listeners;
import aloft.server.common.Refusal;
import aloft.server.note.Note;
import aloft.server.note.NoteId;
import aloft.server.note.NotePath;
import aloft.server.note.NoteSummary;
import aloft.server.store.FolderWatcher;
import aloft.server.store.Journal;
import aloft.server.store.NoteFile;
import aloft.server.store.NoteFolder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.slf4j.LoggerFactory;

/** All of the notes: which exist, where each is, and who owns it. */
public final class Notebook implements Closeable {
  /** Told after each change to the list. */
  public final Listeners listeners = new Listeners();

  private final NoteFolder folder;
  private final Journal journal;
  private final FolderWatcher watcher = new FolderWatcher();
  private final Map<NoteId, NoteOwner> owners = new ConcurrentHashMap<>();
  private final Map<Path, NoteOwner> byLocation = new HashMap<>();
  private final Set<NotePath> takenPaths = new HashSet<>();
  private boolean closed;

  private Notebook(NoteFolder folder, Journal journal) throws IOException {
    this.folder = folder;
    this.journal = journal;
  }

  /** The action is told when one note's unsaved edits are kept as another. */
  public static Notebook open(Path root, Journal journal, BiConsumer<NoteId, NoteId> onCopy)
      throws IOException {
    NoteFolder folder = new NoteFolder(Files.createDirectories(root).toRealPath(), onCopy);
    journal.recover(folder);
    Notebook notebook = new Notebook(folder, journal);
    notebook.rescan();
    notebook.watcher.start(notebook::filesChanged);
    return notebook;
  }

  public List<NoteSummary> list() {
    return owners.values().stream()
        .map(NoteOwner::summary)
        .sorted(Comparator.comparing(summary -> summary.path().value()))
        .toList();
  }

  public Optional<NoteOwner> find(NoteId id) {
    return Optional.ofNullable(owners.get(id));
  }

  public NoteOwner owner(NoteId id) {
    return find(id).orElseThrow(() -> NOT_FOUND.because("No such note: " + id));
  }

  public synchronized void add(Note note) {
    checkFree(note.path());
    NoteFile file = folder.fileFor(note.id(), note.path());
    store(
        () -> {
          file.write(note);
          index(new NoteOwner(file, folder, journal));
        });
  }

  public synchronized void move(NoteId id, NotePath path) {
    NoteOwner owner = owner(id);
    NoteFile before = owner.file();
    if (!path.equals(before.path())) {
      checkFree(path);
      store(
          () -> {
            owner.move(path);
            unindex(before);
            index(owner);
          });
    }
  }

  public synchronized void trash(NoteId id) {
    move(id, freePathLike(owner(id).file().path().inTrash()));
  }

  public synchronized void delete(NoteId id) {
    NoteOwner owner = owner(id);
    store(
        () -> {
          owner.delete();
          owners.remove(id);
          unindex(owner.file());
        });
  }

  /** The path itself if no note has it, and otherwise the path with a number after it. */
  public synchronized NotePath freePathLike(NotePath path) {
    NotePath free = path;
    for (int number = 2; takenPaths.contains(free); number++) {
      free = path.withSuffix(" " + number);
    }
    return free;
  }

  private void checkFree(NotePath path) {
    if (takenPaths.contains(path)) {
      throw CONFLICT.because("There is already a note at " + path + ". Choose another name.");
    }
  }

  private interface FileWork {
    void run() throws IOException;
  }

  private void store(FileWork work) {
    try {
      work.run();
    } catch (IOException failure) {
      throw Refusal.cannotStore(failure);
    }
    listeners.tell();
  }

  private void index(NoteOwner owner) {
    owners.put(owner.file().id(), owner);
    byLocation.put(owner.file().location(), owner);
    takenPaths.add(owner.file().path());
  }

  private void unindex(NoteFile file) {
    byLocation.remove(file.location());
    takenPaths.remove(file.path());
  }

  private synchronized void filesChanged(Set<Path> locations) {
    try {
      if (!closed && !locations.stream().allMatch(this::isOurOwnChange)) {
        rescan();
        listeners.tell();
      }
    } catch (IOException failure) {
      LoggerFactory.getLogger(getClass()).warn("Cannot read the notes: {}", failure.toString());
    }
  }

  private boolean isOurOwnChange(Path location) {
    NoteOwner owner = byLocation.get(location);
    return owner == null
        ? NoteFolder.isNote(location) && Files.notExists(location)
        : owner.knowsItsFile();
  }

  private synchronized void rescan() throws IOException {
    Map<NoteId, NoteFile> found = folder.scan(watcher::watch, byLocation::containsKey);
    for (NoteOwner owner : List.copyOf(owners.values())) {
      NoteFile known = owner.file();
      owner.reconcile(found.getOrDefault(known.id(), known));
      unindex(known);
      if (!found.containsKey(known.id())) {
        owners.remove(known.id());
        owner.retire();
      }
    }
    for (NoteFile file : found.values()) {
      NoteOwner owner = owners.get(file.id());
      index(owner == null ? new NoteOwner(file, folder, journal) : owner);
    }
  }

  /** Saves every note. */
  @Override
  public synchronized void close() throws IOException {
    closed = true;
    watcher.close();
    for (NoteOwner owner : owners.values()) {
      owner.save();
    }
  }
}
