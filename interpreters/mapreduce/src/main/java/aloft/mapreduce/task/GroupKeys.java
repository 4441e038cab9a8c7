package aloft.mapreduce.task;

import cascading.flow.FlowProcess;
import cascading.flow.FlowProps;
import cascading.pipe.Splice;
import cascading.tuple.Hasher;
import cascading.tuple.Tuple;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares and hashes the keys of one group or join. Two keys are the same if their comparators say
 * so, whatever {@code equals} says. An instance serves one thread at a time.
 */
public final class GroupKeys implements Comparator<Tuple> {
  private static final class Field {
    final Comparator<Object> comparator;
    final Predicate<@Nullable Object> hashable;
    final Hasher<Object> hasher;

    @SuppressWarnings("unchecked")
    Field(@Nullable Comparator<Object> given) {
      comparator = Comparators.orNatural(given);
      hashable = Comparators.hashableUnder(given);
      hasher = given instanceof Hasher ? (Hasher<Object>) given : Objects::hashCode;
    }
  }

  private final KeyOrder.OfFields order;
  private final @Nullable Comparator<Object> defaultComparator;
  private final List<Field> fields = new ArrayList<>();

  @SuppressWarnings("unchecked")
  public GroupKeys(FlowProcess<?> process, Splice splice) {
    order = new KeyOrder(splice).group;
    defaultComparator =
        (Comparator<Object>)
            process.newInstance(process.getStringProperty(FlowProps.DEFAULT_ELEMENT_COMPARATOR));
  }

  private Field fieldAt(int position) {
    while (fields.size() <= position) {
      fields.add(new Field(order.at(fields.size(), defaultComparator)));
    }
    return fields.get(position);
  }

  @Override
  public int compare(Tuple left, Tuple right) {
    int result = Integer.compare(left.size(), right.size());
    for (int position = 0; result == 0 && position < left.size(); position++) {
      result =
          fieldAt(position).comparator.compare(left.getObject(position), right.getObject(position));
    }
    return result;
  }

  /** Whether every key that compares equal to this one has its {@link #hash}, in every JVM. */
  boolean isHashable(Tuple key) {
    for (int position = 0; position < key.size(); position++) {
      if (!fieldAt(position).hashable.test(key.getObject(position))) {
        return false;
      }
    }
    return true;
  }

  /**
   * The bits are not mixed, so the keys 0 to n-1 of Scalding's random groups get a reducer each.
   */
  int hash(Tuple key) {
    int hash = 0;
    for (int position = 0; position < key.size(); position++) {
      hash = 31 * hash + fieldAt(position).hasher.hashCode(key.getObject(position));
    }
    return hash;
  }
}
