package aloft.mapreduce.task;

import cascading.flow.FlowException;
import cascading.tuple.hadoop.TupleSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** Sorts {@link ShuffleKey}s. */
@SuppressWarnings("NullAway.Init") // Hadoop calls setConf first.
public class KeyComparator implements RawComparator<ShuffleKey>, Configurable {
  /** Tells where one group ends and the next begins. */
  public static final class OfGroups extends KeyComparator {
    @Override
    int compareWithinGroup() {
      return 0;
    }
  }

  private final Cursor left = new Cursor();
  private final Cursor right = new Cursor();
  private final List<FieldComparator> groupFields = new ArrayList<>();
  private final List<FieldComparator> sortFields = new ArrayList<>();
  private Configuration job;
  private KeyOrder order;

  @Override
  public void setConf(Configuration job) {
    this.job = job;
    try {
      Task.attempt(job, () -> order = TaskFiles.read(job, TaskFiles.ORDER, KeyOrder.class));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  @Override
  public Configuration getConf() {
    return job;
  }

  @Override
  public int compare(ShuffleKey first, ShuffleKey second) {
    left.moveTo(first.getBytes(), 0);
    right.moveTo(second.getBytes(), 0);
    return compareKeys();
  }

  /** As Hadoop writes a key, its length comes first. */
  @Override
  public int compare(
      byte[] first,
      int firstStart,
      int firstLength,
      byte[] second,
      int secondStart,
      int secondLength) {
    left.moveTo(first, firstStart + WritableUtils.decodeVIntSize(first[firstStart]));
    right.moveTo(second, secondStart + WritableUtils.decodeVIntSize(second[secondStart]));
    return compareKeys();
  }

  private int compareKeys() {
    try {
      int result = compareFields(groupFields, order.group);
      return result != 0 ? result : compareWithinGroup();
    } catch (IOException | RuntimeException thrown) {
      // Hadoop sorts outside the task's own code, and often on other threads.
      TaskFailure.record(job, thrown);
      throw new FlowException("Two keys could not be compared.", thrown);
    }
  }

  int compareWithinGroup() throws IOException {
    int sides = Integer.compare(left.readNumber(), right.readNumber());
    return sides != 0 ? sides : compareFields(sortFields, order.sort);
  }

  @SuppressWarnings("unchecked")
  private @Nullable Comparator<Object> defaultComparator() {
    return TupleSerialization.getDefaultComparator(job);
  }

  private int compareFields(List<FieldComparator> comparators, KeyOrder.OfFields given)
      throws IOException {
    int count = left.readNumber();
    int result = Integer.compare(count, right.readNumber());
    for (int position = 0; result == 0 && position < count; position++) {
      if (position == comparators.size()) {
        comparators.add(new FieldComparator(given.at(position, defaultComparator()), job));
      }
      left.nextField();
      right.nextField();
      result = comparators.get(position).compare(left, right);
    }
    return order.reversed ? Integer.compare(0, result) : result;
  }
}
