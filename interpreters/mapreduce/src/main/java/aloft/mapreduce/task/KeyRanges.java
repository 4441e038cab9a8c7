package aloft.mapreduce.task;

import cascading.tuple.Tuple;
import cascading.tuple.hadoop.TupleSerialization;
import cascading.tuple.hadoop.io.HadoopTupleInputStream;
import cascading.tuple.hadoop.io.HadoopTupleOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.JobConf;

/**
 * Range partitioning, for keys whose hash codes may differ although they compare equal.
 *
 * <p>All maps of a job must use the same bounds, but any bounds give the right result. So the first
 * map to finish publishes a sample of its keys in the job's folder, and the others read that. There
 * are many ranges for each reducer, and they are dealt out in turn, which evens out the load.
 */
final class KeyRanges {
  private static final int RANGES_FOR_EACH_REDUCER = 32;
  private static final String FOLDER = "ranges";
  private static final String FILE = "/bounds";

  private final JobConf job;
  private final GroupKeys keys;
  private final int sampleSize;
  private final List<Tuple> sample = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(0);
  private final List<Tuple> bounds = new ArrayList<>();
  private long offered;

  /** Reads the bounds, if another map has published them. */
  KeyRanges(JobConf job, GroupKeys keys) throws IOException {
    this.job = job;
    this.keys = keys;
    sampleSize = RANGES_FOR_EACH_REDUCER * job.getNumReduceTasks();
    Path file = TaskFiles.path(job, FOLDER + FILE);
    if (file.getFileSystem(job).exists(file)) {
      readBounds();
    }
  }

  boolean hasBounds() {
    return !bounds.isEmpty();
  }

  /** The number of the key's range. */
  int indexOf(Tuple key) {
    int found = Collections.binarySearch(bounds, key, keys);
    return found >= 0 ? found : -found - 1;
  }

  /** Considers a key for this map's sample, in which each has the same chance. */
  void offer(Tuple key) {
    offered++;
    if (sample.size() < sampleSize) {
      sample.add(new Tuple(key));
      return;
    }
    long slot = random.nextLong(offered);
    if (slot < sampleSize) {
      sample.set((int) slot, new Tuple(key));
    }
  }

  /**
   * Publishes this map's sample unless another map was first, and reads the one that won. A renamed
   * folder never replaces one that holds a file, on HDFS or on a local disk.
   */
  void agreeOnBounds() throws IOException {
    String own = FOLDER + "-" + UUID.randomUUID();
    TaskFiles.write(job, own + FILE, encodedSample());
    Path folder = TaskFiles.path(job, FOLDER);
    FileSystem files = folder.getFileSystem(job);
    files.rename(TaskFiles.path(job, own), folder);
    readBounds();
  }

  private byte[] encodedSample() throws IOException {
    TreeSet<Tuple> distinct = new TreeSet<>(keys);
    distinct.addAll(sample);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (HadoopTupleOutputStream encoder =
        new HadoopTupleOutputStream(bytes, new TupleSerialization(job).getElementWriter())) {
      encoder.writeInt(distinct.size());
      for (Tuple key : distinct) {
        encoder.writeTuple(key);
      }
    }
    return bytes.toByteArray();
  }

  private void readBounds() throws IOException {
    Path file = TaskFiles.path(job, FOLDER + FILE);
    byte[] bytes;
    try (DataInputStream stream = file.getFileSystem(job).open(file)) {
      bytes = IOUtils.readFullyToByteArray(stream);
    }
    HadoopTupleInputStream decoder = new RowReader(job).over(bytes, 0, bytes.length);
    for (int left = decoder.readInt(); left > 0; left--) {
      bounds.add(decoder.readTuple());
    }
  }
}
