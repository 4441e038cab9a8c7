package aloft.server.execution.run;

import static java.util.Objects.requireNonNull;

import aloft.server.execution.paragraph.Include;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.platform.Threads;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a user's runs in a note while a {@code %run} of theirs is under way there. They would
 * otherwise reach a worker between two of the included paragraphs, and miss their definitions.
 */
final class IncludeOrder {
  private final Consumer<Run> starter;
  private final Map<RunPrincipal, Queue<Run>> waiting = new HashMap<>();

  IncludeOrder(Consumer<Run> starter) {
    this.starter = starter;
  }

  void start(Run run) {
    boolean held;
    synchronized (this) {
      Queue<Run> queue = waiting.get(run.spec.principal());
      held = queue != null && Includes.hasCode(run.spec.text());
      if (queue != null && held) {
        queue.add(run);
      } else if (Include.starts(run.spec.text())) {
        waiting.put(run.spec.principal(), new ArrayDeque<>());
      }
    }
    if (held) {
      run.delayed();
    } else {
      startNow(run);
    }
  }

  /** Returns whether the runs after this one have to wait for its end. */
  private boolean startNow(Run run) {
    starter.accept(run);
    boolean includes = Include.starts(run.spec.text());
    if (includes) {
      Object unused =
          run.result.thenRunAsync(() -> release(run.spec.principal()), Threads.BACKGROUND);
    }
    return includes;
  }

  private void release(RunPrincipal principal) {
    Run next = takeNext(principal);
    while (next != null && !startNow(next)) {
      next = takeNext(principal);
    }
  }

  private synchronized @Nullable Run takeNext(RunPrincipal principal) {
    Run next = requireNonNull(waiting.get(principal)).poll();
    if (next == null) {
      waiting.remove(principal);
    }
    return next;
  }
}
