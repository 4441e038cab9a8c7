package aloft.server.note;

/** What is known of a note without reading it. The time is in milliseconds since the epoch. */
public record NoteSummary(NoteId id, NotePath path, long modifiedAt) {}
