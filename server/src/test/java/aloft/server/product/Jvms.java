package aloft.server.product;

import aloft.server.testing.Api.TestNote;
import java.io.IOException;
import java.nio.file.Path;

/** Looks at Spark's processes from outside. */
final class Jvms {
  private Jvms() {}

  static ProcessHandle workerOf(TestNote note) {
    return ProcessHandle.of(Long.parseLong(note.run("print(ProcessHandle.current.pid)")))
        .orElseThrow();
  }

  /** Each thread's name and stack. */
  static String threadsOf(ProcessHandle jvm) throws IOException {
    Path tool = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    return Product.finish(new ProcessBuilder(tool.toString(), "" + jvm.pid(), "Thread.print"))
        .output();
  }
}
