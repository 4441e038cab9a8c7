package aloft.server.execution.worker;

import aloft.api.Bundle;
import aloft.api.Form;
import aloft.api.Job;
import aloft.api.Markup;
import aloft.api.Names;
import aloft.api.Notebook.Credential;
import aloft.api.Table;
import aloft.protocol.RowBatch;
import aloft.server.notes.model.FullResultState;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.RunState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Receives the events of one run in a worker. The end always comes, even if the worker dies. */
public interface RunListener {
  /**
   * How a run ended.
   *
   * @param last what to show after its own outputs; a failure's position is in the code as sent
   * @param elapsedMillis as the worker measured it, if it could say
   * @param exit present if the code has ended the run of its whole note
   */
  record Ending(
      RunState.Status status,
      Optional<Output> last,
      Names names,
      OptionalLong elapsedMillis,
      Optional<Exit> exit) {
    public static Ending failed(@Nullable String message) {
      return of(RunState.Status.FAILED, Output.Failure.of(String.valueOf(message)));
    }

    public static Ending of(RunState.Status status) {
      return new Ending(
          status, Optional.empty(), Names.NONE, OptionalLong.empty(), Optional.empty());
    }

    public static Ending of(RunState.Status status, Output last) {
      return new Ending(
          status, Optional.of(last), Names.NONE, OptionalLong.empty(), Optional.empty());
    }
  }

  /** What code has given to {@code z.exit}, as a plain value. */
  record Exit(@Nullable Object value) {}

  /** The run waits for a worker, and this sentence tells its user why. */
  default void queued(String reason) {}

  /** The run is the first in a worker that it has to wait for. */
  default void preparing(String step) {}

  /** The run cannot start at once, so it is worth storing for the next server. */
  default void delayed() {}

  /** This worker is about to start the run, and cannot before this call has returned. */
  default void starting(WorkerHandle worker) {}

  /** After a lost connection this comes again, and so does everything that followed it. */
  default void started(long millisAgo) {}

  /** When the paragraph shows the run as having started, or zero. Late output has to quote it. */
  default long startedAt() {
    return 0;
  }

  default void printed(String text) {}

  default void omitted(long lines, long characters) {}

  /** The state is null unless the table was truncated and the worker can give its other rows. */
  default void showed(Table table, @Nullable FullResultState fullResult) {}

  /** The worker no longer has the result whose rows were asked for. */
  default void resultMissing() {}

  default void fetched(RowBatch batch) {}

  default void drew(Markup markup) {}

  default void drew(Bundle bundle) {}

  /** Replaces the note's outputs that have the bundle's id. */
  default void updated(Bundle bundle) {}

  default void cleared() {}

  /**
   * Asks the person who ran the paragraph. The result fails with the reason if nobody can answer.
   */
  default CompletableFuture<String> readLine(long callId, String prompt, boolean secret) {
    return CompletableFuture.failedFuture(
        new IllegalStateException("Only a running paragraph can ask for input."));
  }

  /** The stored credentials of the run's user, for code that asks for a secret. */
  default Map<String, Credential> credentials() {
    throw new IllegalStateException("Only a running paragraph can read a secret.");
  }

  default void stepped(String step) {}

  default void progressed(List<Job> jobs) {}

  default void asked(Form form) {}

  /** The server has no room for one of the run's outputs. The run's failure follows. */
  default void outOfMemory() {}

  void ended(Ending ending);
}
