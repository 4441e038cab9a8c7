package aloft.spark.python;

import aloft.api.OutputOwner;
import aloft.python.PythonProcess;
import aloft.spark.NoteSession;
import aloft.spark.output.PythonTaskOutput;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** What the driver's spark.py calls through Py4J. */
public final class EntryPoint {
  private final NoteSession note;
  private final SparkSession session;
  private final RunThreads threads;
  private final PythonFiles files;
  private final PythonProcess python;
  private final ThreadLocal<Runnable> unbind = ThreadLocal.withInitial(() -> () -> {});

  EntryPoint(NoteSession note, SparkSession session, RunThreads threads, PythonProcess python) {
    this.python = python;
    this.note = note;
    this.session = session;
    this.threads = threads;
    files =
        new PythonFiles(
            session.sparkContext(),
            (URLClassLoader) Thread.currentThread().getContextClassLoader());
  }

  public SparkSession session() {
    return session;
  }

  /** PySpark's context expects to find the files of {@code spark.submit.pyFiles} added. */
  public JavaSparkContext context() {
    files.addSubmitted();
    return new JavaSparkContext(session.sparkContext());
  }

  /** Returns what a task's Python needs on its path in order to find these packages. */
  public String ship(List<String> packages, boolean otherPython) throws IOException {
    return files.ship(packages, otherPython);
  }

  public boolean isLocal() {
    return session.sparkContext().isLocal();
  }

  /** See {@link NoteFiles#addModule}. */
  public String addModule(String file) throws IOException {
    return new NoteFiles(session.sparkContext()).addModule(Path.of(file));
  }

  /** See {@link NoteFiles#shipPackages}. */
  public List<String> shipPackages(String folder, String version) throws IOException {
    return new NoteFiles(session.sparkContext()).shipPackages(Path.of(folder), version);
  }

  /** Returns how many {@link #jars} there are, which saves most runs a second call. */
  public int joinRun() {
    threads.join();
    return jars().size();
  }

  /** The list only ever grows at its end. */
  public List<String> jars() {
    return files.jars();
  }

  /** Makes the thread that serves one of Python's work for the same run as that one now does. */
  public void workFor(int run) {
    unbind.get().run();
    unbind.remove();
    python.owner(run).map(OutputOwner::bind).ifPresent(unbind::set);
  }

  /** The socket that tasks send their output to, or null if they run on other machines. */
  public @Nullable String taskOutput() throws IOException {
    return session.sparkContext().isLocal() ? PythonTaskOutput.address() : null;
  }

  public void show(Dataset<?> dataset, int rows, int run) throws Exception {
    note.show(dataset, python.requireOwner(run), OptionalInt.of(rows));
  }

  /** The result of the session's latest {@code %sql} query, or null. */
  public @Nullable Dataset<?> sqlResult() {
    return note.sqlResult().orElse(null);
  }

  public boolean isDataset(@Nullable Object value) {
    return value instanceof Dataset;
  }
}
