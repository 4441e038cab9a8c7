package aloft.server.execution.stale;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.Trace;
import aloft.server.notes.model.Trace.Place;
import aloft.server.notes.model.Trace.Source;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Tracks which paragraph's definition of each name a worker currently holds. A note cannot tell
 * this by itself, because the paragraph may have been deleted, or another note may share the
 * session. The traces in a note are used only for code that ran before the server was restarted.
 */
public final class Definitions {
  /** The moment is this server's, when it heard of the definition. */
  record Held(Source source, String worker, long moment) {}

  /** The scope that a name is defined in: a session, a worker, or the note itself. */
  private record NameScope(String where, String prefix) {}

  private static final String EVERYTHING = "*";

  private final Supplier<Set<String>> liveWorkers;
  private final Map<NameScope, Map<String, Held>> scopes = new HashMap<>();
  private Set<String> knownWorkers = Set.of();
  private long latest;

  /** The workers are given as a {@link Place} names them. */
  public Definitions(Supplier<Set<String>> liveWorkers) {
    this.liveWorkers = liveWorkers;
  }

  /** Later than any before it. It follows the clock, so that an earlier server's come first. */
  public synchronized long nextMoment() {
    latest = Math.max(latest + 1, System.currentTimeMillis());
    return latest;
  }

  private static NameScope scopeOf(NoteId noteId, Place place, String name) {
    NameKind kind = NameKind.of(name);
    String where =
        kind.belongsToSession()
            ? place.session()
            : kind == NameKind.GLOBAL_VIEW ? place.worker() : noteId + "/" + kind.scope(place);
    return new NameScope(where, NameKind.prefix(name));
  }

  /** Whether defining the name says that all others of its kind are gone. */
  static boolean isLoss(String name) {
    return NameKind.of(name) == NameKind.VARIABLE && NameKind.bare(name).equals(EVERYTHING);
  }

  synchronized void lose(NoteId noteId, Place place, String loss) {
    Held nobody = new Held(Source.NONE, place.worker(), 0);
    scopes.put(scopeOf(noteId, place, loss), new HashMap<>(Map.of(EVERYTHING, nobody)));
  }

  synchronized void add(NoteId noteId, Trace trace) {
    if (trace.defined().stream()
        .anyMatch(name -> !knownWorkers.contains(trace.placeOf(name).worker()))) {
      forgetEndedWorkers();
    }
    long moment = nextMoment();
    for (String name : trace.defined()) {
      Held held = new Held(NameKind.of(name).sourceIn(trace), trace.placeOf(name).worker(), moment);
      scopes
          .computeIfAbsent(scopeOf(noteId, trace.placeOf(name), name), scope -> new HashMap<>())
          .put(NameKind.bare(name), held);
    }
  }

  private void forgetEndedWorkers() {
    knownWorkers = liveWorkers.get();
    scopes.values().forEach(scope -> scope.values().removeIf(this::isOfEndedWorker));
    scopes.values().removeIf(Map::isEmpty);
  }

  private boolean isOfEndedWorker(Held held) {
    return !knownWorkers.contains(held.worker);
  }

  /** What a run of the note in that place would see. */
  synchronized Optional<Held> find(Note note, Place place, String name) {
    NameScope scope = scopeOf(note.id(), place, name);
    Map<String, Held> known = scopes.getOrDefault(scope, Map.of());
    NameKind kind = NameKind.of(name);
    return Optional.ofNullable(known.getOrDefault(NameKind.bare(name), known.get(EVERYTHING)))
        .or(() -> fromTraces(note, scope, name))
        .filter(held -> held.source.isKnown())
        .filter(held -> kind != NameKind.POOL || liveWorkers.get().contains(held.worker));
  }

  private static Optional<Held> fromTraces(Note note, NameScope scope, String name) {
    return note.paragraphs().stream()
        .map(Paragraph::trace)
        .filter(Objects::nonNull)
        .filter(trace -> trace.defined().contains(name) && !trace.displaced().contains(name))
        .filter(trace -> scopeOf(note.id(), trace.placeOf(name), name).equals(scope))
        .max(Comparator.comparingLong(Trace::ranAt))
        .map(trace -> new Held(NameKind.of(name).sourceIn(trace), trace.placeOf(name).worker(), 0));
  }
}
