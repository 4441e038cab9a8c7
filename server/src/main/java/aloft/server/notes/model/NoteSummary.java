package aloft.server.notes.model;

/**
 * What is known of a note without reading it.
 *
 * @param modifiedAt in milliseconds since the epoch
 * @param damage why its file could not be read when that was last tried, or empty
 */
public record NoteSummary(
    NoteId id, NotePath path, NoteFormat format, long modifiedAt, String damage) {}
