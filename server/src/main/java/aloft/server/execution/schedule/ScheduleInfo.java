package aloft.server.execution.schedule;

import aloft.server.execution.alert.Subscription;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Timing;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A schedule as a reader of its note sees it.
 *
 * @param retries as in the timing
 * @param params as in the timing
 * @param afterPath the path of the note that it follows, if there is one that this reader may read
 * @param user whom it runs as while it is on
 * @param reason why it does not fire, or empty
 * @param last the entry of its history that says most about how it is doing
 * @param failure the newest run that failed for good, unless one has finished since
 * @param mayChange whether this reader may turn it on and off
 */
public record ScheduleInfo(
    NoteId noteId,
    NotePath path,
    Timing timing,
    int retries,
    Map<String, JsonNode> params,
    @Nullable NotePath afterPath,
    Subscription alerts,
    ScheduleStatus standing,
    String user,
    String reason,
    @Nullable Long next,
    @Nullable ScheduledRun last,
    @Nullable ScheduledRun failure,
    boolean mayChange) {
  /** Whether it is failing, cannot run although it is on, or has been paused by the server. */
  public boolean needsAttention() {
    return switch (standing) {
      case ON -> failure != null || !reason.isEmpty();
      case HELD -> !user.isEmpty();
      case PAUSED -> false;
    };
  }
}
