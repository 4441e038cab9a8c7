package aloft.scalding.local;

import aloft.mapreduce.task.GroupKeys;
import aloft.mapreduce.task.JoinGate;
import aloft.mapreduce.task.KeyTable;
import cascading.flow.FlowProcess;
import cascading.flow.stream.StopDataNotificationException;
import cascading.flow.stream.duct.Duct;
import cascading.flow.stream.graph.StreamGraph;
import cascading.pipe.Splice;
import cascading.tuple.Tuple;
import cascading.tuple.TupleEntry;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;

/** Gathers all rows of a group or a join in memory, and then passes the groups on in key order. */
final class LocalGroupGate extends JoinGate {
  private final KeyTable table;
  private final Comparator<Tuple> keyOrder;
  private int openInputs;

  LocalGroupGate(FlowProcess<?> process, Splice splice) {
    super(process, splice);
    GroupKeys keys = new GroupKeys(process, splice);
    table = new KeyTable(keys, sides.length);
    keyOrder = splice.isSortReversed() ? keys.reversed() : keys;
  }

  @Override
  public void bind(StreamGraph graph) {
    super.bind(graph);
    openInputs = graph.findAllPreviousFor(this).length;
  }

  @Override
  public void prepare() {
    if (splice.isSorted()) {
      initComparators();
    }
  }

  /** What follows this gate starts once all of its inputs are complete. */
  @Override
  public void start(Duct previous) {}

  @Override
  public synchronized void receive(Duct previous, int ordinal, TupleEntry entry) {
    int side = splice.isGroupBy() ? 0 : ordinal;
    Tuple row = entry.getTupleCopy();
    table.add(keyOf(row, side), side, row);
  }

  @Override
  public synchronized void complete(Duct previous) {
    if (--openInputs > 0) {
      return;
    }
    List<KeyTable.Group> groups = table.drain();
    // The last key comes first, so that each group can be taken off the end and freed.
    groups.sort(Comparator.comparing(group -> group.key, keyOrder.reversed()));
    next.start(this);
    try {
      while (!groups.isEmpty()) {
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException("The flow's thread was interrupted.");
        }
        passOn(groups.remove(groups.size() - 1));
      }
    } catch (StopDataNotificationException enough) {
      // A later filter wants no more rows.
    }
    next.complete(this);
  }

  private void passOn(KeyTable.Group group) {
    if (splice.isGroupBy()) {
      List<Tuple> rows = group.bySide.get(0);
      if (splice.isSorted()) {
        rows.sort(valueComparators[0]);
      }
      group(group.key, rows.iterator());
    } else {
      Arrays.setAll(sides, side -> group.bySide.get(splice.isSelfJoin() ? 0 : side));
      join(group.key);
    }
  }
}
