package aloft.mapreduce.task;

import cascading.flow.hadoop.HadoopFlowProcess;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;

/** What a map and a reduce have in common. */
public final class Task implements Closeable {
  interface Work {
    void run() throws Throwable;
  }

  private static final ThreadLocal<Boolean> INSIDE = new InheritableThreadLocal<>();

  final HadoopFlowProcess process;
  final StepPlan plan;
  final OutputCollector<Object, Object> output;
  private final Closeable hosting;
  private final CurrentProcess current;

  Task(JobConf job, OutputCollector<Object, Object> output, Reporter reporter) throws IOException {
    this.output = output;
    process = new HadoopFlowProcess(job, reporter);
    hosting = TaskHost.of(job).begin();
    try {
      plan = TaskFiles.read(job, TaskFiles.PLAN, StepPlan.class);
    } catch (IOException | RuntimeException | LinkageError unreadable) {
      IOUtils.closeStream(hosting);
      throw unreadable;
    }
    INSIDE.set(true);
    current = CurrentProcess.set(process);
  }

  /** Such a job could run the same code, and so start others without end. */
  public static void refuseJobsFromWithin() {
    if (INSIDE.get() != null) {
      throw new IllegalStateException(
          "A job cannot start inside a task. Compute the value before the job that needs it.");
    }
  }

  /** Lets the client know of a failure, as well as Hadoop. */
  static void attempt(Configuration job, Work work) throws IOException {
    try {
      work.run();
    } catch (Throwable thrown) {
      TaskFailure.record(job, thrown);
      if (thrown instanceof Error) {
        throw (Error) thrown;
      }
      throw new IOException(thrown);
    }
  }

  @Override
  public void close() throws IOException {
    INSIDE.remove();
    current.close();
    hosting.close();
  }
}
