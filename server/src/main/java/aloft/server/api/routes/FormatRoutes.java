package aloft.server.api.routes;

import static aloft.server.api.http.Routes.OWNER;
import static aloft.server.api.http.Routes.READER;
import static aloft.server.api.http.Routes.USER;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.PUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.api.http.BodyFields;
import aloft.server.api.http.Call;
import aloft.server.api.http.ReplyStream;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Organizer;
import aloft.server.api.service.Services;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.text.TextWriter;
import java.util.List;
import java.util.Map;

/** The calls that change the format in which notes are stored, and that export a note as text. */
public record FormatRoutes(Services services) {
  private static final String FORMAT = "format";
  private static final String OF_NOTE = "/api/v1/notes/{note}/format";

  public void addTo(Routes routes) {
    routes.query(GET, OF_NOTE, READER, call -> Map.of(FORMAT, owner(call).summary().format()));
    routes.query(
        PUT,
        OF_NOTE,
        OWNER,
        BodyFields.named(FORMAT),
        call -> convert(call, List.of(call.noteId())));
    routes.query(
        PUT,
        "/api/v1/folders/format",
        USER,
        BodyFields.named("folder", FORMAT),
        this::convertFolder);
    routes.file("/api/v1/notes/{note}/markdown", READER, this::export);
  }

  private NoteOwner owner(Call call) {
    return services.notebook().owner(call.noteId());
  }

  private Object convertFolder(Call call) {
    NotePath folder = NotePath.parse(Call.requiredText(call.body(), "folder"));
    return convert(call, services.organizer(call.user()).notesIn(folder));
  }

  private Organizer.Converted convert(Call call, List<NoteId> ids) {
    NoteFormat format = NoteFormat.named(Call.requiredText(call.body(), FORMAT));
    return services.organizer(call.user()).convert(ids, format);
  }

  private void export(Call call) {
    byte[] markdown = TextWriter.export(owner(call).note()).getBytes(UTF_8);
    ReplyStream.send(call.request(), "text/plain; charset=utf-8", out -> out.write(markdown));
  }
}
