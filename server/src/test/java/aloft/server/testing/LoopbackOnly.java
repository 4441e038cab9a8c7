package aloft.server.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps a JVM that a test starts from reaching any other machine by name. */
public final class LoopbackOnly {
  private LoopbackOnly() {}

  /** With this option a JVM asks no name server, and knows only the names of this machine. */
  public static String javaOption(Path folder) throws IOException {
    String ownName = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    Path hosts =
        Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost " + ownName + "\n");
    return "-Djdk.net.hosts.file=" + hosts;
  }
}
