package aloft.server.launch;

import static aloft.server.common.Refusal.Reason.CONFLICT;
import static aloft.server.common.Refusal.Reason.INTERNAL_SERVER_ERROR;
import static aloft.server.common.Refusal.Reason.NOT_FOUND;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import aloft.server.common.Threads;
import aloft.server.store.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One worker for each group, which all notes share. A dead one is replaced on its next use. */
public final class Workers implements AutoCloseable {
  private final List<WorkerCommand> commands;
  private final DataFolder data;
  private final Map<String, Worker> current = new HashMap<>();
  private final Set<Worker> stopping = ConcurrentHashMap.newKeySet();
  private boolean closed;

  public Workers(List<WorkerCommand> commands, DataFolder data) {
    this.commands = commands;
    this.data = data;
  }

  public List<Group> groups() {
    return commands.stream().map(WorkerCommand::group).toList();
  }

  public synchronized Worker of(String group) {
    if (closed) {
      throw CONFLICT.because("The server is stopping.");
    }
    Worker worker = current.get(group);
    if (worker == null || !worker.alive()) {
      try {
        worker = Worker.launch(command(group), data.root(), newLog(group));
      } catch (IOException failure) {
        throw INTERNAL_SERVER_ERROR.because(
            "The %s interpreter cannot be started: %s".formatted(group, failure));
      }
      current.put(group, worker);
    }
    return worker;
  }

  private WorkerCommand command(String group) {
    return commands.stream()
        .filter(command -> command.group().name().equals(group))
        .findFirst()
        .orElseThrow(() -> NOT_FOUND.because("No such interpreter setting: " + group));
  }

  private Path newLog(String group) throws IOException {
    Path log = Files.createDirectories(data.logs()).resolve(group + ".log");
    if (Files.exists(log)) {
      Files.move(log, log.resolveSibling(group + ".previous.log"), REPLACE_EXISTING);
    }
    return log;
  }

  /** The new worker starts while the old one stops. */
  public synchronized void restart(String group) {
    Worker old = current.remove(group);
    if (old != null) {
      stopping.add(old);
      Threads.BACKGROUND.execute(
          () -> {
            old.stop("The " + group + " interpreter was restarted.");
            stopping.remove(old);
          });
    }
    of(group);
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      stopping.addAll(current.values());
    }
    stopping.forEach(worker -> worker.stop("The server was stopped."));
  }
}
