package aloft.spark;

import aloft.api.Names;
import aloft.api.RunContext;
import aloft.api.Table;
import java.util.Map;

/** A run of the worker's own, which nobody watches or cancels. */
record UnseenRun(String runId, String sessionId, String user, Map<String, String> properties)
    implements RunContext {
  UnseenRun(String name) {
    this(name, name, "", Map.of());
  }

  @Override
  public void print(String text) {}

  @Override
  public void show(Table table) {}

  @Override
  public void step(String step) {}

  @Override
  public void report(Names names) {}

  @Override
  public void onCancel(Runnable action) {}
}
