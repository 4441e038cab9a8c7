package aloft.worker;

import aloft.api.InterpreterGroup;
import aloft.protocol.Agreed;
import aloft.protocol.Connection;
import aloft.protocol.generated.Configuration;
import aloft.protocol.generated.RunRequest;
import aloft.protocol.generated.ServerService;
import aloft.protocol.generated.WorkerService;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Carries out the server's calls. They come one at a time, and only from the latest connection. */
final class Host implements WorkerService.Iface {
  private final InterpreterGroup group;
  private final OutputCapture capture;
  private final Lifetime lifetime;
  private final Reports reports = new Reports();
  private final Map<Address, Lane> lanes = new HashMap<>();
  private Configuration configuration = new Configuration();
  private boolean used;

  private record Address(String sessionId, String interpreter) {}

  Host(InterpreterGroup group, OutputCapture capture, Lifetime lifetime) {
    this.group = group;
    this.capture = capture;
    this.lifetime = lifetime;
  }

  /** Takes over from the connection before, which a broken network may have left half open. */
  void serve(Connection<ServerService.Iface> server) {
    reports.disconnect();
    synchronized (this) {
      lifetime.connected();
      reports.connect(server);
      server.serve(new WorkerService.Processor<>(this));
      // A spare has nothing to keep.
      lifetime.disconnected(used ? configuration.orphanSeconds : 0);
    }
  }

  @Override
  public void attach(Configuration given) {
    if (!configuration.isSetProperties()) {
      configuration = given;
      lifetime.guard(
          () -> group.start(Path.of(System.getenv(Agreed.DATA_VARIABLE)), given.properties));
      lifetime.closeAtExit(group);
    }
    reports.replay();
  }

  @Override
  public void run(RunRequest request) {
    used = true;
    ActiveRun run = new ActiveRun(request, reports.open(request.runId, request.ticket));
    lanes.computeIfAbsent(new Address(request.sessionId, request.interpreter), this::lane).add(run);
  }

  private Lane lane(Address address) {
    return new Lane(
        () -> group.open(address.interpreter, address.sessionId),
        configuration.precode.getOrDefault(address.interpreter, ""),
        capture);
  }

  @Override
  public void cancel(String runId) {
    lanes.values().forEach(lane -> lane.cancel(runId::equals));
  }

  @Override
  public void forget(String runId) {
    reports.forget(runId);
  }

  @Override
  public void closeSession(String sessionId) {
    for (Address address : Map.copyOf(lanes).keySet()) {
      Lane lane = address.sessionId.equals(sessionId) ? lanes.remove(address) : null;
      if (lane != null) {
        lane.close(this::measureAfterCollecting);
      }
    }
  }

  /** The JVM gives memory back only when it collects, and an idle one never does. */
  private void measureAfterCollecting() {
    System.gc();
    measure();
  }

  @Override
  public void measure() {
    Runtime jvm = Runtime.getRuntime();
    reports.send(server -> server.measured(jvm.totalMemory() - jvm.freeMemory(), jvm.maxMemory()));
  }

  @Override
  public void stop() {
    lifetime.exit(0);
  }
}
