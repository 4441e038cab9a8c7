package aloft.server.execution.schedule;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static java.time.ZoneOffset.UTC;

import aloft.server.notes.model.Timing;
import java.text.ParseException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.quartz.CronExpression;

/**
 * The moments that a Quartz expression names in a time zone. Quartz drops a firing whose hour the
 * clocks skip, and a whole hour's firings when they go back, so it is asked only what the wall
 * clock has to show. An expression for every hour then follows elapsed time. Any other fires once
 * at the end of a skipped hour, and only the first time round in a repeated one.
 */
public final class Cron {
  private static final int MAX_LENGTH = 1000;

  private final CronExpression wallClock;
  private final ZoneRules rules;
  private final boolean everyHour;

  /** Refuses what is not valid, with the cause. */
  public Cron(Timing timing) {
    List<String> fields = List.of(timing.cron().strip().split("\\s+"));
    if (timing.cron().length() > MAX_LENGTH) {
      throw BAD_REQUEST.because("A cron expression has at most 1,000 characters.");
    } else if (fields.size() == 5) {
      throw BAD_REQUEST.because(UnixCron.advice(fields));
    } else if (fields.size() != 6 && fields.size() != 7) {
      throw BAD_REQUEST.because(
          "A cron expression has six or seven fields: second, minute, hour, day of month, month,"
              + " day of week and perhaps year. Every day at 09:00 is 0 0 9 * * ?");
    } else if (fields.get(3).equals("?") == fields.get(5).equals("?")) {
      throw BAD_REQUEST.because(
          "In a cron expression, either the day of month (field 4) or the day of week (field 6)"
              + " has to be ?, and not both.");
    }
    try {
      wallClock = new CronExpression(String.join(" ", fields));
    } catch (ParseException | RuntimeException invalid) {
      // Where Quartz only trips over the text, its message is that of an exception.
      String cause = String.valueOf(invalid.getMessage());
      throw BAD_REQUEST.because(
          "Not a valid cron expression: "
              + (cause.contains("Exception") ? "a field has text that is no value." : cause));
    }
    wallClock.setTimeZone(TimeZone.getTimeZone(UTC));
    rules = zoneOf(timing.zone()).getRules();
    everyHour = fields.get(2).matches("\\*|[*0]?/1|0-23(/1)?");
  }

  /** An empty name stands for the server's zone. */
  static ZoneId zoneOf(String name) {
    try {
      return name.isEmpty() ? ZoneId.systemDefault() : ZoneId.of(name);
    } catch (DateTimeException unknown) {
      throw BAD_REQUEST.because(
          "There is no time zone '%s'. Name one such as Europe/Berlin or UTC.".formatted(name));
    }
  }

  /** The firings after that time, in order. There may be no end to them. */
  public Stream<Long> after(long time) {
    return Stream.iterate(
            next(Instant.ofEpochMilli(time)), Optional::isPresent, last -> last.flatMap(this::next))
        .map(firing -> firing.orElseThrow().toEpochMilli());
  }

  private Optional<Instant> next(Instant after) {
    ZoneOffset offset = rules.getOffset(after);
    ZoneOffsetTransition change = rules.nextTransition(after);
    LocalDateTime shown = LocalDateTime.ofInstant(after, offset);
    while (true) {
      LocalDateTime wanted = onTheWall(shown).orElse(null);
      if (wanted != null && (change == null || wanted.isBefore(change.getDateTimeBefore()))) {
        ZoneOffsetTransition repeat = rules.getTransition(wanted);
        if (everyHour || repeat == null || offset.equals(repeat.getOffsetBefore())) {
          return Optional.of(wanted.toInstant(offset));
        }
        shown = repeat.getDateTimeBefore().minusSeconds(1);
      } else if (change == null || (wanted == null && !change.isOverlap())) {
        return Optional.empty();
      } else if (!everyHour && wanted != null && wanted.isBefore(change.getDateTimeAfter())) {
        return Optional.of(change.getInstant());
      } else {
        offset = change.getOffsetAfter();
        shown = change.getDateTimeAfter().minusSeconds(1);
        change = rules.nextTransition(change.getInstant());
      }
    }
  }

  @SuppressWarnings("JavaUtilDate")
  private Optional<LocalDateTime> onTheWall(LocalDateTime after) {
    return Optional.ofNullable(wallClock.getNextValidTimeAfter(Date.from(after.toInstant(UTC))))
        .map(found -> LocalDateTime.ofInstant(found.toInstant(), UTC));
  }
}
