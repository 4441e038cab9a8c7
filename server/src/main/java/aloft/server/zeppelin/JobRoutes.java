package aloft.server.zeppelin;

import static aloft.server.auth.Access.ADMIN;
import static aloft.server.common.Refusal.Reason.BAD_REQUEST;
import static aloft.server.zeppelin.Requests.body;
import static aloft.server.zeppelin.Requests.noteId;
import static aloft.server.zeppelin.Requests.paragraphId;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;

import aloft.server.note.Note;
import aloft.server.note.Paragraph;
import aloft.server.notebook.Notebook;
import aloft.server.run.RunResult;
import aloft.server.run.Runner;
import aloft.server.web.Routes;
import io.javalin.http.Context;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Zeppelin's calls that start, watch and stop runs. */
record JobRoutes(Notebook notebook, Runner runner) {
  private static final String NOTE = "/api/notebook/job/{note}";
  private static final String PARAGRAPH = NOTE + "/{paragraph}";

  @SuppressWarnings("FutureReturnValueIgnored") // These callers ask for the status later.
  void addTo(Routes routes) {
    routes.later(POST, NOTE, ADMIN, this::runAll);
    routes.query(GET, NOTE, ADMIN, (request, user) -> Replies.job(note(request)));
    routes.command(DELETE, NOTE, ADMIN, (request, user) -> runner.cancelAll(note(request).id()));
    routes.command(POST, PARAGRAPH, ADMIN, this::run);
    routes.query(GET, PARAGRAPH, ADMIN, (request, user) -> Replies.job(paragraph(request)));
    routes.command(
        DELETE,
        PARAGRAPH,
        ADMIN,
        (request, user) -> runner.cancel(noteId(request), paragraph(request).id()));
    routes.later(
        POST,
        "/api/notebook/run/{note}/{paragraph}",
        ADMIN,
        (request, user) ->
            run(request, user).thenApply(result -> Optional.of(Replies.result(result))));
    routes.command(
        PUT,
        "/api/interpreter/setting/restart/{setting}",
        ADMIN,
        (request, user) -> runner.restart(request.pathParam("setting")));
  }

  private Note note(Context request) {
    return notebook.owner(noteId(request)).note();
  }

  private Paragraph paragraph(Context request) {
    return note(request).paragraph(paragraphId(request));
  }

  private CompletableFuture<RunResult> run(Context request, String user) {
    refuseUnsupported(request);
    return runner.run(noteId(request), paragraphId(request), user);
  }

  private CompletableFuture<Optional<Object>> runAll(Context request, String user) {
    refuseUnsupported(request);
    CompletableFuture<?> ended = runner.runAll(noteId(request), user);
    return Boolean.parseBoolean(request.queryParam("blocking"))
        ? ended.thenApply(nothing -> Optional.empty())
        : CompletableFuture.completedFuture(Optional.empty());
  }

  /** To run without these would give a result that only looks like the one asked for. */
  private static void refuseUnsupported(Context request) {
    if (!body(request).path("params").isEmpty()) {
      throw BAD_REQUEST.because("Aloft has no forms, so it cannot run with \"params\".");
    }
    if (Boolean.parseBoolean(request.queryParam("isolated"))) {
      throw BAD_REQUEST.because("Aloft's interpreters are shared. Leave out isolated=true.");
    }
  }
}
