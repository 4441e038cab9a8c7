package aloft.server.execution.worker;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of workers with a resource pool of its own. People share the scope whose name is empty.
 * Each scheduled run, isolated run and API session opens a private one, in which a note behaves as
 * on a fresh server. A private scope does not outlive the server.
 *
 * @param endsByItself whether it serves one run of a note, and so frees its workers when that ends
 * @param caller the scope whose code is waiting for this one's run, or null if no note has called
 *     it
 */
record WorkerScope(String name, boolean endsByItself, @Nullable String caller, SharedNames names) {
  WorkerScope(String name, boolean endsByItself) {
    this(name, endsByItself, null, new SharedNames());
  }

  /**
   * Returns the oldest call, then the oldest that this one has made, and so on. The last of them
   * waits for no other call, so all calls end in turn as long as these can have workers.
   *
   * @param open all scopes, oldest first
   */
  static List<WorkerScope> oldestCallChain(Collection<WorkerScope> open) {
    List<WorkerScope> chain = new ArrayList<>();
    for (WorkerScope scope : open) {
      if (scope.caller != null
          && (chain.isEmpty() || scope.caller.equals(chain.get(chain.size() - 1).name))) {
        chain.add(scope);
      }
    }
    return chain;
  }

  boolean isShared() {
    return name.isEmpty();
  }
}
