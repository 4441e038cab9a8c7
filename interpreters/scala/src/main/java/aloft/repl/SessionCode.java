package aloft.repl;

import aloft.repl.bytecode.NoteClasses;
import aloft.repl.bytecode.NoteValue;
import aloft.repl.bytecode.NoteValue.Body;
import aloft.repl.bytecode.NoteValue.Inheritance;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What is known of one session's paragraphs, apart from other sessions' so that it can go. */
final class SessionCode {
  final NoteClasses classes;
  private final DriverValues values;

  /** By package. */
  final Map<String, Source> sources = new ConcurrentHashMap<>();

  SessionCode(ClassLoader libraries) {
    classes = new NoteClasses(libraries);
    values = new DriverValues(libraries, classes);
  }

  /** Lets go of the sources and the values. */
  void discard() {
    sources.clear();
    for (NoteValue value : classes.values()) {
      if (!lasts(value)) {
        values.discard(value);
      }
    }
  }

  /** If so, jobs still need the records of the classes, to take those objects' state along. */
  boolean hasLastingObjects() {
    return classes.values().stream().anyMatch(SessionCode::lasts);
  }

  /** An object's inherited fields are in no slot, so they last as long as its class. */
  private static boolean lasts(NoteValue value) {
    return value instanceof Body body && body.inheritance() != Inheritance.NONE;
  }
}
