package aloft.server.api.routes;

import static aloft.server.api.http.Routes.ADMIN;
import static aloft.server.api.http.Routes.USER;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import aloft.server.access.audit.AuditEvent;
import aloft.server.access.auth.Level;
import aloft.server.access.auth.Permissions;
import aloft.server.api.http.BodyFields;
import aloft.server.api.http.Call;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Services;
import aloft.server.notes.revision.GitStatus;
import aloft.server.notes.revision.GitSync;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** The calls about the notes folder's git repository. */
public final class GitRoutes {
  private final Services services;
  private final GitSync git;

  public GitRoutes(Services services) {
    this.services = services;
    git = new GitSync(services.notebook(), services.revisions());
  }

  public void addTo(Routes routes) {
    routes.query(GET, "/api/v1/git", USER, this::status);
    routes.command(
        POST,
        "/api/v1/git/commit",
        ADMIN,
        BodyFields.named("files", "message"),
        call ->
            git.commit(
                Call.texts(call.body(), "files"),
                Call.requiredText(call.body(), "message"),
                call.user()));
    routes.query(
        POST, "/api/v1/git/pull", ADMIN, call -> recorded(AuditEvent.GIT_PULL, call, git::pull));
    routes.query(
        POST, "/api/v1/git/push", ADMIN, call -> recorded(AuditEvent.GIT_PUSH, call, git::push));
  }

  /** Only admins see the files that are not notes, since those have no rights of their own. */
  private Object status(Call call) {
    Permissions permissions = services.permissions();
    Predicate<GitStatus.UncommittedFile> isVisible =
        change ->
            change.note() == null
                ? permissions.isAdmin(call.user())
                : permissions.level(call.user(), change.note().id()).includes(Level.READ);
    return new Routes.WithMessage("", git.status().map(all -> all.only(isVisible)).orElse(null));
  }

  private GitSync.SyncResult recorded(
      AuditEvent event, Call call, Function<String, GitSync.SyncResult> action) {
    GitSync.SyncResult result = action.apply(call.user());
    services.accounts().audit.record(event, call.user(), Map.of("commits", result.commits() + ""));
    return result;
  }
}
