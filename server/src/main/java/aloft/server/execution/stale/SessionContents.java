package aloft.server.execution.stale;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.ParagraphId;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * What the sessions of a note's reports hold: for each name, the {@linkplain ReportPlanner
 * fingerprint} of the run that defined it last. It is not safe for concurrent use.
 */
public final class SessionContents {
  record Slot(String session, String name) {}

  final Map<Slot, String> held = new HashMap<>();

  /** The views, tables and pool values that each paragraph's runs have made. */
  private final Map<ParagraphId, Set<String>> made = new HashMap<>();

  public void clear() {
    held.clear();
    made.clear();
  }

  /**
   * Records what a finished run has made, and returns whether the paragraph's earlier run made
   * more. That is then another viewer's, and only starting afresh removes it. Python removes such
   * variables itself, and Scala defines the same ones at each run.
   */
  public boolean leavesEarlierNames(Note note, ParagraphId id, Collection<String> defined) {
    Set<String> now = new HashSet<>(defined);
    now.removeIf(
        name -> NameKind.of(name) == NameKind.VARIABLE || !LearnedNames.isNamedIn(note, name));
    Set<String> before = made.put(id, now);
    return before != null && !now.containsAll(before);
  }

  /** A run that did not finish may have left anything under its names. */
  public void record(
      UnaryOperator<String> sessionOf,
      ReportPlanner.Step step,
      Collection<String> defined,
      boolean finished) {
    for (String name : defined) {
      if (Definitions.isLoss(name)) {
        held.keySet()
            .removeIf(
                slot ->
                    slot.session.equals(sessionOf.apply(name))
                        && slot.name.startsWith(NameKind.prefix(name)));
      }
    }
    for (Collection<String> names : List.of(step.defines(), defined)) {
      for (String name : names) {
        if (finished) {
          held.put(new Slot(sessionOf.apply(name), name), step.fingerprint());
        } else if (NameKind.of(name) != NameKind.IMPORT) {
          held.remove(new Slot(sessionOf.apply(name), name));
        }
      }
    }
  }
}
