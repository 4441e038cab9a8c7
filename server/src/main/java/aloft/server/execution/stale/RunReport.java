package aloft.server.execution.stale;

import aloft.api.Names;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.Trace;
import aloft.server.notes.model.Trace.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Describes a run that has just ended. The paragraph's next {@link Trace} is computed from it.
 *
 * @param code a digest of its text
 * @param beganAt a {@linkplain Definitions#nextMoment moment}
 * @param forms {@linkplain Digests#ofForms digests}
 */
public record RunReport(
    ParagraphId paragraphId,
    String code,
    Manner manner,
    Trace.Place place,
    long beganAt,
    boolean succeeded,
    Names names,
    Map<String, String> forms,
    Trace.Included included) {

  public enum Manner {
    ALONE,
    /** Among others, in the note's order. */
    IN_TURN,
    /** The same, and only so that others can run: unchanged, it makes nothing stale. */
    CATCHING_UP
  }

  /** No definition has this version, so whoever saw it is marked. */
  private static final long UNCERTAIN = 0;

  /**
   * Returns the paragraph's next trace, and records its names in the definitions. The paragraph may
   * have been deleted. A paragraph that has never had code to run gets no trace, or the first thing
   * typed in it would be an edit.
   */
  public @Nullable Trace enter(Note note, Definitions definitions) {
    List<Trace> traces = new ArrayList<>(note.paragraphs().size());
    Trace before = note.find(paragraphId).map(Paragraph::trace).orElse(null);
    long now = definitions.nextMoment();
    for (Paragraph paragraph : note.paragraphs()) {
      Trace trace = paragraph.trace();
      if (trace != null) {
        traces.add(trace);
        // The note may come from a machine whose clock is ahead.
        now = Math.max(now, trace.ranAt() + 1);
      }
    }
    boolean placed = !place.setting().isEmpty() || !included.code().isEmpty();
    if (before == null && !placed && succeeded) {
      return null;
    }
    Set<String> defined = new LinkedHashSet<>(names.defined());
    List<String> losses = defined.stream().filter(Definitions::isLoss).toList();
    losses.forEach(defined::remove);
    losses.forEach(loss -> definitions.lose(note.id(), placeOf(loss), loss));
    Map<String, Source> used = new LinkedHashMap<>();
    for (String name : used(before)) {
      used.put(name, source(note, name, definitions, traces));
    }
    boolean same = before != null && repeats(before, defined, used, traces);
    Trace next =
        new Trace(
            before == null ? now : before.key(),
            before != null && same ? before.version() : now,
            now,
            code,
            placed || before == null ? place : before.place(),
            succeeded,
            manner == Manner.ALONE,
            defined,
            owed(before, defined),
            Set.of(),
            used,
            forms,
            included);
    definitions.add(note.id(), next);
    return next;
  }

  private Trace.Place placeOf(String name) {
    return included.places().getOrDefault(name, place);
  }

  /** A run that failed may not have got as far as the rest, or not even have compiled. */
  private Set<String> used(@Nullable Trace before) {
    Set<String> used = new LinkedHashSet<>(names.used());
    if (!succeeded && before != null && (used.isEmpty() || before.code().equals(code))) {
      used.addAll(before.used().keySet());
    }
    return used;
  }

  private Set<String> owed(@Nullable Trace before, Set<String> defined) {
    Set<String> owed = new LinkedHashSet<>();
    if (!succeeded && before != null) {
      owed.addAll(before.defined());
      owed.addAll(before.owed());
      owed.removeAll(defined);
    }
    return owed;
  }

  /** What a deleted or rewritten paragraph has left behind is no longer anyone's. */
  private Source source(Note note, String name, Definitions definitions, List<Trace> traces) {
    Definitions.Held held = definitions.find(note, placeOf(name), name).orElse(null);
    Trace definer = held == null ? null : withKey(traces, held.source().key());
    if (held == null
        || definer == null
        || !definer.gives(name)
        || !NameKind.of(name)
            .scope(definer.placeOf(name))
            .equals(NameKind.of(name).scope(placeOf(name)))) {
      return Source.NONE;
    }
    // Another interpreter defined it while this run went on.
    return held.moment() > beganAt ? new Source(definer.key(), UNCERTAIN) : held.source();
  }

  private static @Nullable Trace withKey(List<Trace> traces, long key) {
    for (Trace trace : traces) {
      if (trace.key() == key) {
        return trace;
      }
    }
    return null;
  }

  /** Whether the run only gave a session what the paragraph's run before had given another. */
  private boolean repeats(
      Trace before, Set<String> defined, Map<String, Source> used, List<Trace> all) {
    return (manner == Manner.CATCHING_UP || concernsOnlyOthers(before, all))
        && succeeded
        && before.succeeded()
        && before.code().equals(code)
        && before.forms().equals(forms)
        && before.included().code().equals(included.code())
        && before.defined().equals(defined)
        && inputs(before.used(), defined).equals(inputs(used, defined));
  }

  /** Returns whether everything that depends on the paragraph was run in other users' sessions. */
  private boolean concernsOnlyOthers(Trace before, List<Trace> all) {
    return !place.user().isEmpty()
        && all.stream()
            .allMatch(
                other ->
                    other.used().entrySet().stream()
                        .filter(use -> use.getValue().key() == before.key())
                        .allMatch(use -> NameKind.of(use.getKey()).isolates(place, other.place())));
  }

  /** A table that the run writes is new to it each time, and an import never is. */
  private static Map<String, Source> inputs(Map<String, Source> used, Set<String> defined) {
    Map<String, Source> inputs = new HashMap<>(used);
    inputs
        .keySet()
        .removeIf(
            name ->
                NameKind.of(name) == NameKind.IMPORT
                    || (NameKind.of(name).isStored() && defined.contains(name)));
    return inputs;
  }
}
