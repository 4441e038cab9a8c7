package aloft.mapreduce.task;

import cascading.flow.hadoop.HadoopFlowProcess;
import cascading.tuple.Tuple;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/**
 * Rows to be read any number of times, such as one key's on one side of a join. The first are kept
 * in memory, and the rest in a file. The limit is in bytes, since a row can be of any size.
 */
final class SpillingRows extends AbstractCollection<Tuple> {
  /** The most bytes of encoded rows to keep in memory for each side. */
  private static final String LIMIT = "aloft.mapreduce.join.memory.bytes";

  /** Decoded rows take several times the room, and a join may have several sides. */
  private static final long DEFAULT_LIMIT = Runtime.getRuntime().maxMemory() / 64;

  private static final int ROW_OVERHEAD = 32;
  private static final int BUFFER_BYTES = 1 << 16;

  private final RowReader reader;
  private final HadoopFlowProcess process;
  private final Runnable onSpill;
  private final long limit;
  private final List<Tuple> kept = new ArrayList<>();
  private long keptBytes;
  private @Nullable Spill spill;

  SpillingRows(RowReader reader, HadoopFlowProcess process, Runnable onSpill) {
    this.onSpill = onSpill;
    this.reader = reader;
    this.process = process;
    limit = process.getConfig().getLongBytes(LIMIT, DEFAULT_LIMIT);
  }

  void append(Text value) throws IOException {
    if (keptBytes < limit) {
      keptBytes += value.getLength() + ROW_OVERHEAD;
      kept.add(reader.rowOf(value));
      return;
    }
    if (spill == null) {
      spill = new Spill();
      onSpill.run();
    }
    value.write(spill.writer);
    spill.rows++;
  }

  @Override
  public Iterator<Tuple> iterator() {
    Spill spilled = spill;
    if (spilled == null) {
      return kept.iterator();
    }
    Iterator<Tuple> first = kept.iterator();
    DataInputStream rest = spilled.open();
    Text value = new Text();
    return new Iterator<Tuple>() {
      private long left = spilled.rows;

      @Override
      public boolean hasNext() {
        return first.hasNext() || left > 0;
      }

      @Override
      public Tuple next() {
        if (first.hasNext() || left == 0) {
          return first.next();
        }
        left--;
        process.keepAlive();
        try {
          value.readFields(rest);
        } catch (IOException failure) {
          throw new UncheckedIOException(failure);
        }
        return reader.rowOf(value);
      }
    };
  }

  @Override
  public int size() {
    return (int) Math.min(kept.size() + (spill == null ? 0 : spill.rows), Integer.MAX_VALUE);
  }

  @Override
  public void clear() {
    kept.clear();
    keptBytes = 0;
    if (spill != null) {
      org.apache.hadoop.io.IOUtils.closeStream(spill.file);
      spill = null;
    }
  }

  /** Its readers share one handle, since a joiner may abandon them without a word. */
  private static final class Spill {
    final FileChannel file;
    final DataOutputStream writer;
    long rows;

    Spill() throws IOException {
      file =
          FileChannel.open(
              Files.createTempFile("join", ".rows"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
      writer =
          new DataOutputStream(
              new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
    }

    DataInputStream open() {
      try {
        writer.flush();
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      InputStream fromStart =
          new InputStream() {
            private long position;

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
              int count = file.read(ByteBuffer.wrap(bytes, offset, length), position);
              position += Math.max(count, 0);
              return count;
            }

            @Override
            public int read() throws IOException {
              byte[] one = new byte[1];
              return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }
          };
      return new DataInputStream(new BufferedInputStream(fromStart, BUFFER_BYTES));
    }
  }
}
