package aloft.scalding.local;

import cascading.flow.stream.StopDataNotificationException;
import cascading.flow.stream.duct.Duct;
import cascading.flow.stream.duct.Fork;
import cascading.tuple.TupleEntry;

/**
 * Gives each row to each branch in turn. A branch that wants no more rows does not stop the rest.
 */
final class LocalFork extends Fork<TupleEntry, TupleEntry> {
  private final boolean[] stopped;

  LocalFork(Duct<?, ?>[] branches) {
    super(branches);
    stopped = new boolean[branches.length];
  }

  @Override
  @SuppressWarnings("unchecked") // Cascading keeps the branches as raw types.
  public void receive(Duct previous, int ordinal, TupleEntry row) {
    for (int branch = 0; branch < allNext.length; branch++) {
      try {
        if (!stopped[branch]) {
          allNext[branch].receive(previous, ordinal, row);
        }
      } catch (StopDataNotificationException enough) {
        stopped[branch] = true;
      }
    }
  }
}
