package aloft.server.api.routes;

import static aloft.server.api.http.Routes.READER;
import static aloft.server.api.http.Routes.USER;
import static io.javalin.http.HandlerType.GET;

import aloft.server.api.http.Call;
import aloft.server.api.http.ReplyStream;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Importer;
import aloft.server.api.service.Services;
import aloft.server.notes.format.Engine;
import aloft.server.notes.format.Ipynb;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Notes from the files that people have and as Jupyter's, and the outputs that are on disk. */
public record FileRoutes(Services services) {
  public void addTo(Routes routes) {
    routes.uploadBytes("/api/v1/notes", USER, this::importFile);
    routes.file("/api/v1/notes/{note}/ipynb", READER, this::ipynb);
    routes.query(
        GET,
        "/api/v1/notes/{note}/outputs/{output}",
        READER,
        call -> note(call).storedOutput(call.inPath("output")));
  }

  private Note note(Call call) {
    return services.notebook().owner(call.noteId()).note();
  }

  private Object importFile(Call call, InputStream body) throws IOException {
    String fileName = parameter(call, "fileName");
    String engine = parameter(call, "engine");
    boolean asks = engine.equals("ask");
    Importer.Report report =
        new Importer(services, call.user())
            .importFile(
                fileName,
                body,
                parameter(call, "folder"),
                asks || engine.isEmpty() ? Optional.empty() : Optional.of(Engine.named(engine)),
                asks);
    if (Boolean.parseBoolean(call.request().queryParam("report"))) {
      return report;
    }
    List<NoteId> ids = report.notes().stream().map(Importer.Added::id).toList();
    return new Routes.WithMessage(report.message(), ids.size() == 1 ? ids.get(0) : ids);
  }

  private static String parameter(Call call, String name) {
    return Objects.requireNonNullElse(call.request().queryParam(name), "");
  }

  private void ipynb(Call call) {
    Note note = services.tables().withCharts(note(call));
    ReplyStream.send(call.request(), "text/plain; charset=utf-8", Ipynb.toFile(note));
  }
}
