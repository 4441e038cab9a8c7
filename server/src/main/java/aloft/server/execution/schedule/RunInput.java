package aloft.server.execution.schedule;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.notes.format.FormsJson;
import aloft.server.notes.model.AllAnswers;
import aloft.server.notes.model.Note;
import aloft.server.platform.Json;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * What a scheduled run gives the note's forms. A retry or a repeat of the run has the same.
 *
 * @param scheduledAt the time that the run is for, which may be long before it starts
 * @param zone the schedule's, or empty for the server's
 * @param params by the form's name, with their placeholders filled in
 * @param trusted whether someone who may edit the note gave them, so that they may become code
 */
public record RunInput(
    long scheduledAt, String zone, Map<String, List<String>> params, boolean trusted) {
  private static final String TIME = "scheduledTime";
  private static final String DATE = "scheduledDate";
  private static final int MAX_PARAMS = 100;
  private static final int MAX_CHARACTERS = 10_000;

  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\{\\{ *(scheduledTime|scheduledDate) *(?:([+-]) *(\\d{1,5}) *)?}}");
  private static final Pattern LIKE_A_PLACEHOLDER = Pattern.compile("(?i)\\{\\{ *scheduled");

  /** Refuses parameters that are not valid. */
  static RunInput of(long time, String zone, Map<String, JsonNode> given, boolean trusted) {
    if (given.size() > MAX_PARAMS
        || Json.MAPPER.writeValueAsString(given).length() > MAX_CHARACTERS) {
      throw BAD_REQUEST.because(
          "A schedule has at most 100 parameters, of 10,000 characters in all. Keep more in a file.");
    }
    ZonedDateTime when = local(time, zone);
    Map<String, List<String>> params = new TreeMap<>();
    FormsJson.readValues(Json.object().setAll(given))
        .forEach(
            (name, values) -> {
              checkName(name);
              params.put(name, values.stream().map(value -> filled(name, value, when)).toList());
            });
    return new RunInput(time, zone, params, trusted);
  }

  private static void checkName(String name) {
    if (name.isBlank()) {
      throw BAD_REQUEST.because("A parameter needs the name of a form.");
    } else if (name.equals(TIME) || name.equals(DATE)) {
      throw BAD_REQUEST.because(
          "The server sets '%s'. Give the parameter another name.".formatted(name));
    }
  }

  private static String filled(String name, String value, ZonedDateTime when) {
    String filled =
        PLACEHOLDER
            .matcher(value)
            .replaceAll(
                found -> {
                  long days =
                      found.group(2) == null ? 0 : Long.parseLong(found.group(2) + found.group(3));
                  return format(found.group(1), when.plusDays(days));
                });
    if (LIKE_A_PLACEHOLDER.matcher(filled).find()) {
      throw BAD_REQUEST.because(
          ("The parameter '%s' has a placeholder that is not valid. Write {{scheduledTime}},"
                  + " {{scheduledDate}} or, for the day before, {{scheduledDate - 1}}.")
              .formatted(name));
    }
    return filled;
  }

  private static ZonedDateTime local(long time, String zone) {
    return Instant.ofEpochMilli(time).truncatedTo(ChronoUnit.SECONDS).atZone(Cron.zoneOf(zone));
  }

  private static String format(String name, ZonedDateTime when) {
    return when.format(
        name.equals(TIME)
            ? DateTimeFormatter.ISO_OFFSET_DATE_TIME
            : DateTimeFormatter.ISO_LOCAL_DATE);
  }

  /** The scheduled time, as the note is given it. */
  String timeAsText() {
    return format(TIME, local(scheduledAt, zone));
  }

  /** Refuses a note that would silently miss one of these values. */
  void checkReaches(Note note) {
    ShellParameters.check(note, params.keySet());
    ShellParameters.check(note, Set.of(TIME, DATE));
  }

  /** Returns the copy of the note to run. */
  Note filledInto(Note note) {
    Map<String, List<String>> times =
        Map.of(TIME, List.of(timeAsText()), DATE, List.of(format(DATE, local(scheduledAt, zone))));
    return AllAnswers.fill(AllAnswers.fill(note, params, trusted), times, true);
  }
}
