package aloft.mapreduce.task;

import cascading.flow.FlowProcess;
import cascading.flow.stream.element.GroupingSpliceGate;
import cascading.flow.stream.element.MemoryCoGroupClosure;
import cascading.flow.stream.graph.IORole;
import cascading.pipe.Splice;
import cascading.pipe.joiner.BufferJoin;
import cascading.tuple.Fields;
import cascading.tuple.Tuple;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;

/** A splice from which groups flow on, joined if it has several sides. */
@SuppressWarnings("NullAway.Init") // Cascading calls initialize first.
public abstract class JoinGate extends GroupingSpliceGate {
  /** The current key's rows on each side. A pipe that is joined to itself is several sides. */
  protected final Collection<Tuple>[] sides;

  private MemoryCoGroupClosure closure;

  @SuppressWarnings("unchecked")
  protected JoinGate(FlowProcess<?> process, Splice splice) {
    super(process, splice, IORole.source);
    sides = new Collection[Math.max(splice.getPrevious().length, splice.getNumSelfJoins() + 1)];
  }

  @Override
  public void initialize() {
    super.initialize();
    closure =
        new MemoryCoGroupClosure(flowProcess, 0, forEachSide(keyFields), forEachSide(valuesFields));
    closure.reset(sides);
    grouping.joinerClosure = closure;
  }

  private Fields[] forEachSide(Fields[] declared) {
    Fields[] all = new Fields[sides.length];
    Arrays.setAll(all, side -> declared[Math.min(side, declared.length - 1)]);
    return all;
  }

  /** A view, which holds only until the next call for the same side. */
  protected final Tuple keyOf(Tuple row, int side) {
    return keyBuilder[side].makeResult(row, null);
  }

  /** Passes on one group of a {@code GroupBy}. */
  @SuppressWarnings("unchecked") // Cascading takes an array of iterators.
  protected final void group(Tuple key, Iterator<Tuple> rows) {
    keyEntry.setTuple(key);
    tupleEntryIterator.reset(rows);
    next.receive(this, 0, grouping);
  }

  /** Passes on the join of the current {@link #sides}. */
  protected final void join(Tuple key) {
    if (splice.isCoGroup()) {
      keyEntry.setTuple(closure.getGroupTuple(key));
    }
    if (!(splice.getJoiner() instanceof BufferJoin)) {
      tupleEntryIterator.reset(splice.getJoiner().getIterator(closure));
    }
    next.receive(this, 0, grouping);
  }
}
