package aloft.server.api.routes;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import aloft.server.access.auth.Accounts;
import aloft.server.api.http.ConnectionLimiter;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Services;
import aloft.server.execution.alert.AlertOutbox;
import aloft.server.execution.run.RunService;
import aloft.server.execution.schedule.ScheduleInfo;
import aloft.server.execution.schedule.ScheduleStatus;
import aloft.server.execution.schedule.ScheduledRun.Verdict;
import aloft.server.execution.schedule.Schedules;
import aloft.server.notes.model.RunState.Status;
import io.javalin.http.HandlerType;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.DiskSpaceMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Figures for Prometheus. They name no note and no user, so any login may read them. */
public final class Metrics {
  private final Services services;
  private final ConnectionLimiter connections;
  private @Nullable Meters meters;

  public Metrics(Services services, ConnectionLimiter connections) {
    this.services = services;
    this.connections = connections;
  }

  public void addTo(Routes routes) {
    routes.raw(
        HandlerType.GET,
        "/metrics",
        Routes.USER,
        call -> call.request().contentType("text/plain; version=0.0.4").result(scrape()));
  }

  private synchronized String scrape() {
    if (meters == null) {
      meters = new Meters();
    }
    return meters.scrape();
  }

  /** A class of its own, so that Micrometer is loaded only if someone asks. */
  private final class Meters {
    private final PrometheusMeterRegistry registry =
        new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    Meters() {
      List.<MeterBinder>of(
              new JvmMemoryMetrics(),
              new JvmThreadMetrics(),
              new ProcessorMetrics(),
              new FileDescriptorMetrics(),
              new UptimeMetrics(),
              new DiskSpaceMetrics(services.notebook().root().toFile()))
          .forEach(binder -> binder.bindTo(registry));
      RunService runs = services.runner();
      gauge("aloft.notes", "Notes", () -> services.notebook().list().size());
      gauge("aloft.sockets", "Open pages and other sockets", connections::taken);
      gauge("aloft.workers", "Workers, with the spares", () -> services.workers().list().size());
      gauge("aloft.runs.active", "Runs that are waiting or running", () -> runs.active().size());
      for (Status status : List.of(Status.FINISHED, Status.FAILED, Status.CANCELLED)) {
        FunctionTimer.builder(
                "aloft.runs",
                runs.metrics,
                metrics -> metrics.count(status),
                metrics -> (double) metrics.nanoseconds(status),
                NANOSECONDS)
            .description("Runs that have ended, from when they were asked for")
            .tag("status", status.name().toLowerCase(Locale.ROOT))
            .register(registry);
      }
      addSchedules(services.schedules());
    }

    private void addSchedules(Schedules schedules) {
      for (Verdict status : EnumSet.complementOf(EnumSet.of(Verdict.RUNNING))) {
        FunctionCounter.builder(
                "aloft.schedule.runs", schedules.history, runs -> (double) runs.count(status))
            .description("Scheduled runs that have ended, and firings that did not run")
            .tag("status", status.name().toLowerCase(Locale.ROOT))
            .register(registry);
      }
      for (ScheduleStatus standing : ScheduleStatus.values()) {
        Gauge.builder("aloft.schedules", () -> count(info -> info.standing() == standing))
            .description("Schedules that are on, paused by a person, or held by the server")
            .tag("standing", standing.name().toLowerCase(Locale.ROOT))
            .register(registry);
      }
      gauge(
          "aloft.schedules.failing",
          "Schedules that are on, and have failed since they last finished",
          () -> count(info -> info.standing() == ScheduleStatus.ON && info.failure() != null));
      AlertOutbox outbox = schedules.alerts.outbox;
      gauge(
          "aloft.alerts.waiting", "Alerts and reports that are not delivered yet", outbox::waiting);
      FunctionCounter.builder("aloft.alerts.delivered", outbox, each -> (double) each.delivered())
          .description("Alerts and reports that were delivered")
          .register(registry);
      FunctionCounter.builder("aloft.alerts.dropped", outbox, each -> (double) each.dropped())
          .description("Alerts and reports that were given up")
          .register(registry);
    }

    private long count(Predicate<ScheduleInfo> which) {
      return services.schedules().all(Accounts.ADMIN).stream().filter(which).count();
    }

    private void gauge(String name, String description, Supplier<Number> value) {
      Gauge.builder(name, value).description(description).register(registry);
    }

    String scrape() {
      return registry.scrape();
    }
  }
}
