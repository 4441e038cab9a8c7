package aloft.server.notes.model;

import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * When and how a note's file says that it should run. Whether it does, and as whom, is never in the
 * file.
 *
 * @param cron a Quartz expression, which may be invalid if it came in a file; empty if the note
 *     only follows another
 * @param zone empty for the server's
 * @param limitSeconds after which a run is cancelled; 0 for no limit
 * @param after the id of the note whose success starts this one, or empty
 * @param params values for the note's forms, by name
 * @param retries how many more times a run that fails is tried
 */
public record Timing(
    String cron,
    String zone,
    int limitSeconds,
    String after,
    Map<String, JsonNode> params,
    int retries,
    int retryDelaySeconds) {
  public static final int DEFAULT_RETRY_DELAY_SECONDS = 10;

  public Timing(String cron, String zone, int limitSeconds) {
    this(cron, zone, limitSeconds, "", Map.of(), 0, DEFAULT_RETRY_DELAY_SECONDS);
  }

  public Timing withCron(String next) {
    return new Timing(next, zone, limitSeconds, after, params, retries, retryDelaySeconds);
  }
}
