package aloft.server.execution.run;

import aloft.server.execution.worker.RunListener;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.RunState;
import java.util.List;
import java.util.Optional;

/**
 * What one run came to, whatever has happened to its paragraph since.
 *
 * @param exit present if its code has ended the run of the whole note with success
 */
public record RunResult(
    RunState.Status status, List<Output> outputs, Optional<RunListener.Exit> exit) {
  RunResult(RunState.Status status, List<Output> outputs) {
    this(status, outputs, Optional.empty());
  }
}
