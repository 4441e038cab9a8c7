package aloft.mapreduce.task;

import cascading.flow.FlowException;
import cascading.flow.stream.duct.Duct;
import cascading.flow.stream.graph.StreamGraph;
import cascading.pipe.Splice;
import cascading.tuple.Tuple;
import cascading.tuple.TupleEntry;
import cascading.tuple.hadoop.TupleSerialization;
import cascading.tuple.hadoop.io.HadoopTupleOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** The end of a map: gives each row to Hadoop's shuffle under its {@link ShuffleKey}. */
final class ShuffleWriter extends EndGate {
  private final Task task;
  private final GroupKeys keys;
  private final boolean hasOneReducer;
  private final DataOutputBuffer encoded = new DataOutputBuffer();
  private final HadoopTupleOutputStream encoder;
  private final DataOutputBuffer keyBytes = new DataOutputBuffer();
  private final ShuffleKey key = new ShuffleKey();
  private final Text value = new Text();

  /**
   * The rows that wait for the bounds of the {@link KeyRanges}, by the input that they came from.
   */
  private final Map<Integer, SpillingRows> waiting = new HashMap<>();

  private int openInputs;
  private @Nullable KeyRanges ranges;
  private @Nullable FlowException broken;

  ShuffleWriter(Task task, Splice splice, Runnable completion) {
    super(task.process, splice, completion);
    this.task = task;
    keys = new GroupKeys(task.process, splice);
    hasOneReducer = task.process.getConfig().getNumReduceTasks() == 1;
    TupleSerialization serialization = new TupleSerialization(task.process.getConfig());
    encoder = new HadoopTupleOutputStream(encoded, serialization.getElementWriter());
  }

  @Override
  public void bind(StreamGraph graph) {
    openInputs = graph.findAllPreviousFor(this).length;
  }

  @Override
  public void receive(Duct previous, int ordinal, TupleEntry entry) {
    try {
      write(entry.getTuple(), ordinal);
    } catch (IOException failure) {
      broken = notWritten(failure);
      throw broken;
    }
  }

  private static FlowException notWritten(IOException cause) {
    return new FlowException("A row could not be written to the shuffle.", cause);
  }

  private void write(Tuple row, int ordinal) throws IOException {
    Tuple group = keyBuilder[ordinal].makeResult(row, null);
    int side = splice.isGroupBy() ? 0 : ordinal;
    encoded.reset();
    WritableUtils.writeVInt(encoder, side);
    encoder.writeTuple(row);
    value.set(encoded.getData(), 0, encoded.getLength());

    int partition;
    if (hasOneReducer) {
      partition = 0;
    } else if (keys.isHashable(group)) {
      partition = keys.hash(group);
    } else if (ranges().hasBounds()) {
      partition = ranges().indexOf(group);
    } else {
      ranges().offer(group);
      waiting.computeIfAbsent(ordinal, input -> newRows()).append(value);
      return;
    }
    keyBytes.reset();
    writeFields(group);
    // The first side comes last, so that it can stream past the others.
    WritableUtils.writeVInt(keyBytes, -side);
    writeFields(sortBuilder == null ? Tuple.NULL : sortBuilder[ordinal].makeResult(row, null));
    key.set(keyBytes, partition);
    task.output.collect(key, value);
  }

  private KeyRanges ranges() throws IOException {
    if (ranges == null) {
      ranges = new KeyRanges(task.process.getConfig(), keys);
    }
    return ranges;
  }

  private SpillingRows newRows() {
    return new SpillingRows(new RowReader(task.process.getConfig()), task.process, () -> {});
  }

  @Override
  public void complete(Duct previous) {
    // A trap may have caught the failure, taking it for the fault of one row.
    if (broken != null) {
      throw broken;
    }
    if (--openInputs > 0) {
      return;
    }
    try {
      writeWaitingRows();
    } catch (IOException failure) {
      throw notWritten(failure);
    }
    super.complete(previous);
  }

  private void writeWaitingRows() throws IOException {
    if (waiting.isEmpty()) {
      return;
    }
    ranges().agreeOnBounds();
    for (Map.Entry<Integer, SpillingRows> input : waiting.entrySet()) {
      for (Tuple row : input.getValue()) {
        write(row, input.getKey());
      }
    }
  }

  @Override
  public void cleanup() {
    waiting.values().forEach(SpillingRows::clear);
    super.cleanup();
  }

  private void writeFields(Tuple fields) throws IOException {
    WritableUtils.writeVInt(keyBytes, fields.size());
    for (int position = 0; position < fields.size(); position++) {
      encoded.reset();
      encoder.writeElement(fields.getObject(position));
      WritableUtils.writeVInt(keyBytes, encoded.getLength());
      keyBytes.write(encoded.getData(), 0, encoded.getLength());
    }
  }
}
