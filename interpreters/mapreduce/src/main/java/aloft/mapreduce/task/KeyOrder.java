package aloft.mapreduce.task;

import cascading.pipe.Splice;
import cascading.tuple.Fields;
import java.io.Serializable;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The comparators that a splice gives its fields. */
public final class KeyOrder implements Serializable {
  /** Those of one list of fields. */
  static final class OfFields implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Map<Integer, Comparator<Object>> given = new HashMap<>();

    @SuppressWarnings("unchecked")
    OfFields(Collection<Fields> sides) {
      for (Fields side : sides) {
        Comparator<Object>[] comparators = side.getComparators();
        for (int position = 0; position < comparators.length; position++) {
          if (comparators[position] != null) {
            given.putIfAbsent(position, comparators[position]);
          }
        }
      }
    }

    /** Null stands for the values' natural order. */
    @Nullable Comparator<Object> at(int position, @Nullable Comparator<Object> otherwise) {
      return given.getOrDefault(position, otherwise);
    }
  }

  private static final long serialVersionUID = 1L;

  final OfFields group;
  final OfFields sort;
  final boolean reversed;

  public KeyOrder(Splice splice) {
    group = new OfFields(splice.getKeySelectors().values());
    sort = new OfFields(splice.getSortingSelectors().values());
    reversed = splice.isSortReversed();
  }
}
