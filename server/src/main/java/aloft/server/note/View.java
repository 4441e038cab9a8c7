package aloft.server.note;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table is shown.
 *
 * @param keys columns that make the x axis or the slices
 * @param groups columns that split the data into series
 * @param values columns to aggregate for each key and group
 * @param stacked whether bars are stacked
 * @param height in pixels
 */
public record View(
    Mode mode,
    List<Field> keys,
    List<Field> groups,
    List<Measure> values,
    Scatter scatter,
    boolean stacked,
    int height) {

  public enum Mode {
    TABLE,
    BAR,
    PIE,
    AREA,
    LINE,
    SCATTER
  }

  public enum Aggregate {
    SUM,
    COUNT,
    AVG,
    MIN,
    MAX
  }

  /** A column. Names may repeat, so it has its index as well. */
  public record Field(String name, int index) {}

  public record Measure(Field field, Aggregate aggregate) {}

  public record Scatter(
      @JsonSetter(nulls = Nulls.SET) @Nullable Field x,
      @JsonSetter(nulls = Nulls.SET) @Nullable Field y,
      @JsonSetter(nulls = Nulls.SET) @Nullable Field group,
      @JsonSetter(nulls = Nulls.SET) @Nullable Field size) {}
}
