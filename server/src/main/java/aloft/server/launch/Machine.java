package aloft.server.launch;

import aloft.protocol.Link;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Somewhere that workers can be launched. */
interface Machine {
  /** As ssh takes it, or empty for this machine. */
  String host();

  /** Makes this machine's jars available there, and returns their paths there. */
  List<Path> provide(List<Path> jars) throws IOException;

  /** Returns a local process with the command's standard streams. Its errors go to the log. */
  Process start(List<String> command, Map<String, String> environment) throws IOException;

  /** Connects to a port on that machine's loopback. */
  Link connect(int port) throws IOException;

  /** Kills what killing the local process would leave behind. */
  void killRemains(long pid);
}
