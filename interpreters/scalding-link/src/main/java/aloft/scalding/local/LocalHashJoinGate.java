package aloft.scalding.local;

import aloft.mapreduce.task.HashJoinGate;
import cascading.flow.FlowProcess;
import cascading.flow.stream.duct.Duct;
import cascading.flow.stream.duct.OrdinalDuct;
import cascading.pipe.HashJoin;
import cascading.tuple.Tuple;
import cascading.tuple.TupleEntry;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * A hash join in local mode. Streamed rows that arrive before the small sides are complete, as they
 * do when both come from one source, are held back until then.
 */
final class LocalHashJoinGate extends HashJoinGate {
  private final Queue<Tuple> heldBack = new ArrayDeque<>();
  private int openSmallSides;
  private boolean streamComplete;

  LocalHashJoinGate(FlowProcess<?> process, HashJoin join) {
    super(process, join);
    openSmallSides = sides.length - 1;
  }

  /** The input for a small side. The gate itself takes only the streamed side. */
  Duct<TupleEntry, TupleEntry> smallSide(int side) {
    return new OrdinalDuct<TupleEntry, TupleEntry>(this, side) {
      @Override
      public void start(Duct previous) {}

      @Override
      public void receive(Duct previous, int ordinal, TupleEntry entry) {
        receiveSmall(entry.getTupleCopy(), side);
      }

      @Override
      public void complete(Duct previous) {
        completeSmall();
      }
    };
  }

  private synchronized void receiveSmall(Tuple row, int side) {
    keep(row, side);
  }

  private synchronized void completeSmall() {
    if (--openSmallSides > 0) {
      return;
    }
    next.start(this);
    while (!heldBack.isEmpty()) {
      stream(heldBack.remove());
    }
    completeIfDone();
  }

  /** What follows this gate starts once the small sides are complete. */
  @Override
  public void start(Duct previous) {}

  @Override
  public synchronized void receive(Duct previous, int ordinal, TupleEntry entry) {
    if (openSmallSides > 0) {
      heldBack.add(entry.getTupleCopy());
    } else {
      stream(entry.getTuple());
    }
  }

  @Override
  public synchronized void complete(Duct previous) {
    streamComplete = true;
    completeIfDone();
  }

  private void completeIfDone() {
    if (streamComplete && openSmallSides == 0) {
      super.complete(this);
    }
  }
}
