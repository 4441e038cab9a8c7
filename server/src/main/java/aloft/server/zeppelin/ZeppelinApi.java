package aloft.server.zeppelin;

import static aloft.server.auth.Access.ADMIN;
import static io.javalin.http.HandlerType.GET;

import aloft.server.common.Json;
import aloft.server.common.Version;
import aloft.server.notebook.Notebook;
import aloft.server.run.Runner;
import aloft.server.web.Routes;

/** Zeppelin's REST API, over the same operations that the web app uses. */
public record ZeppelinApi(Notebook notebook, Runner runner) {
  public void addTo(Routes routes) {
    routes.query(
        GET,
        "/api/version",
        ADMIN,
        (request, user) -> Json.object().put("version", Version.current()));
    // The first route that fits is taken, and "job" would fit as a note's id.
    new JobRoutes(notebook, runner).addTo(routes);
    new NoteRoutes(notebook).addTo(routes);
    new ParagraphRoutes(notebook).addTo(routes);
  }
}
