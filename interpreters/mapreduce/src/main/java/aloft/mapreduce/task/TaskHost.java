package aloft.mapreduce.task;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ReflectionUtils;

/** What a program adds to its tasks. A job names a subclass under {@link #KEY}. */
public class TaskHost {
  public static final String KEY = "aloft.mapreduce.task.host";

  static TaskHost of(Configuration job) {
    return ReflectionUtils.newInstance(job.getClass(KEY, TaskHost.class, TaskHost.class), job);
  }

  /** Called on a task's thread before its plan is read. The result is closed after its last row. */
  protected Closeable begin() {
    return () -> {};
  }

  /** Reads what the job's host wrote. Hadoop has comparators read before their task begins. */
  protected Object read(InputStream bytes) throws IOException, ClassNotFoundException {
    return new ObjectInputStream(bytes).readObject();
  }
}
