package aloft.repl.task;

import java.io.IOException;
import java.io.ObjectOutputStream;

/** The side that owns the values. On the driver, the loader of the note's classes is one. */
public interface Driver {
  /** Adds the values that instances of a class can read, if the stream is bound for a job. */
  void ship(Class<?> type, ObjectOutputStream stream) throws IOException;

  /** One value, in a {@link Shipment} of its own, for a task that was not sent it. */
  byte[] fetch(int number) throws IOException;
}
