package aloft.server.notes.notebook;

import static aloft.server.platform.ApiException.Reason.EDIT_CONFLICT;
import static aloft.server.platform.ApiException.Reason.NOTE_NOT_FOUND;
import static java.util.Collections.max;
import static java.util.Collections.min;

import aloft.server.notes.blob.BlobFolder;
import aloft.server.notes.blob.Outline;
import aloft.server.notes.files.ConversionLog;
import aloft.server.notes.files.EditReceipts;
import aloft.server.notes.files.FileStamp;
import aloft.server.notes.files.Journal;
import aloft.server.notes.files.NoteFile;
import aloft.server.notes.files.NoteFolder;
import aloft.server.notes.files.NoteSize;
import aloft.server.notes.files.NoteStorage;
import aloft.server.notes.files.PendingSave;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Edit;
import aloft.server.notes.model.Limits;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.NoteSummary;
import aloft.server.notes.model.Operation;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Relocate;
import aloft.server.notes.model.Revision;
import aloft.server.platform.ApiException;
import aloft.server.platform.Listeners;
import aloft.server.platform.Threads;
import aloft.server.platform.store.Database.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sole owner of one note. Operations pass through its lock, so the journal and every viewer see one
 * order. The file is written a moment later and outside that lock, so a slow disk delays no typing.
 * The note is read on first use, and let go when nobody has needed it for a while.
 */
public final class NoteOwner implements NoteHolder {
  private static final Logger LOG = LoggerFactory.getLogger(NoteOwner.class);
  private static final Duration SAVE_DELAY = Duration.ofSeconds(1);
  private static final Duration MAX_SAVE_DELAY = Duration.ofSeconds(30);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(10);
  private static final Duration IDLE_TIME = Duration.ofMinutes(1);

  private record Measured(Note note, NoteSize size) {}

  private final NoteFolder folder;
  private final Journal journal;
  private final Consumer<NoteId> onReplaced;
  private final Consumer<NoteId> onChange;
  private final Listeners ofList;
  private final EditWatcher onEdit;
  private final NoteBlobs blobs;
  private final EditReceipts receipts;

  /** Held while the file is worked on. Taken before this object's own lock, never after. */
  private final Object fileLock = new Object();

  private final Set<Viewer> viewers = new LinkedHashSet<>();
  private final PresenceRegistry registry = new PresenceRegistry();
  private RemovedParagraphs removed = new RemovedParagraphs();
  private volatile NoteFile file;
  private volatile FileStamp stamp;
  private volatile String damage = "";
  private @Nullable Note note;
  private @Nullable UpdateHistory history;

  /** The value that the file holds. The note is unsaved for as long as it is any other. */
  private @Nullable Note saved;

  /** A value that the note has had, and its size. It is worked out when it is first needed. */
  private @Nullable Measured measured;

  private Duration saveDelay = SAVE_DELAY;
  private boolean saveScheduled;

  /** Guarded by the file lock. Only the first failure in a row is logged. */
  private boolean saveFailing;

  private boolean usedLately;
  private boolean retired;
  private int activeNoteRuns;
  private String notice = "";

  NoteOwner(
      NoteFile file,
      NoteFolder folder,
      Journal journal,
      Consumer<NoteId> onChange,
      Listeners ofList,
      EditWatcher onEdit,
      Consumer<NoteId> onReplaced) {
    this.onEdit = onEdit;
    this.onReplaced = onReplaced;
    this.file = file;
    this.folder = folder;
    this.journal = journal;
    this.onChange = onChange;
    this.ofList = ofList;
    blobs =
        new NoteBlobs(
            folder.blobs().of(file.id(), () -> Files.newInputStream(storage().outputsFile())));
    receipts = new EditReceipts(journal.database(), file.id());
    stamp = FileStamp.of(file.location());
  }

  @Override
  public NoteSummary summary() {
    return new NoteSummary(file.id(), file.path(), file.format(), stamp.modifiedMillis(), damage);
  }

  @Override
  public NoteId resultsId() {
    return file.id();
  }

  public Path location() {
    return file.location();
  }

  /** Returns the stamp of the note's file, which may lack the latest edits. */
  public FileStamp stamp() {
    return stamp;
  }

  /** The same for the file with the note's outputs, which is another if the note is text. */
  public FileStamp outputsStamp() {
    return file.format() == NoteFormat.TEXT ? FileStamp.of(storage().outputsFile()) : stamp;
  }

  private NoteStorage storage() {
    return folder.storage(file);
  }

  NoteFile file() {
    return file;
  }

  boolean knowsItsFile() {
    return stamp.equals(FileStamp.of(file.location()));
  }

  @Override
  public synchronized Note note() {
    if (retired) {
      throw NOTE_NOT_FOUND.because("No such note: " + file.id());
    }
    usedLately = true;
    if (note == null) {
      stamp = FileStamp.of(file.location());
      Note inFile = read();
      note = withJournal(inFile);
      saved = inFile;
      saveSoon();
      Threads.after(IDLE_TIME, this::unloadIfIdle);
    }
    return note;
  }

  /** Returns the current note without keeping it loaded, for callers that scan many notes. */
  public synchronized Note peek() {
    return note != null || retired || journal.isUnrecovered(file.id()) ? note() : read();
  }

  /** Answers without reading the file. */
  public synchronized boolean mayHaveChangedSince(long millis) {
    return note != null
        || Math.max(stamp.modifiedMillis(), outputsStamp().modifiedMillis()) >= millis;
  }

  private Note read() {
    try {
      Note read = folder.read(file, blobs.folder);
      setDamage("");
      return read;
    } catch (ApiException unreadable) {
      setDamage(unreadable.getMessage());
      throw unreadable;
    }
  }

  private Note withJournal(Note inFile) {
    try {
      return journal.replay(inFile, file.format(), stamp, folder, blobs.folder);
    } catch (IOException failure) {
      throw ApiException.cannotStore(failure);
    }
  }

  /**
   * Reads a file that holds an earlier state of this note, such as a revision. The result is a copy
   * under this note's id and path.
   *
   * @param version tells the file from any other of this note's
   */
  public Note readEarlier(String version, BlobFolder.Source source) throws IOException {
    ObjectNode tree = new Outline(blobs.folder.from(source), version).read("That version");
    return NoteJson.readCopy(file.path(), tree).at(file.id(), file.path());
  }

  /** Returns the output as a reference, which lasts at least until the work is done. */
  @Override
  public Output store(Output output, Future<?> work) {
    return blobs.store(output, work);
  }

  /** Leaves out the outputs of runs that are under way. */
  @Override
  public synchronized NoteSize size() {
    Note current = note();
    NoteSize size =
        measured == null
            ? NoteSize.of(current)
            : measured.size.plus(NoteSize.growth(measured.note, current));
    measured = new Measured(current, size);
    return size;
  }

  private void setDamage(String cause) {
    if (!cause.equals(damage)) {
      damage = cause;
      // They ask other notes too, so not under this one's lock.
      Threads.BACKGROUND.execute(ofList::tell);
    }
  }

  UpdateHistory history() {
    if (history == null) {
      history = new UpdateHistory();
    }
    return history;
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isUnsaved() {
    return note != saved;
  }

  synchronized void unloadIfIdle() {
    if (note == null) {
      return;
    } else if (usedLately || isUnsaved() || !viewers.isEmpty()) {
      usedLately = false;
      Threads.after(IDLE_TIME, this::unloadIfIdle);
      saveSoon();
      blobs.sweep(Stream.concat(note.paragraphs().stream(), removed.stream()), outputsStamp());
    } else {
      blobs.sweepNow(note, outputsStamp());
      unload();
    }
  }

  private void unload() {
    note = null;
    saved = null;
    measured = null;
    history = null;
    removed = new RemovedParagraphs();
    registry.forgetCursors();
  }

  /** Applies the operation and journals it. Throws if the change cannot be stored. */
  public void apply(Operation operation) {
    apply(operation, "");
  }

  /** The same for a change that this user makes. */
  public void apply(Operation operation, String user) {
    applyDurably(operation, user, null, List.of());
  }

  /**
   * The same for a viewer, whose text versions mean something only in the epoch that it saw. An
   * edit that comes a second time changes nothing.
   */
  public synchronized void apply(Edit edit, String user, String epoch, String editId) {
    if (receipts.isRepeat(user, editId, edit)) {
      return;
    }
    if (!history().revision().epoch().equals(epoch)) {
      throw EDIT_CONFLICT.because("The note has been read from its file again.");
    }
    applyDurably(edit, user, editId, receipts.issue(user, editId, edit));
  }

  /** The same for a viewer that edits without versions. */
  public void applyRequest(Operation operation, String user, String requestId) {
    applyDurably(operation, user, requestId, List.of());
  }

  private synchronized void applyDurably(
      Operation operation, String user, @Nullable String requestId, List<Sql> receipt) {
    Operation.Outcome outcome = removed.complete(operation, note()).applyTo(note());
    Limits.check(note(), outcome.next());
    NoteSize growth = NoteSize.growth(note(), outcome.next());
    NoteSize grown = size().plus(growth);
    grown.checkAfter(growth);
    onEdit.editing(user, note(), outcome.next());
    try {
      journal.record(note(), outcome.next(), stamp, receipt);
    } catch (IOException failure) {
      throw ApiException.cannotStore(failure);
    }
    measured = new Measured(outcome.next(), grown);
    publish(outcome, requestId);
  }

  /**
   * Applies an operation that cannot be refused, because it reports a fact such as a run's
   * progress.
   */
  @Override
  public synchronized void report(Operation operation) {
    if (note == null) {
      return;
    }
    Operation.Outcome whole = operation.applyTo(note);
    // Viewers are sent a new output itself, even if the note keeps only a reference.
    Operation.Outcome outcome =
        new Operation.Outcome(blobs.storeNewOutputs(whole), whole.changes());
    try {
      journal.record(note, outcome.next(), stamp);
    } catch (IOException failure) {
      LOG.warn("Cannot journal a result in {}: {}", file.path(), failure.toString());
    }
    publish(outcome, null);
  }

  private void publish(Operation.Outcome outcome, @Nullable String requestId) {
    if (outcome.changes().isEmpty()) {
      return;
    }
    removed.take(note(), outcome.changes());
    registry.follow(outcome.changes());
    note = outcome.next();
    saveSoon();
    Viewer.Update update = history().add(requestId, outcome.changes());
    Set.copyOf(viewers).forEach(viewer -> viewer.changed(file.id(), update));
    onChange.accept(file.id());
  }

  /** The viewer first gets what it missed since the revision, or else the whole note. */
  public synchronized void follow(Viewer viewer, @Nullable Revision seen) {
    Note current = note();
    Optional.ofNullable(seen)
        .flatMap(history()::since)
        .ifPresentOrElse(
            missed -> missed.forEach(update -> viewer.changed(file.id(), update)),
            () -> viewer.snapshot(current, history().revision()));
    viewer.noticed(file.id(), notice);
    viewers.add(viewer);
  }

  /** The same for a viewer that first has to learn what became of its unanswered edits. */
  public synchronized void follow(
      Viewer viewer, @Nullable Revision seen, String user, List<String> unanswered) {
    if (!unanswered.isEmpty()) {
      viewer.applied(
          file.id(), unanswered.stream().filter(id -> receipts.wasApplied(user, id)).toList());
    }
    follow(viewer, seen);
  }

  /** Sets what viewers, now and later, are told about the note's variables. */
  public synchronized void notice(String text) {
    if (!text.equals(notice)) {
      notice = text;
      Set.copyOf(viewers).forEach(viewer -> viewer.noticed(file.id(), text));
    }
  }

  /**
   * Records that a run of the whole note starts or ends. They are counted, since two may overlap.
   */
  public synchronized void noteRunChanged(boolean starts) {
    activeNoteRuns += starts ? 1 : -1;
    if (activeNoteRuns == (starts ? 1 : 0)) {
      Set.copyOf(viewers).forEach(viewer -> viewer.noteRunChanged(starts));
    }
  }

  public synchronized void revisionSaved() {
    Set.copyOf(viewers).forEach(viewer -> viewer.revisionSaved(file.id()));
  }

  public synchronized void unfollow(Viewer viewer) {
    viewers.remove(viewer);
  }

  public Presence presence() {
    return new Presence(this, registry);
  }

  private void saveSoon() {
    if (isUnsaved() && !saveScheduled) {
      Threads.after(saveDelay, this::scheduledSave);
      saveScheduled = true;
    }
  }

  private void scheduledSave() {
    long start = System.nanoTime();
    Duration next = RETRY_DELAY;
    try {
      if (save()) {
        // Writing a large file for each second of typing would keep the disk busy.
        Duration pause = Duration.ofNanos(System.nanoTime() - start).multipliedBy(10);
        next = min(List.of(max(List.of(pause, SAVE_DELAY)), MAX_SAVE_DELAY));
      }
    } finally {
      synchronized (this) {
        saveDelay = next;
        saveScheduled = false;
        saveSoon();
      }
    }
  }

  /** Opens the note's file, once it holds every change so far. */
  public SavedContent savedContent() {
    synchronized (fileLock) {
      try {
        saveOrFail();
        return SavedContent.open(file.location(), storage().outputsFile());
      } catch (IOException failure) {
        throw ApiException.cannotStore(failure);
      }
    }
  }

  private void saveOrFail() throws IOException {
    Note unused = note();
    if (!save()) {
      throw new IOException("cannot write " + file.location());
    }
  }

  /** Replaces the note's file by one in another format. Edits wait until that is done. */
  void convert(NoteFile target, ConversionLog log) throws IOException {
    synchronized (fileLock) {
      synchronized (this) {
        if (!knowsItsFile()) {
          yieldToFile();
        }
        saveOrFail();
        try {
          log.convert(note(), file, target);
        } finally {
          if (Files.notExists(file.location())) {
            file = target;
            stamp = FileStamp.of(file.location());
          }
        }
      }
    }
  }

  void sync() {
    synchronized (fileLock) {
      try {
        storage().sync();
      } catch (NoSuchFileException deleted) {
        // There is nothing left to keep.
      } catch (IOException failure) {
        LOG.warn("The disk has not confirmed {}: {}", file.path(), failure.toString());
      }
    }
  }

  /**
   * Returns false if the save failed, however it did. The note then stays unsaved and loaded, and
   * its changes stay in the journal.
   */
  boolean save() {
    synchronized (fileLock) {
      try {
        write();
        saveFailing = false;
      } catch (IOException | RuntimeException | Error failure) {
        if (!saveFailing) {
          LOG.warn("Cannot save {}; its changes are in the journal: {}", file.path(), failure + "");
        }
        saveFailing = true;
      }
      return !saveFailing;
    }
  }

  private void write() throws IOException {
    Note saving;
    long mark;
    synchronized (this) {
      if (!isUnsaved()) {
        return;
      }
      saving = note();
      mark = journal.mark();
    }
    FileStamp before = outputsStamp();
    try (PendingSave save = new PendingSave()) {
      storage().stage(saving, save);
      save.sync();
      if (!knowsItsFile()) {
        save.discard();
        synchronized (this) {
          yieldToFile();
        }
        return;
      }
      journal.expect(saving, save.stamp());
      replaceFile(save);
      journal.saved(file.id(), mark, save.stamp());
      save.cleanUp();
    }
    blobs.saved(NoteJson.write(saving), before, outputsStamp());
    synchronized (this) {
      if (!retired) {
        saved = saving;
      }
    }
  }

  private void replaceFile(PendingSave save) throws IOException {
    FileStamp before = stamp;
    synchronized (this) {
      stamp = save.stamp();
    }
    try {
      save.commit();
    } catch (IOException | RuntimeException | Error failure) {
      if (!knowsItsFile()) {
        stamp = before;
      }
      throw failure;
    }
    folder.locations().written(file);
  }

  /** Loads any changes that another program has made to the file, which may also have moved. */
  void reconcile(NoteFile found) throws IOException {
    synchronized (fileLock) {
      synchronized (this) {
        relocate(found);
        if (!knowsItsFile()) {
          yieldToFile();
        }
      }
    }
  }

  /**
   * Reloads the note from its file. Unsaved changes to that file are kept as a separate note. A
   * text note keeps its outputs, and its runs go on.
   */
  private void yieldToFile() throws IOException {
    Optional<Note> running = Optional.ofNullable(note).filter(Note::busy);
    if (isUnsaved() && storage().differInFile(note(), Objects.requireNonNull(saved))) {
      folder.saveBeside(note(), file.format());
    }
    if (isUnsaved() || running.isPresent()) {
      storage().keepOutputs(note());
    }
    if (note != null || !journal.isUnrecovered(file.id())) {
      journal.forget(file.id());
    }
    onReplaced.accept(file.id());
    unload();
    stamp = FileStamp.of(file.location());
    setDamage("");
    onChange.accept(file.id());
    try {
      note = running.flatMap(storage()::carryOver).orElse(null);
      saved = note;
      Set.copyOf(viewers).forEach(viewer -> viewer.snapshot(note(), history().revision()));
    } catch (ApiException unreadable) {
      dismissViewers();
    }
  }

  private void dismissViewers() {
    Set.copyOf(viewers).forEach(viewer -> viewer.gone(file.id()));
    viewers.clear();
  }

  void move(NotePath path) throws IOException {
    synchronized (fileLock) {
      synchronized (this) {
        relocate(folder.move(file, path));
      }
    }
  }

  private void relocate(NoteFile moved) {
    boolean renamed = !moved.path().equals(file.path());
    file = moved;
    if (renamed) {
      report(new Relocate(moved.path()));
      onChange.accept(file.id());
    }
  }

  void delete() throws IOException {
    synchronized (fileLock) {
      journal.forget(file.id());
      folder.delete(file);
      retire();
    }
  }

  /** After this nothing is accepted, so nothing is acknowledged that would not be saved. */
  synchronized void retire() {
    retired = true;
    unload();
    blobs.delete();
    dismissViewers();
  }

  /** Saves the note as the server stops. */
  void close() {
    if (save()) {
      synchronized (this) {
        if (note != null) {
          blobs.sweepNow(note, outputsStamp());
        }
      }
    }
  }
}
