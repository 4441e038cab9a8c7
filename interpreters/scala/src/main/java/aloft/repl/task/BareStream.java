package aloft.repl.task;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;

/** Writes objects without the values that they can read. */
public class BareStream extends ObjectOutputStream {
  public BareStream(OutputStream bytes) throws IOException {
    super(bytes);
  }
}
