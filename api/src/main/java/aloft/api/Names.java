package aloft.api;

import java.util.List;

/**
 * What a run defined, and what it used of earlier runs' definitions. Each name carries its kind, as
 * in {@code scala:staff} or {@code table:default.staff}.
 */
public record Names(List<String> defined, List<String> used) {
  public static final Names NONE = new Names(List.of(), List.of());
}
