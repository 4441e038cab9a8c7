package aloft.server.notes.notebook;

import static aloft.server.platform.ApiException.Reason.NOTE_ALREADY_EXISTS;
import static aloft.server.platform.ApiException.Reason.NOTE_NOT_FOUND;

import aloft.server.notes.blob.BlobStore;
import aloft.server.notes.files.ConversionLog;
import aloft.server.notes.files.DeletionLog;
import aloft.server.notes.files.FolderWatcher;
import aloft.server.notes.files.Journal;
import aloft.server.notes.files.MoveLog;
import aloft.server.notes.files.NoteFile;
import aloft.server.notes.files.NoteFolder;
import aloft.server.notes.files.NoteLocations;
import aloft.server.notes.files.Sidecars;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteDefaults;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.NoteSummary;
import aloft.server.platform.ApiException;
import aloft.server.platform.Listeners;
import aloft.server.platform.Throttler;
import aloft.server.platform.store.Database;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The collection of all notes. It knows which notes exist, where each one's file is, and which
 * {@link NoteOwner} manages it. Notes in the trash may share a path, so that each can be restored
 * to exactly where it was.
 */
public final class Notebook implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Notebook.class);

  /** Told after each change to the list. */
  public final Listeners listeners = new Listeners();

  /** The notes that have been deleted, and whose other remains have yet to be removed. */
  public final DeletionLog deletions;

  private final NoteFolder folder;
  private final Journal journal;
  private final FolderWatcher watcher = new FolderWatcher();
  private final NoteCatalog catalog = new NoteCatalog();
  private final NoteMover moves;
  private final List<Consumer<NoteId>> observers = new CopyOnWriteArrayList<>();
  private final List<EditWatcher> editWatchers = new CopyOnWriteArrayList<>();
  private volatile Consumer<NoteId> onReplaced = id -> {};
  private @Nullable Consumer<NoteId> onGuessed;
  private final Queue<NoteId> unsynced = new ConcurrentLinkedQueue<>();
  private final Throttler syncing = new Throttler(Duration.ofSeconds(1), this::syncNewFiles);
  private boolean closed;

  private Notebook(NoteFolder folder, Journal journal, MoveLog moveLog, DeletionLog deletions)
      throws IOException {
    this.folder = folder;
    this.journal = journal;
    this.deletions = deletions;
    moves = new NoteMover(catalog, folder, moveLog);
  }

  /** The action is told when one note's unsaved edits are kept as another. */
  public static Notebook open(
      Path root,
      BlobStore blobs,
      Sidecars sidecars,
      NoteFormat newFormat,
      Journal journal,
      BiConsumer<NoteId, NoteId> onCopy,
      NoteDefaults defaults)
      throws IOException {
    Path real = Files.createDirectories(root).toRealPath();
    Database database = journal.database();
    NoteFolder folder =
        new NoteFolder(
            real, blobs, sidecars, newFormat, onCopy, defaults, new NoteLocations(real, database));
    MoveLog moveLog = new MoveLog(database, folder);
    DeletionLog deletions = new DeletionLog(database, folder);
    moveLog.recover();
    new ConversionLog(database, folder).recover();
    deletions.recover(journal);
    journal.recover(folder);
    Notebook notebook = new Notebook(folder, journal, moveLog, deletions);
    notebook.rescan(List.of(folder.root()));
    blobs.retain(notebook.list().stream().map(NoteSummary::id).toList());
    notebook.watcher.start(notebook::filesChanged);
    return notebook;
  }

  /**
   * The observer is told of each note that appears, changes, moves or goes. It is called under the
   * note's lock, so it must not wait or call back. Returns what removes it.
   */
  public Runnable onChange(Consumer<NoteId> observer) {
    observers.add(observer);
    return () -> observers.remove(observer);
  }

  /** The action hears of a file that was changed from outside, before any viewer sees it. */
  public void onReplaced(Consumer<NoteId> action) {
    onReplaced = action;
  }

  /**
   * The action hears of each note whose file may be a copy, before that file is used. It hears at
   * once of those that were found at the start.
   */
  public synchronized void onGuessed(Consumer<NoteId> action) {
    onGuessed = action;
    folder.locations().reportGuesses(catalog.ids(), action);
  }

  private void changed(NoteId id) {
    observers.forEach(observer -> observer.accept(id));
  }

  public void onEdit(EditWatcher watcher) {
    editWatchers.add(watcher);
  }

  private void editing(String user, Note before, Note after) {
    editWatchers.forEach(each -> each.editing(user, before, after));
  }

  /** The one that new notes have, unless their maker chooses another. */
  public String defaultSetting() {
    return folder.defaults().usual().defaultSetting();
  }

  public Sidecars sidecars() {
    return folder.sidecars();
  }

  public Path root() {
    return folder.root();
  }

  /** Where the large outputs of an uploaded file are kept while it is read. */
  public BlobStore blobs() {
    return folder.blobs();
  }

  /** By path. */
  public List<NoteSummary> list() {
    return summaries(catalog.all());
  }

  /** Those in the folder, at any depth. */
  public List<NoteSummary> list(NotePath inFolder) {
    return summaries(catalog.in(inFolder));
  }

  private static List<NoteSummary> summaries(List<NoteOwner> owners) {
    return owners.stream().map(NoteOwner::summary).toList();
  }

  public Optional<NoteOwner> find(NoteId id) {
    return catalog.find(id);
  }

  /** The note whose file this is. */
  public Optional<NoteOwner> find(Path location) {
    return catalog.find(location);
  }

  /** Only in the trash can there be several. */
  public List<NoteSummary> at(NotePath path) {
    return summaries(catalog.at(path));
  }

  public NoteOwner owner(NoteId id) {
    return find(id).orElseThrow(() -> NOTE_NOT_FOUND.because("No such note: " + id));
  }

  public synchronized void add(Note note) {
    moves.checkFree(note.path(), Set.of());
    NoteFile file = folder.fileFor(note.id(), note.path(), folder.newFormat());
    store(
        () -> {
          folder.storage(file).create(NoteJson.withDefaults(note, folder.defaults()));
          folder.locations().written(file);
          adopt(file);
        });
    unsynced.add(note.id());
    syncing.ask();
  }

  /** Like an edit, a new note is acknowledged a moment before the disk has confirmed it. */
  private void syncNewFiles() {
    for (int left = unsynced.size(); left > 0; left--) {
      Optional.ofNullable(unsynced.poll()).flatMap(this::find).ifPresent(NoteOwner::sync);
    }
  }

  private void adopt(NoteFile file) {
    catalog.place(
        new NoteOwner(
            file,
            folder,
            journal,
            this::changed,
            listeners,
            this::editing,
            id -> onReplaced.accept(id)));
    changed(file.id());
  }

  public void move(NoteId id, NotePath path) {
    move(Map.of(id, path));
  }

  /** Moves all of the notes or none, even if the server is killed meanwhile. */
  public synchronized void move(Map<NoteId, NotePath> paths) {
    Map<NoteOwner, NotePath> targets = new LinkedHashMap<>();
    paths.forEach((id, path) -> targets.put(owner(id), path));
    store(() -> moves.all(targets));
  }

  /** Gives a file that was copied by hand a name that ends in its own id. */
  public synchronized void nameFileAfterId(NoteId id) {
    NoteOwner owner = owner(id);
    store(() -> moves.nameFileAfterId(owner));
  }

  /** Stores the note in another format. It keeps its id, and so its rights and its history. */
  public synchronized void convert(NoteId id, NoteFormat format) {
    NoteOwner owner = owner(id);
    NoteFile target = folder.fileFor(owner.file(), format);
    if (owner.file().format() == format) {
      return;
    } else if (Files.exists(target.location())) {
      throw NOTE_ALREADY_EXISTS.because(
          "The file %s is in the way. Rename it, or the note."
              .formatted(root().relativize(target.location())));
    }
    store(
        () -> {
          moves.undoFailedMove();
          try {
            owner.convert(target, new ConversionLog(journal.database(), folder));
          } finally {
            catalog.place(owner);
            changed(id);
          }
        });
  }

  /**
   * Adds another version of a note's file as a note with the same rights, and says why in its name.
   */
  public synchronized NoteSummary addBeside(NoteOwner original, byte[] version, String reason)
      throws IOException {
    NoteFile copy = folder.saveBeside(original.file(), version, reason);
    folder.locations().written(copy);
    adopt(copy);
    return owner(copy.id()).summary();
  }

  public NoteLocations locations() {
    return folder.locations();
  }

  /** Writes every edit so far to the notes' files. */
  public void saveAll() {
    catalog.all().forEach(NoteOwner::save);
  }

  /** Lets another program change the files, and looks at them only once it has finished. */
  public synchronized <T> T whileChanging(Supplier<T> change) {
    try {
      return change.get();
    } finally {
      reload();
    }
  }

  public synchronized void trash(Collection<NoteId> ids) {
    Map<NoteId, NotePath> paths = new LinkedHashMap<>();
    ids.forEach(id -> paths.put(id, owner(id).file().path().inTrash()));
    move(paths);
  }

  /** Puts each note back where it was, with a number after its name if that has been taken. */
  public synchronized void restore(Collection<NoteId> ids) {
    List<NoteOwner> owners = ids.stream().distinct().map(this::owner).toList();
    store(() -> moves.outOfTrash(owners));
  }

  /**
   * Removes the notes and their files, and enters them in {@link #deletions}. The check may refuse
   * any of them, and then none is removed.
   */
  public synchronized void delete(Collection<NoteId> ids, Consumer<NoteSummary> check) {
    store(
        () -> {
          moves.undoFailedMove();
          List<NoteOwner> owners = ids.stream().distinct().map(this::owner).toList();
          owners.forEach(owner -> check.accept(owner.summary()));
          delete(owners);
        });
  }

  private void delete(List<NoteOwner> owners) throws IOException {
    List<NoteFile> files = owners.stream().map(NoteOwner::file).toList();
    deletions.begin(files);
    int done = 0;
    try {
      for (NoteOwner owner : owners) {
        owner.delete();
        catalog.remove(owner);
        done++;
        changed(owner.file().id());
      }
    } finally {
      deletions.filesRemoved(files.subList(0, done), files.subList(done, files.size()));
    }
  }

  /**
   * Has a note made at the path or, if that is taken, at the path with a number after it. Nobody
   * else can take that one meanwhile.
   */
  public synchronized NoteId atFreePath(NotePath like, Function<NotePath, NoteId> making) {
    return making.apply(moves.freePathLike(like, Set.of()));
  }

  private interface FileWork {
    void run() throws IOException;
  }

  private void store(FileWork work) {
    try {
      work.run();
    } catch (IOException failure) {
      throw ApiException.cannotStore(failure);
    } finally {
      listeners.tell();
    }
  }

  /** For changes that no watcher hears of, as on a network file system. */
  public void reload() {
    filesChanged(Set.of(root()));
  }

  public void reload(NoteId id) {
    filesChanged(Set.of(owner(id).file().location()));
  }

  private synchronized void filesChanged(Set<Path> places) {
    List<Path> theirs = places.stream().filter(place -> !isOurOwnChange(place)).toList();
    try {
      if (!closed && !theirs.isEmpty()) {
        rescan(theirs);
        listeners.tell();
      }
    } catch (IOException failure) {
      LOG.warn("Cannot read the notes: {}", failure.toString());
    }
  }

  private boolean isOurOwnChange(Path place) {
    return find(place)
        .map(NoteOwner::knowsItsFile)
        .orElseGet(() -> NoteFolder.mayBeNote(place) && Files.notExists(place));
  }

  /** Looks only at these files and folders, so the cost does not grow with the other notes. */
  private synchronized void rescan(List<Path> places) throws IOException {
    Set<NoteOwner> affected = new HashSet<>();
    places.forEach(place -> affected.addAll(catalog.storedAt(place)));
    Map<NoteId, NoteFile> found =
        folder.scan(
            places,
            watcher::watch,
            location -> find(location).map(owner -> owner.file().id()),
            id ->
                find(id)
                    .filter(owner -> !affected.contains(owner))
                    .filter(owner -> Files.exists(owner.file().location()))
                    .isPresent());
    if (onGuessed != null) {
      folder.locations().reportGuesses(found.keySet(), onGuessed);
    }
    for (NoteFile file : found.values()) {
      find(file.id()).ifPresent(affected::add);
      find(file.location()).ifPresent(affected::add);
    }
    for (NoteOwner owner : affected) {
      NoteFile known = owner.file();
      NoteFile now = found.remove(known.id());
      owner.reconcile(now == null ? known : now);
      if (now == null) {
        catalog.remove(owner);
        owner.retire();
        changed(known.id());
      } else {
        catalog.place(owner);
      }
    }
    found.values().forEach(this::adopt);
  }

  /** Saves every note. */
  @Override
  public synchronized void close() throws IOException {
    closed = true;
    watcher.close();
    syncNewFiles();
    catalog.all().forEach(NoteOwner::close);
  }
}
