package aloft.server.note;

import aloft.api.Names;
import org.jspecify.annotations.Nullable;

/**
 * Where a paragraph's latest run stands. Times are milliseconds since the epoch, and old files may
 * lack them.
 *
 * @param id null for a run from before the note was loaded
 * @param step what the run is waiting for, or empty
 */
public record RunState(
    @Nullable RunId id,
    Status status,
    @Nullable Long startedAt,
    @Nullable Long endedAt,
    String step,
    Names names) {

  public enum Status {
    RUNNING,
    FINISHED,
    FAILED,
    CANCELLED
  }
}
