package aloft.server.api.routes;

import static aloft.server.api.http.Routes.READER;
import static aloft.server.api.http.Routes.RUNNER;
import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import aloft.server.api.http.Call;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Services;
import aloft.server.execution.paragraph.Params;
import aloft.server.execution.run.StaleRuns;
import aloft.server.execution.stale.Plan.Goal;
import aloft.server.execution.stale.Staleness;
import aloft.server.notes.model.ParagraphId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A note's stale marks, and the runs that clear them. */
public record StaleRoutes(Services services) {
  private static final String PATH = "/api/v1/notes/{note}/stale";

  private record StaleRequest(Goal goal, @Nullable ParagraphId paragraphId) {
    static StaleRequest of(Call call) {
      String needs = call.request().queryParam("needs");
      String dependents = call.request().queryParam("dependents");
      if (needs != null && dependents != null) {
        throw BAD_REQUEST.because("Give either needs or dependents, not both.");
      }
      if (needs != null) {
        return new StaleRequest(Goal.NEEDS, new ParagraphId(needs));
      }
      return dependents == null
          ? new StaleRequest(Goal.STALE, null)
          : new StaleRequest(Goal.DEPENDENTS, new ParagraphId(dependents));
    }
  }

  public void addTo(Routes routes) {
    routes.query(GET, PATH, READER, this::marks);
    routes.query(GET, PATH + "/plan", RUNNER, this::plan);
    routes.later(POST, PATH + "/run", RUNNER, this::run);
  }

  private List<?> marks(Call call) {
    return new Staleness(
            services.notebook().owner(call.noteId()).note(),
            services.runner().includes.seenBy(call.user()))
        .marks();
  }

  private Object plan(Call call) {
    StaleRequest command = StaleRequest.of(call);
    return new StaleRuns(services.runner())
        .plan(call.principal(), command.goal, command.paragraphId);
  }

  private CompletableFuture<Optional<Object>> run(Call call) {
    StaleRequest command = StaleRequest.of(call);
    StaleRuns.StartedPlan started =
        new StaleRuns(services.runner())
            .run(call.principal(), command.goal, command.paragraphId, Params.NONE);
    if ("false".equals(call.request().queryParam("wait"))) {
      return CompletableFuture.completedFuture(Optional.of(started.plan()));
    }
    return started
        .end()
        .thenApply(
            finished -> Optional.of(Map.of("steps", started.plan().steps(), "finished", finished)));
  }
}
