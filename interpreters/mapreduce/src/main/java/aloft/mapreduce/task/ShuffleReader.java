package aloft.mapreduce.task;

import cascading.flow.hadoop.HadoopFlowProcess;
import cascading.flow.stream.duct.Duct;
import cascading.pipe.Splice;
import cascading.tuple.Tuple;
import cascading.tuple.TupleEntry;
import java.io.IOException;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/**
 * The start of a reduce. A group streams from Hadoop, and so does the first side of a join. The
 * other sides come before it, and wait in {@link SpillingRows}.
 */
final class ShuffleReader extends JoinGate {
  /** What is left of a group, of which the first row has been looked at. */
  @SuppressWarnings("IterableAndIterator") // It refuses a second reading.
  private final class Remainder extends AbstractCollection<Tuple> implements Iterator<Tuple> {
    private final Iterator<Text> rest;
    private @Nullable Tuple first;
    private boolean begun;

    Remainder(Tuple first, Iterator<Text> rest) {
      this.first = first;
      this.rest = rest;
    }

    @Override
    public Iterator<Tuple> iterator() {
      if (begun) {
        throw new IllegalStateException("The first side of a join can be read only once.");
      }
      begun = true;
      return this;
    }

    @Override
    public boolean hasNext() {
      return first != null || rest.hasNext();
    }

    @Override
    public Tuple next() {
      Tuple row = first != null ? first : reader.rowOf(rest.next());
      first = null;
      return row;
    }

    @Override
    public boolean isEmpty() {
      return false;
    }

    @Override
    public int size() {
      throw new UnsupportedOperationException("The rows have not been read yet.");
    }
  }

  private final RowReader reader;
  private final List<SpillingRows> waiting = new ArrayList<>();

  ShuffleReader(HadoopFlowProcess process, Splice splice) {
    super(process, splice);
    reader = new RowReader(process.getConfig());
    for (int side = 0; side < sides.length; side++) {
      waiting.add(
          new SpillingRows(reader, process, () -> process.increment("Joins", "Keys spilled", 1)));
    }
  }

  void read(Iterator<Text> values) throws IOException {
    Text value = values.next();
    Tuple first = reader.rowOf(value);
    Tuple key = new Tuple(keyOf(first, RowReader.sideOf(value)));
    if (splice.isGroupBy()) {
      group(key, new Remainder(first, values));
      return;
    }
    Arrays.setAll(sides, side -> waiting.get(splice.isSelfJoin() ? 0 : side));
    for (; value != null; value = values.hasNext() ? values.next() : null) {
      int side = RowReader.sideOf(value);
      if (side == 0 && !splice.isSelfJoin()) {
        sides[0] = new Remainder(reader.rowOf(value), values);
        break;
      }
      waiting.get(side).append(value);
    }
    join(key);
    waiting.forEach(SpillingRows::clear);
  }

  @Override
  public void receive(Duct previous, int ordinal, TupleEntry entry) {
    throw new UnsupportedOperationException("Its rows come from the shuffle.");
  }

  @Override
  public void cleanup() {
    waiting.forEach(SpillingRows::clear);
    super.cleanup();
  }
}
