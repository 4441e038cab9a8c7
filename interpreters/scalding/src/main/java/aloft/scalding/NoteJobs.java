package aloft.scalding;

import aloft.api.Job;
import aloft.api.RunContext;
import aloft.mapreduce.JobHost;
import aloft.mapreduce.JobProgress;
import aloft.mapreduce.task.TaskFiles;
import aloft.repl.Workspace;
import cascading.flow.hadoop.util.HadoopUtil;
import cascading.operation.Operation;
import com.twitter.scalding.MapFunction;
import com.twitter.scalding.typed.cascading_backend.CascadingBackend;
import com.twitter.scalding.typed.functions.ConstantKey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import scala.Product;

/** Gives the jobs of one flow what they need of the note, and shows them under the paragraph. */
final class NoteJobs implements JobHost {
  /** The first lets Java 8 pass over the others, which are for Kryo. */
  private static final String JVM_OPTIONS =
      " -XX:+IgnoreUnrecognizedVMOptions --add-opens=java.base/java.lang=ALL-UNNAMED"
          + " --add-opens=java.base/java.lang.invoke=ALL-UNNAMED"
          + " --add-opens=java.base/java.util=ALL-UNNAMED";

  private final Workspace workspace;
  private final Cluster cluster;
  private final HadoopUser user;
  private final RunContext run;

  /** As they are now, since a later paragraph may be adding some while a job is submitted. */
  private final List<Path> classFiles;

  NoteJobs(Workspace workspace, Cluster cluster, HadoopUser user, RunContext run)
      throws IOException {
    this.workspace = workspace;
    this.cluster = cluster;
    this.user = user;
    this.run = run;
    try (Stream<Path> files = Files.walk(workspace.folder())) {
      classFiles =
          files
              .filter(file -> file.toString().endsWith(".class"))
              .map(workspace.folder()::relativize)
              .toList();
    }
  }

  @Override
  public void write(Serializable content, OutputStream bytes) throws IOException {
    List<Class<?>> records = new ArrayList<>();
    for (Path file : classFiles) {
      String name = file.toString().replaceFirst("\\.class$", "").replace('/', '.');
      // Objects and functions are never rows that nothing has named.
      if (!name.endsWith("$") && !name.contains("$anon")) {
        try {
          records.add(workspace.loadClass(name));
        } catch (ClassNotFoundException impossible) {
          throw new IOException(impossible);
        }
      }
    }
    records.removeIf(type -> type.isInterface() || !Product.class.isAssignableFrom(type));
    JobStream.write(content, records, bytes);
  }

  /** Scalding adds maps of its own, which put a typed row into fields or give it a constant key. */
  @Override
  public boolean isRepeatable(Operation<?> operation) {
    if (operation instanceof MapFunction<?, ?> map) {
      Object function = map.lockedFn().get();
      return function instanceof ConstantKey
          || function.getClass().getName().startsWith(CascadingBackend.class.getName());
    }
    return JobHost.super.isRepeatable(operation);
  }

  @Override
  public void submitting(JobConf job) throws IOException {
    if (HadoopUtil.isLocal(job)) {
      // Its tasks run in this JVM, with the note's own class loader.
      return;
    }
    run.step("Submitting a job");
    List<String> cached = new ArrayList<>(job.getStringCollection(MRJobConfig.CACHE_FILES));
    for (Path file : cluster.filesForTasks()) {
      cached.add(user.upload(file).toString());
    }
    TaskFiles.write(job, "note.jar", noteJar());
    cached.add(TaskFiles.path(job, "note.jar").toUri().toString());
    job.setStrings(MRJobConfig.CACHE_FILES, cached.toArray(String[]::new));
    String common = job.get(JobConf.MAPRED_TASK_JAVA_OPTS, "");
    for (String key : List.of(MRJobConfig.MAP_JAVA_OPTS, MRJobConfig.REDUCE_JAVA_OPTS)) {
      job.set(key, job.get(key, common) + JVM_OPTIONS);
    }
    // A small job's tasks may run in its master.
    job.set(
        MRJobConfig.MR_AM_COMMAND_OPTS, job.get(MRJobConfig.MR_AM_COMMAND_OPTS, "") + JVM_OPTIONS);
  }

  private byte[] noteJar() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
      for (Path file : classFiles) {
        jar.putNextEntry(new ZipEntry(file.toString()));
        Files.copy(workspace.folder().resolve(file), jar);
      }
    }
    return bytes.toByteArray();
  }

  @Override
  public void progressed(JobProgress job) {
    List<Job.Stage> stages = new ArrayList<>(List.of(stage("Map", job.maps)));
    if (job.reduces.total > 0) {
      stages.add(stage("Reduce", job.reduces));
    }
    // Without mapreduce.framework.name, Hadoop runs jobs here and says nothing of it.
    String place = job.id.startsWith("job_local") ? ", in this worker and not on YARN" : "";
    String title = "%s, step %s%s".formatted(job.id, job.step, place);
    run.step("");
    run.progress(new Job(job.id, title, job.link, Job.State.valueOf(job.state.name()), stages));
  }

  private static Job.Stage stage(String name, JobProgress.Phase phase) {
    return new Job.Stage(
        "%s %d%%".formatted(name, phase.percent), phase.done, 0, phase.failedAttempts, phase.total);
  }
}
