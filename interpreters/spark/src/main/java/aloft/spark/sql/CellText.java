package aloft.spark.sql;

import static java.util.stream.Collectors.joining;
import static scala.collection.JavaConverters.mapAsJavaMap;
import static scala.collection.JavaConverters.seqAsJavaList;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/** The exact text of a value in a row. Instants are given in the session's time zone. */
record CellText(ZoneId zone) {
  private static final DateTimeFormatter LOCAL =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);
  private static final DateTimeFormatter WITH_OFFSET =
      new DateTimeFormatterBuilder()
          .append(LOCAL)
          .appendOffset("+HH:MM:ss", "+00:00")
          .toFormatter(Locale.ROOT);

  String of(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Timestamp timestamp) {
      // Spark's conversions undo the older calendar of java.sql's classes.
      return of(DateTimeUtils.microsToInstant(DateTimeUtils.fromJavaTimestamp(timestamp)));
    } else if (value instanceof Date date) {
      return LocalDate.ofEpochDay(DateTimeUtils.fromJavaDate(date)).toString();
    } else if (value instanceof Instant instant) {
      return WITH_OFFSET.format(instant.atZone(zone));
    } else if (value instanceof LocalDateTime local) {
      return LOCAL.format(local);
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().withUpperCase().formatHex(bytes);
    } else if (value instanceof scala.collection.Seq<?> array) {
      return seqAsJavaList(array).stream().map(this::json).collect(joining(",", "[", "]"));
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      return mapAsJavaMap(map).entrySet().stream()
          .map(entry -> member(of(entry.getKey()), entry.getValue()))
          .collect(joining(",", "{", "}"));
    } else if (value instanceof Row struct) {
      return IntStream.range(0, struct.length())
          .mapToObj(index -> member(struct.schema().apply(index).name(), struct.get(index)))
          .collect(joining(",", "{", "}"));
    }
    return value.toString();
  }

  private String member(String name, @Nullable Object value) {
    return quote(name) + ":" + json(value);
  }

  private String json(@Nullable Object value) {
    if (value == null) {
      return "null";
    }
    boolean bare =
        value instanceof Number number
            ? Double.isFinite(number.doubleValue())
            : value instanceof Boolean
                || value instanceof Row
                || value instanceof scala.collection.Iterable;
    return bare ? of(value) : quote(of(value));
  }

  private static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
