package aloft.server.notes.files;

import aloft.server.notes.model.NoteId;
import aloft.server.platform.Threads;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Database.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Records which file is each note's. Rights and schedules belong to an id, and a copy of a file has
 * the same id in its name, so only this record tells the two apart after a restart.
 *
 * <p>A record stays when its file disappears, since the file may come back with another branch or
 * with a disk that was not mounted. Only deleting the note in Aloft removes it.
 */
public final class NoteLocations {
  public static final String COLLECTION = "note-location.v1";

  private static final StoredRecords<KnownFile> STORED =
      new StoredRecords<>(COLLECTION, KnownFile.class);

  /** The length of the notes folder's path, with its slash. Path.relativize slows the start. */
  private final int rootLength;

  private final @Nullable Database database;

  /** The records are parsed while the first scan walks the folder. */
  private final CompletableFuture<Map<NoteId, KnownFile>> loading;

  /** The notes whose records differ from those in the database. */
  private final Set<NoteId> unstored = new HashSet<>();

  private final List<FormerFile> unstoredFormer = new ArrayList<>();

  /** Creates records that are kept only in memory. */
  public NoteLocations(Path root) {
    rootLength = lengthOf(root);
    database = null;
    loading = CompletableFuture.completedFuture(new ConcurrentHashMap<>());
  }

  public NoteLocations(Path root, Database database) throws IOException {
    rootLength = lengthOf(root);
    this.database = database;
    byte[] stored = STORED.read(database);
    loading = CompletableFuture.supplyAsync(() -> parse(stored), Threads.BACKGROUND);
  }

  private static Map<NoteId, KnownFile> parse(byte[] stored) {
    Map<NoteId, KnownFile> parsed = new ConcurrentHashMap<>();
    STORED.parse(stored).forEach((id, file) -> parsed.put(new NoteId(id), file));
    return parsed;
  }

  private Map<NoteId, KnownFile> files() {
    return loading.join();
  }

  private static int lengthOf(Path root) {
    return root.getParent() == null ? 1 : root.toString().length() + 1;
  }

  @Nullable KnownFile find(NoteId id) {
    return files().get(id);
  }

  /** Returns the records of the copies, and of the other files that have no id of their own. */
  Map<NoteId, KnownFile> withMadeUpIds() {
    Map<NoteId, KnownFile> found = new HashMap<>();
    files()
        .forEach(
            (id, file) -> {
              if (id.value().startsWith("F") && id.isMadeUp()) {
                found.put(id, file);
              }
            });
    return found;
  }

  String relative(Path location) {
    return location.toString().substring(rootLength);
  }

  /** Records a file that the server has just created or saved. */
  public synchronized void written(NoteFile file) {
    KnownFile before = files().get(file.id());
    // During a move of several notes, their new places are recorded together at its end.
    if (before == null || before.file().equals(relative(file.location()))) {
      look(file).ifPresent(now -> found(Map.of(file.id(), now)));
    }
  }

  /** Records what a scan has found. If the disk is full, the next change stores it. */
  synchronized void found(Map<NoteId, KnownFile> found) {
    found.forEach(this::put);
    storeIfPossible();
  }

  /** Records where these files are now, in one transaction with the given statement. */
  synchronized void moved(Collection<NoteFile> moved, Sql together) throws IOException {
    moved.forEach(file -> look(file).ifPresent(now -> put(file.id(), now)));
    store(List.of(together));
  }

  /** Records that another program has moved a note's file, before a scan finds it. */
  public synchronized void follow(NoteFile moved) {
    look(moved).ifPresent(now -> found(Map.of(moved.id(), now)));
  }

  /** Keeps a later file at the place of this one, which is gone, from becoming the same note. */
  public synchronized void release(NoteId id) {
    found(Map.of(id, new KnownFile("", "", 0, false)));
  }

  public List<FormerFile> formerFiles(Collection<NoteId> ids) throws IOException {
    return database == null
        ? List.of()
        : FormerFile.STORED.load(database).values().stream()
            .filter(former -> ids.contains(new NoteId(former.noteId())))
            .toList();
  }

  /** Removes the notes' records, in one transaction with the given statements. */
  synchronized void deleted(Collection<NoteId> ids, List<Sql> together) throws IOException {
    ids.forEach(id -> files().remove(id));
    unstored.addAll(ids);
    store(together);
  }

  /** Passes on each note whose file had to be guessed, until the action has once returned. */
  public void reportGuesses(Collection<NoteId> among, Consumer<NoteId> action) {
    List<NoteId> guessed =
        among.stream()
            .filter(id -> Optional.ofNullable(find(id)).filter(KnownFile::guessed).isPresent())
            .toList();
    guessed.forEach(action);
    synchronized (this) {
      guessed.forEach(id -> files().computeIfPresent(id, (same, file) -> file.withGuessed(false)));
      unstored.addAll(guessed);
      storeIfPossible();
    }
  }

  private Optional<KnownFile> look(NoteFile file) {
    try {
      BasicFileAttributes attributes =
          Files.readAttributes(file.location(), BasicFileAttributes.class);
      return Optional.of(KnownFile.of(relative(file.location()), attributes));
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  private void put(NoteId id, KnownFile file) {
    KnownFile before = files().get(id);
    KnownFile next = before != null && before.guessed() ? file.withGuessed(true) : file;
    if (before != null
        && !before.file().equals(file.file())
        && !before.name().contains("_" + id + ".")) {
      unstoredFormer.add(new FormerFile(id.value(), before.file(), System.currentTimeMillis()));
    }
    if (!next.equals(before)) {
      files().put(id, next);
      unstored.add(id);
    }
  }

  private void storeIfPossible() {
    try {
      store(List.of());
    } catch (IOException failure) {
      LoggerFactory.getLogger(NoteLocations.class)
          .warn("Cannot record where the notes are: {}. Check the disk.", failure.toString());
    }
  }

  private void store(List<Sql> together) throws IOException {
    List<Sql> statements = new ArrayList<>(together);
    for (NoteId id : unstored) {
      KnownFile file = files().get(id);
      statements.add(file == null ? STORED.remove(id.value()) : STORED.put(id.value(), file));
    }
    unstoredFormer.forEach(former -> statements.add(FormerFile.STORED.put(former.key(), former)));
    if (database != null && !statements.isEmpty()) {
      database.update(statements);
    }
    unstored.clear();
    unstoredFormer.clear();
  }
}
