package aloft.server.api.routes;

import static aloft.server.api.http.Routes.READER;
import static aloft.server.api.http.Routes.USER;
import static io.javalin.http.HandlerType.GET;

import aloft.server.api.http.Call;
import aloft.server.api.http.ReplyStream;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Services;
import aloft.server.notes.format.Engine;
import aloft.server.notes.format.ImportedNote;
import aloft.server.notes.format.Ipynb;
import aloft.server.notes.format.NoteImport;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import java.io.IOException;
import java.io.InputStream;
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

  /** Unlike Zeppelin's import, this finds a path for the note whatever it is called. */
  private Object importFile(Call call, InputStream body) throws IOException {
    String fileName = Objects.requireNonNullElse(call.request().queryParam("fileName"), "");
    Optional<Engine> engine =
        Optional.ofNullable(call.request().queryParam("engine")).map(Engine::named);
    NoteImport.Options options =
        new NoteImport.Options(services.notebook().blobs(), "The file", engine);
    return NoteImport.read(fileName, body, options, read -> add(read.only(), call.user()));
  }

  private NoteId add(ImportedNote note, String user) {
    return services
        .notebook()
        .atFreePath(note.path(), free -> services.importNote(note.toNote(free), user));
  }

  private void ipynb(Call call) {
    Note note = services.tables().withCharts(note(call));
    ReplyStream.send(call.request(), "text/plain; charset=utf-8", Ipynb.toFile(note));
  }
}
