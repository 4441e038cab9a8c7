package aloft.server.launch;

import aloft.api.Names;
import aloft.protocol.Connection;
import aloft.protocol.Handshake;
import aloft.protocol.generated.RunRequest;
import aloft.protocol.generated.ServerService;
import aloft.protocol.generated.WorkerService;
import aloft.server.auth.Token;
import aloft.server.common.Threads;
import aloft.server.note.Output.Failure;
import aloft.server.note.RunState.Status;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The server's side of one worker, from launch to exit. No caller waits for it: calls queue until
 * it has connected, and if it never does, or dies, each of its runs fails with the reason.
 */
public final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final int CONNECT_SECONDS = 120;

  private record Ending(Status status, Failure failure) {}

  private final String name;
  private final WorkerProcess process;
  private final RunEvents runs = new RunEvents();
  private final ExecutorService sender = Executors.newSingleThreadExecutor(Threads::daemon);
  private final CompletableFuture<Connection<WorkerService.Iface>> connection =
      new CompletableFuture<>();
  private volatile boolean alive = true;
  private @Nullable Ending ending;

  private Worker(String name, WorkerProcess process) {
    this.name = name;
    this.process = process;
  }

  static Worker launch(WorkerCommand command, Path dataFolder, Path log) throws IOException {
    String secret = Token.randomSecret();
    ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    List<String> arguments = List.of(listener.getLocalPort() + "", dataFolder.toString());
    try {
      Worker worker =
          new Worker(command.group().name(), new WorkerProcess(command, arguments, secret, log));
      Threads.BACKGROUND.execute(() -> worker.serve(listener, secret));
      return worker;
    } catch (IOException failure) {
      listener.close();
      throw failure;
    }
  }

  boolean alive() {
    return alive;
  }

  public synchronized void run(RunRequest request, RunListener listener) {
    Ending ended = ending;
    if (ended == null) {
      runs.add(request.runId, listener);
      send(worker -> worker.run(request));
    } else {
      Threads.BACKGROUND.execute(() -> listener.ended(ended.status, ended.failure, Names.NONE));
    }
  }

  public void cancel(String runId) {
    send(worker -> worker.cancel(runId));
  }

  private synchronized void send(Connection.Call<WorkerService.Iface> call) {
    if (ending == null) {
      sender.execute(
          () -> {
            try {
              connection.get().send(call);
            } catch (InterruptedException | ExecutionException ended) {
              // The run has already been told why.
            }
          });
    }
  }

  private void serve(ServerSocket listener, String secret) {
    String what = "did not start";
    try {
      Connection<WorkerService.Iface> accepted = accept(listener, secret);
      connection.complete(accepted);
      what = "stopped, and its variables are gone";
      accepted.serve(new ServerService.Processor<>(runs));
    } catch (IOException | RuntimeException failure) {
      if (alive && !(failure instanceof SocketException)) {
        LOG.warn("Giving up on the {} worker", name, failure);
        process.terminate();
      }
    } finally {
      alive = false;
      String message =
          "The %s interpreter %s. The next run starts a new one.\n%s"
              .formatted(name, what, process.explainExit());
      if (end(Status.FAILED, message)) {
        LOG.warn(message);
      }
    }
  }

  /** Strangers are checked side by side, so none can keep the worker itself waiting. */
  private Connection<WorkerService.Iface> accept(ServerSocket listener, String secret)
      throws IOException {
    CompletableFuture<Connection<WorkerService.Iface>> proven = new CompletableFuture<>();
    process.onExit(() -> close(listener));
    try (listener) {
      listener.setSoTimeout(CONNECT_SECONDS * 1000);
      while (true) {
        Socket socket = listener.accept();
        Threads.BACKGROUND.execute(
            () -> {
              try {
                Handshake.SERVER.perform(socket, secret);
                proven.complete(new Connection<>(socket, WorkerService.Client::new));
                close(listener);
              } catch (IOException refused) {
                close(socket);
              }
            });
      }
    } catch (IOException closed) {
      if (proven.isDone()) {
        return proven.join();
      }
      throw closed;
    }
  }

  private static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException failure) {
      LOG.debug("Cannot close a socket", failure);
    }
  }

  /** Ends the worker's runs as cancelled, and returns when its process is gone. */
  void stop(String reason) {
    alive = false;
    end(Status.CANCELLED, reason);
    process.terminate();
  }

  /** The first reason for the end is the one that stands. */
  private boolean end(Status status, String message) {
    synchronized (this) {
      if (ending != null) {
        return false;
      }
      ending = new Ending(status, Failure.of(message));
      sender.shutdownNow();
    }
    runs.endAll(status, Failure.of(message));
    return true;
  }
}
