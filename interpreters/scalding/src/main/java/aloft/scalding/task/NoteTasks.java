package aloft.scalding.task;

import aloft.mapreduce.task.TaskHost;
import aloft.repl.task.Driver;
import aloft.repl.task.MissingValueException;
import aloft.repl.task.NoteInputStream;
import aloft.repl.task.Scope;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** Gives each task the note's classes, and a scope for the values that come with its plan. */
public final class NoteTasks extends TaskHost implements Scope.Source {
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

  public NoteTasks() {
    if (!(loader instanceof Driver)) {
      Scope.beginSoleJob(this, loader);
    }
  }

  @Override
  protected Closeable begin() {
    return Scope.beginTask(this, loader, Thread.currentThread()::isInterrupted)::endTask;
  }

  @Override
  protected Object read(InputStream bytes) throws IOException, ClassNotFoundException {
    NoteInputStream stream = new NoteInputStream(bytes, loader);
    // The first object only brings values, which reading it puts in the current scope.
    stream.readObject();
    return stream.readObject();
  }

  @Override
  public byte[] fetch(int number) {
    throw new MissingValueException(
        "A task needs a value of the note that did not come with its job, as happens with"
            + " reflection. Mention the value in one of the job's functions.");
  }
}
