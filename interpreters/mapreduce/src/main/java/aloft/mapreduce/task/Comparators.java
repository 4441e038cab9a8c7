package aloft.mapreduce.task;

import cascading.tuple.Hasher;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What is known about the comparators of key fields. Null stands for the natural order. */
public final class Comparators {
  /** Scalding's default. It is the natural order, except that 1 and 1L are equal. */
  private static final String INTEGRAL = "com.twitter.scalding.IntegralComparator";

  private static final String SCALA_ORDERING = "scala.math.Ordering$";

  private static final List<String> NATURAL =
      Arrays.asList(
          SCALA_ORDERING + "String$", SCALA_ORDERING + "Int$", SCALA_ORDERING + "Long$", INTEGRAL);

  /** For these, {@code compareTo} agrees with a hash code that is the same in every JVM. */
  private static final List<Class<?>> PLAIN_VALUES =
      Arrays.asList(
          String.class,
          Long.class,
          Integer.class,
          Double.class,
          Boolean.class,
          Float.class,
          Short.class,
          Byte.class,
          Character.class);

  private Comparators() {}

  /** Whether it agrees with {@code compareTo} on two strings, two ints or two longs. */
  public static boolean isNatural(@Nullable Comparator<?> comparator) {
    return comparator == null || NATURAL.contains(comparator.getClass().getName());
  }

  @SuppressWarnings("unchecked")
  static Comparator<Object> orNatural(@Nullable Comparator<Object> comparator) {
    return comparator != null
        ? comparator
        : Comparator.nullsFirst((left, right) -> ((Comparable<Object>) left).compareTo(right));
  }

  /**
   * Picks the values that share their hash code with all that compare equal to them. Many do not,
   * such as 2.5 and 2.50 as decimals, arrays, enums in different JVMs, or strings in an order that
   * ignores case.
   */
  static Predicate<@Nullable Object> hashableUnder(@Nullable Comparator<?> comparator) {
    if (comparator == null || comparator.getClass().getName().equals(INTEGRAL)) {
      return value -> value == null || PLAIN_VALUES.contains(value.getClass());
    }
    boolean agrees = comparator instanceof Hasher || isStandardOrdering(comparator);
    return value -> agrees;
  }

  /**
   * True for Scala's orderings of numbers and strings, and of tuples, options and collections of
   * them. One that holds anything else, such as the function of {@code Ordering.by}, is not.
   */
  private static boolean isStandardOrdering(@Nullable Object ordering) {
    if (ordering == null || !ordering.getClass().getName().startsWith(SCALA_ORDERING)) {
      return false;
    }
    for (Field part : ordering.getClass().getDeclaredFields()) {
      if (!Modifier.isStatic(part.getModifiers()) && !isStandardOrdering(read(part, ordering))) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable Object read(Field field, Object owner) {
    try {
      field.setAccessible(true);
      return field.get(owner);
    } catch (IllegalAccessException hidden) {
      return null;
    }
  }
}
