package aloft.server.note;

import java.util.List;

/**
 * The only way that a note changes. An operation is a pure function: ids and times arrive inside
 * it. One that does not fit the note throws a {@link aloft.server.common.Refusal}.
 */
@FunctionalInterface
public interface Operation {
  Outcome applyTo(Note note);

  record Outcome(Note next, List<Change> changes) {
    static Outcome of(Note next, Change... changes) {
      return new Outcome(next, List.of(changes));
    }
  }
}
