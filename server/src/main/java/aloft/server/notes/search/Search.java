package aloft.server.notes.search;

import static aloft.server.platform.ApiException.Reason.INSUFFICIENT_STORAGE;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NoteSummary;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.notes.search.Hit.Hits;
import aloft.server.platform.ApiException;
import aloft.server.platform.Threads;
import aloft.server.platform.Throttler;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds text in all notes. A change only puts its note in a queue, which is worked off in the
 * background. A search first helps with what is left, so it sees every change that came before it.
 */
public final class Search implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Search.class);
  private static final Duration AFTER_START = Duration.ofSeconds(2);
  private static final Duration MIN_INTERVAL = Duration.ofSeconds(1);
  private static final int NOTES_AT_A_TIME = 100;

  private record Match(NoteSummary note, long entry) {}

  private interface IndexWork<T> {
    T on(Index index) throws SQLException;
  }

  private final Path file;
  private final Notebook notebook;
  private final Set<NoteId> queue = new LinkedHashSet<>();
  private final List<Consumer<Note>> readers = new CopyOnWriteArrayList<>();
  private final Throttler background = new Throttler(MIN_INTERVAL, this::catchUpUnasked);

  /** Fair, so that a search gets its turn while the index is being built. */
  private final Lock lock = new ReentrantLock(true);

  private volatile @Nullable Index index;
  private volatile boolean closed;

  public Search(Path file, Notebook notebook) {
    this.file = file;
    this.notebook = notebook;
    notebook.onChange(this::changed);
    Threads.after(AFTER_START, background::ask);
  }

  /** The reader is given each note that is read for the index, which is after every change. */
  public void onRead(Consumer<Note> reader) {
    readers.add(reader);
  }

  private void changed(NoteId noteId) {
    synchronized (queue) {
      queue.add(noteId);
    }
    if (index != null) {
      background.ask();
    }
  }

  /**
   * The best hits among the readable notes, with those in the trash last.
   *
   * @param timeout how long to wait for notes that are not in the index yet
   */
  public Hits find(String typed, Predicate<NoteId> readable, int limit, Duration timeout) {
    SearchQuery query = SearchQuery.parse(typed);
    if (query.terms().isEmpty()) {
      return new Hits(List.of(), false, false);
    }
    Instant deadline = Instant.now().plus(timeout);
    return twice(() -> find(query, readable, limit, deadline));
  }

  /** Leaves nothing in the index's files of the notes that have been deleted. */
  public void scrub() {
    withIndex(
        open -> {
          for (NoteId noteId : open.versions().keySet()) {
            if (notebook.find(noteId).isEmpty()) {
              open.remove(noteId);
            }
          }
          open.scrub();
          return true;
        });
  }

  /** A failure throws the index away, so a second try starts a new one. */
  private static <T> T twice(Supplier<T> work) {
    try {
      return work.get();
    } catch (ApiException discarded) {
      return work.get();
    }
  }

  private Hits find(SearchQuery query, Predicate<NoteId> readable, int limit, Instant deadline) {
    boolean indexing = !catchUp(deadline);
    List<Match> matches = new ArrayList<>();
    List<SearchEntry> entries = new ArrayList<>();
    withIndex(
        open -> {
          matches.addAll(matches(open, query, readable, limit + 1));
          for (Match match : matches.subList(0, Math.min(limit, matches.size()))) {
            entries.add(open.entry(match.entry));
          }
          return entries;
        });
    List<Hit> hits = new ArrayList<>();
    for (SearchEntry entry : entries) {
      hits.add(Hit.of(matches.get(hits.size()).note, entry, query));
    }
    return new Hits(hits, matches.size() > limit, indexing);
  }

  private List<Match> matches(Index open, SearchQuery query, Predicate<NoteId> readable, int enough)
      throws SQLException {
    List<Match> kept = new ArrayList<>();
    List<Match> trashed = new ArrayList<>();
    open.match(
        query,
        (noteId, entry) -> {
          notebook
              .find(noteId)
              .filter(owner -> readable.test(noteId))
              .map(owner -> new Match(owner.summary(), entry))
              .ifPresent(match -> (match.note.path().isInTrash() ? trashed : kept).add(match));
          return kept.size() < enough;
        });
    kept.addAll(trashed);
    return kept;
  }

  /** If a new index fails too, this is not tried again until someone searches. */
  private void catchUpUnasked() {
    try {
      twice(() -> catchUp(Instant.MAX));
    } catch (ApiException logged) {
      // The next search starts a new index.
    }
  }

  /** Returns whether all that was queued at the start is in the index. */
  private boolean catchUp(Instant deadline) {
    int left = withIndex(open -> queued());
    while (left > 0 && Instant.now().isBefore(deadline)) {
      int done = withIndex(this::indexSome);
      left = Math.min(left - done, queued());
    }
    return left <= 0;
  }

  private int queued() {
    synchronized (queue) {
      return queue.size();
    }
  }

  private int indexSome(Index open) throws SQLException {
    List<NoteId> taken = new ArrayList<>();
    synchronized (queue) {
      for (Iterator<NoteId> ids = queue.iterator();
          ids.hasNext() && taken.size() < NOTES_AT_A_TIME;
          ids.remove()) {
        taken.add(ids.next());
      }
    }
    for (NoteId noteId : taken) {
      NoteOwner owner = notebook.find(noteId).orElse(null);
      if (owner == null) {
        open.remove(noteId);
      } else {
        put(noteId, owner, open);
      }
    }
    open.commit();
    return taken.size();
  }

  private void put(NoteId noteId, NoteOwner owner, Index open) throws SQLException {
    String version = versionOf(owner);
    List<SearchEntry> entries = new ArrayList<>(List.of(SearchEntry.of(owner.summary().path())));
    try {
      Note note = owner.peek();
      note.paragraphs().forEach(paragraph -> entries.add(SearchEntry.of(paragraph)));
      readers.forEach(reader -> reader.accept(note));
    } catch (RuntimeException damaged) {
      // It can still be found by its path, and is tried again at the next start.
      version = "";
    }
    open.put(noteId, version, entries);
  }

  /** Edits that the file lacks are indexed under its present stamp, which their save will end. */
  private static String versionOf(NoteOwner owner) {
    return owner.stamp().modifiedNanos()
        + " "
        + owner.stamp().size()
        + (owner.summary().format() == NoteFormat.TEXT ? " " + owner.outputsStamp() : "")
        + " "
        + owner.summary().path();
  }

  /** An index that fails is thrown away. */
  private <T> T withIndex(IndexWork<T> work) {
    lock.lock();
    try {
      if (closed) {
        throw INSUFFICIENT_STORAGE.because("The server is stopping.");
      }
      Index open = index;
      return work.on(open == null ? open() : open);
    } catch (IOException | SQLException failure) {
      LOG.warn("The search index will be built again: {}", failure.toString());
      discard();
      throw INSUFFICIENT_STORAGE.because(
          "The server cannot keep its search index (%s). Check its disk.".formatted(failure));
    } finally {
      lock.unlock();
    }
  }

  /** Queues what has changed since the index was last open. */
  private Index open() throws IOException, SQLException {
    Index opened = Index.open(file);
    index = opened;
    Map<NoteId, String> versions = opened.versions();
    for (NoteSummary note : notebook.list()) {
      String indexed = versions.remove(note.id());
      if (notebook
          .find(note.id())
          .map(Search::versionOf)
          .filter(now -> now.equals(indexed))
          .isEmpty()) {
        changed(note.id());
      }
    }
    versions.keySet().forEach(this::changed);
    return opened;
  }

  private void discard() {
    try {
      closeIndex();
      Index.delete(file);
    } catch (IOException | SQLException failure) {
      LOG.warn("Cannot remove {}: {}", file, failure.toString());
    }
  }

  private void closeIndex() throws SQLException {
    Index open = index;
    index = null;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    lock.lock();
    try {
      closeIndex();
    } finally {
      lock.unlock();
    }
  }
}
