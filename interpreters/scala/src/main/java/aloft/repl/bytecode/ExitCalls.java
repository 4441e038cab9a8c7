package aloft.repl.bytecode;

import aloft.repl.z.Exit;
import scala.runtime.Nothing$;

/** What a paragraph's code calls in place of the methods that would end the worker's JVM. */
@SuppressWarnings("DoNotCallSuggester") // Only rewritten bytecode calls these.
public final class ExitCalls {
  private ExitCalls() {}

  public static Nothing$ sysExit(Object unusedPackage) throws Exit {
    throw new Exit(0);
  }

  public static Nothing$ sysExitWith(Object unusedPackage, int status) throws Exit {
    throw new Exit(status);
  }

  public static void systemExit(int status) throws Exit {
    throw new Exit(status);
  }
}
