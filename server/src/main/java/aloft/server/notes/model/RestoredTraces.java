package aloft.server.notes.model;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the traces of paragraphs that are restored from a revision. The results come back, but
 * the sessions keep what later runs have defined. A later run that had the same code and inputs
 * stands for the revision's run. Any other has displaced the revision's values.
 */
final class RestoredTraces {
  private final Map<Long, Trace> present = new HashMap<>();
  private final Map<Long, Trace> earlier = new HashMap<>();

  /** The keys of the present traces that may have given other values than the revision has. */
  private final Set<Long> differing = new HashSet<>();

  private final Set<String> displaced = new HashSet<>();

  RestoredTraces(Note now, Note then) {
    tracesOf(now).forEach(trace -> present.put(trace.key(), trace));
    tracesOf(then).forEach(trace -> earlier.put(trace.key(), trace));
    for (int size = -1; size < differing.size(); ) {
      size = differing.size();
      tracesOf(now).stream().filter(this::differs).forEach(trace -> differing.add(trace.key()));
    }
    for (Trace trace : tracesOf(now)) {
      if (differing.contains(trace.key())) {
        displaced.addAll(trace.defined());
        displaced.addAll(trace.owed());
      }
    }
  }

  private static List<Trace> tracesOf(Note note) {
    return note.paragraphs().stream().map(Paragraph::trace).filter(Objects::nonNull).toList();
  }

  private boolean differs(Trace now) {
    Trace then = earlier.get(now.key());
    if (then == null) {
      return true;
    }
    return now.version() != then.version()
        && (!now.code().equals(then.code())
            || !now.forms().equals(then.forms())
            || !now.included().code().equals(then.included().code())
            || now.succeeded() != then.succeeded()
            || now.used().values().stream().anyMatch(source -> differing.contains(source.key())));
  }

  /** The trace that takes the place of one from the revision. */
  @Nullable Trace of(@Nullable Trace then) {
    if (then == null) {
      return null;
    }
    Trace run = Objects.requireNonNullElse(repeatOf(then.key()), then);
    Map<String, Trace.Source> used = new LinkedHashMap<>(run.used());
    used.replaceAll((name, source) -> carriedOver(source));
    Set<String> lost = new LinkedHashSet<>(run.defined());
    Trace now = present.get(then.key());
    boolean ranSince = now == null || differing.contains(now.key());
    lost.removeIf(
        name -> !run.displaced().contains(name) && !(ranSince && displaced.contains(name)));
    return new Trace(
        run.key(),
        run.version(),
        run.ranAt(),
        run.code(),
        run.place(),
        run.succeeded(),
        run.alone(),
        run.defined(),
        run.owed(),
        lost,
        used,
        run.forms(),
        run.included());
  }

  private @Nullable Trace repeatOf(long key) {
    return differing.contains(key) ? null : present.get(key);
  }

  /** A table's definition is known by the time of its run, and any other by its version. */
  private Trace.Source carriedOver(Trace.Source source) {
    Trace then = earlier.get(source.key());
    Trace repeat = repeatOf(source.key());
    if (then == null || repeat == null) {
      return source;
    } else if (source.version() == then.version()) {
      return new Trace.Source(source.key(), repeat.version());
    }
    return source.version() == then.ranAt()
        ? new Trace.Source(source.key(), repeat.ranAt())
        : source;
  }
}
