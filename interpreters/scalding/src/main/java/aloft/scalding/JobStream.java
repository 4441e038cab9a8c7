package aloft.scalding;

import aloft.repl.JobEngine;
import aloft.repl.bytecode.Member;
import aloft.repl.z.Z;
import aloft.scalding.task.ClassValues;
import aloft.scalding.task.JavaExternalizer;
import aloft.scalding.task.KryoCopy;
import com.twitter.scalding.serialization.Externalizer;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;

/** Writes a job's plan, with the values that its functions can read. */
final class JobStream extends ObjectOutputStream {
  private static final ThreadLocal<Boolean> WRITING = ThreadLocal.withInitial(() -> false);

  /** Each execution plans on a thread of its own, so a lazy val is free to run jobs first. */
  static final JobEngine ENGINE =
      new JobEngine() {
        @Override
        public Occasion occasion() {
          return WRITING.get() ? Occasion.JOB : Occasion.DATA;
        }

        @Override
        public boolean mayRunJob(Member libraryMethod) {
          return false;
        }

        /** Of all that the shell offers, a task can use only its arguments and its settings. */
        @Override
        public boolean usesSession(Member libraryMethod) {
          String owner = libraryMethod.owner();
          String name = libraryMethod.name();
          return owner.startsWith("aloft/scalding/Shell")
              ? !name.matches("args|customConfig")
              : owner.equals("com/twitter/scalding/Execution") && name.matches("run|waitFor");
        }
      };

  private JobStream(OutputStream bytes) throws IOException {
    super(bytes);
    enableReplaceObject(true);
  }

  /**
   * @param records the note's classes that rows may be of. A task cannot ask for a value, and no
   *     function need name the class whose {@code toString} or {@code compare} reads it
   */
  static void write(Serializable content, List<Class<?>> records, OutputStream bytes)
      throws IOException {
    boolean nested = WRITING.get();
    WRITING.set(true);
    try (JobStream stream = new JobStream(bytes)) {
      stream.writeObject(records.stream().map(ClassValues::new).toArray());
      stream.writeObject(content);
    } finally {
      WRITING.set(nested);
    }
  }

  @Override
  protected Object replaceObject(Object original) throws IOException {
    if (original instanceof Externalizer<?> function) {
      JavaExternalizer replacement = new JavaExternalizer();
      replacement.set(function.get());
      return replacement;
    }
    // Kryo would follow z into the whole of the worker.
    return original instanceof Serializable || original instanceof Z
        ? original
        : new KryoCopy(original);
  }
}
