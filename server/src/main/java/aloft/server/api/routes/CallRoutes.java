package aloft.server.api.routes;

import static aloft.server.api.http.Routes.READER;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import aloft.server.api.http.Call;
import aloft.server.api.http.Routes;
import aloft.server.execution.run.CalledNotes;
import aloft.server.notes.model.Note;
import aloft.server.notes.notebook.Notebook;
import aloft.server.results.table.Tables;

/** The outputs of the runs that other notes have started with {@code z.call}. */
public record CallRoutes(Notebook notebook, CalledNotes calls, Tables tables) {
  private static final String PATH = "/api/v1/notes/{note}/calls/{call}";

  public void addTo(Routes routes) {
    routes.query(GET, PATH, READER, call -> calls.info(call.noteId(), call.inPath("call")));
    routes.query(GET, PATH + "/note", READER, this::outputs);
    routes.query(
        GET,
        PATH + "/outputs/{output}",
        READER,
        call -> outputs(call).storedOutput(call.inPath("output")));
    routes.query(
        POST,
        PATH + "/paragraphs/{paragraph}/outputs/{index}/rows",
        READER,
        call -> TableRoutes.queryPast(tables, outputs(call), call));
  }

  private Note outputs(Call call) {
    return calls.outputs(notebook.owner(call.noteId()), call.inPath("call"));
  }
}
