package aloft.server.launch;

import java.nio.file.Path;

/** The folder that the build makes. */
public record Installation(Path root) {
  public Path web() {
    return root.resolve("web");
  }

  public Path samples() {
    return root.resolve("samples");
  }

  Path workerJar() {
    return root.resolve("worker/aloft-worker.jar");
  }

  Path interpreters() {
    return root.resolve("interpreters");
  }

  Path sparkJars() {
    return root.resolve("spark/jars");
  }
}
