package aloft.server.notes.model;

import java.util.Map;
import java.util.Set;

/**
 * What a paragraph's latest finished or failed run took and gave. It outlasts the outputs. Its
 * numbers are moments, which rise with each run of the note.
 *
 * @param key of the paragraph's first run. Other traces name it by this, so a copy needs no ids
 * @param version of the latest run that may have given other values than the one before
 * @param code a digest of the text that ran
 * @param alone whether it was run by itself, and not in its turn among others
 * @param owed what it used to define, and did not because it failed
 * @param displaced what it defines, but has another value in the session, because the paragraph was
 *     restored from a revision after a later run
 * @param used each name, and whose definition of it the run saw
 * @param forms a digest of each value that it read
 * @param included what a {@code %run} paragraph has run
 */
public record Trace(
    long key,
    long version,
    long ranAt,
    String code,
    Place place,
    boolean succeeded,
    boolean alone,
    Set<String> defined,
    Set<String> owed,
    Set<String> displaced,
    Map<String, Source> used,
    Map<String, String> forms,
    Included included) {
  /**
   * The other notes' code that a paragraph has run.
   *
   * @param code a digest of all of it, or empty if there was none
   * @param places where each name was defined or used, if that is not the trace's own place
   */
  public record Included(String code, Map<String, Place> places) {
    public static final Included NONE = new Included("", Map.of());
  }

  /**
   * Where a run took place. All but the first two are digests.
   *
   * @param user empty unless the setting keeps users apart
   * @param worker empty if the server ran it
   * @param session differs once the session has been restarted
   */
  public record Place(
      String setting, String interpreter, String user, String worker, String session) {}

  /** One definition of a name. */
  public record Source(long key, long version) {
    /** Not of this note, or none at all. */
    public static final Source NONE = new Source(0, 0);

    public boolean isKnown() {
      return key != 0;
    }
  }

  public Trace withNames(Set<String> nowDefined, Map<String, Source> nowUsed) {
    return new Trace(
        key,
        version,
        ranAt,
        code,
        place,
        succeeded,
        alone,
        nowDefined,
        owed,
        displaced,
        nowUsed,
        forms,
        included);
  }

  /** Where the run defined or used the name. Included code may have run in several settings. */
  public Place placeOf(String name) {
    return included.places.getOrDefault(name, place);
  }

  /** Whether the run was of other notes' code. */
  public boolean includes() {
    return !included.code.isEmpty();
  }

  public boolean gives(String name) {
    return defined.contains(name) || owed.contains(name);
  }
}
