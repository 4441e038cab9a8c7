package aloft.server.launch;

import aloft.api.Names;
import aloft.api.Table;
import aloft.server.note.Output;
import aloft.server.note.RunState;
import org.jspecify.annotations.Nullable;

/** Hears of one run in a worker. It always hears of the end, even if the worker dies. */
public interface RunListener {
  void started();

  void printed(String text);

  void showed(Table table);

  void stepped(String step);

  /** The failure's position is in the code that was sent. */
  void ended(RunState.Status status, Output.@Nullable Failure failure, Names names);
}
