package aloft.api;

import java.nio.file.Path;
import java.util.Map;

/**
 * Interpreters that share a worker process, and whatever they share in it. A worker finds its group
 * with {@link java.util.ServiceLoader} and makes one instance of it.
 */
public interface InterpreterGroup extends AutoCloseable {
  /**
   * Called once, before anything else. Slow set-up should go on in the background, so that runs can
   * say what they wait for. The worker may be a spare that is never used, so it should claim
   * nothing on other machines before its first run. Throwing ends the worker.
   *
   * @param dataFolder the server's data folder, for what has to outlive the worker
   * @param properties those of the worker's setting
   */
  default void start(Path dataFolder, Map<String, String> properties) throws Exception {}

  /** Called once for each interpreter in each session, on first use, and from any thread. */
  Interpreter open(String interpreterName, String sessionId) throws Exception;

  @Override
  default void close() {}
}
