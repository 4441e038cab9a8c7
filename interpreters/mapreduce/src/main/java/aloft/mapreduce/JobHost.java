package aloft.mapreduce;

import cascading.operation.Identity;
import cascading.operation.NoOp;
import cascading.operation.Operation;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import org.apache.hadoop.mapred.JobConf;

/** The program that runs a flow. Its counterpart in tasks is a {@code TaskHost}. */
public interface JobHost {
  /** Serializes something that tasks will read, while the flow is being planned. */
  default void write(Serializable content, OutputStream bytes) throws IOException {
    try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
      stream.writeObject(content);
    }
  }

  /** Whether running an operation twice for a row does no harm, since it only moves fields. */
  default boolean isRepeatable(Operation<?> operation) {
    return operation instanceof Identity || operation instanceof NoOp;
  }

  /** The last chance to change a job, as by adding jars. */
  default void submitting(JobConf job) throws IOException {}

  default void progressed(JobProgress progress) {}
}
