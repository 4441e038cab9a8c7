package aloft.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import aloft.api.InterpreterGroup;
import aloft.protocol.Connection;
import aloft.protocol.Handshake;
import aloft.protocol.generated.ServerService;
import aloft.protocol.generated.WorkerService;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;

/**
 * The process that hosts one interpreter group. Its arguments are the server's port and data
 * folder. Its secret comes on standard input, where other processes cannot read it.
 */
public final class Worker {
  /** How long shutdown hooks, such as Spark's, may take. */
  private static final int EXIT_SECONDS = 5;

  private Worker() {}

  public static void main(String[] arguments) throws Exception {
    String secret = new String(System.in.readAllBytes(), UTF_8);
    OutputCapture capture = OutputCapture.install();
    InterpreterGroup group =
        ServiceLoader.load(InterpreterGroup.class)
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("No interpreter is on the class path."));
    group.start(Path.of(arguments[1]));
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]))) {
      Handshake.WORKER.perform(socket, secret);
      Connection<ServerService.Iface> server = new Connection<>(socket, ServerService.Client::new);
      Exception cause =
          server.serve(new WorkerService.Processor<>(new RunHost(group, server, capture)));
      capture.log().println("Stopping, since the connection to the server ended: " + cause);
    } catch (Exception failure) {
      failure.printStackTrace(capture.log());
    } finally {
      exit(group);
    }
  }

  /** A worker without its server is of no use, so nothing may keep it or its children alive. */
  private static void exit(InterpreterGroup group) {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
    CompletableFuture.delayedExecutor(EXIT_SECONDS, SECONDS, Runnable::run)
        .execute(() -> Runtime.getRuntime().halt(1));
    try {
      group.close();
    } finally {
      System.exit(0);
    }
  }
}
