package aloft.server.api.zeppelin.rest;

import static aloft.server.api.http.Call.requiredText;
import static aloft.server.api.http.Routes.OWNER;
import static aloft.server.api.http.Routes.READER;
import static aloft.server.api.http.Routes.USER;
import static aloft.server.api.http.Routes.WRITER;
import static aloft.server.platform.ApiException.Reason.NOTE_NOT_FOUND;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;

import aloft.server.access.auth.Level;
import aloft.server.api.http.Call;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Services;
import aloft.server.api.zeppelin.json.CompoundOperation;
import aloft.server.api.zeppelin.json.Fields;
import aloft.server.api.zeppelin.json.NewNotes;
import aloft.server.api.zeppelin.json.ReplyJson;
import aloft.server.notes.format.ImportedNote;
import aloft.server.notes.format.NoteImport;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Edit;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.NoteSummary;
import aloft.server.notes.model.Operation;
import aloft.server.notes.notebook.Notebook;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Zeppelin's calls on whole notes. */
public record NoteRoutes(Services services, Notebook notebook) {
  public void addTo(Routes routes) {
    ListReply list = new ListReply();
    routes.query(GET, "/api/notebook", USER, call -> list.of(services.notesOf(call.user())));
    routes.query(POST, "/api/notebook", USER, call -> newNotes(call).create(call.body()));
    routes.query(POST, "/api/notebook/getByPath", USER, this::byPath);
    routes.upload("/api/notebook/import", USER, this::importNote);
    routes.query(
        GET,
        "/api/notebook/export/{note}",
        READER,
        call -> new StreamedString(NoteJson.toFile(note(call))));
    routes.query(GET, "/api/notebook/{note}", READER, call -> read(call, call.noteId()));
    routes.command(
        DELETE, "/api/notebook/{note}", OWNER, call -> services.deleteNote(call.noteId()));
    routes.command(PUT, "/api/notebook/{note}/rename", OWNER, call -> rename(call));
    routes.command(
        PUT,
        "/api/notebook/{note}/clear",
        WRITER,
        call -> notebook.owner(call.noteId()).apply(NoteRoutes::clearOutputs));
  }

  private Note note(Call call) {
    return notebook.owner(call.noteId()).note();
  }

  private NewNotes newNotes(Call call) {
    return new NewNotes(services, call.user());
  }

  private ObjectNode read(Call call, NoteId id) {
    if (Fields.flagInQuery(call, "reload")) {
      notebook.reload(id);
    }
    return ReplyJson.to(call).note(notebook.owner(id).note());
  }

  private ObjectNode byPath(Call call) {
    NotePath path = NotePath.parse(requiredText(call.body(), "notePath"));
    NoteId id =
        notebook.at(path).stream()
            .map(NoteSummary::id)
            .filter(each -> services.permissions().level(call.user(), each).includes(Level.READ))
            .findFirst()
            .orElseThrow(() -> NOTE_NOT_FOUND.because("No such note: " + path));
    return read(call, id);
  }

  private Routes.WithMessage importNote(Call call, ObjectNode file) {
    NoteImport.Options options =
        new NoteImport.Options(notebook.blobs(), "The file", Optional.empty(), true);
    ImportedNote read = NoteImport.fromJson("", file, options);
    if (file.has("name")) {
      read.file().set("name", file.get("name"));
    }
    return new Routes.WithMessage(
        String.join("\n", read.warnings()),
        newNotes(call).importFile(read.file(), Fields.inQuery(call, "notePath")));
  }

  private void rename(Call call) {
    notebook.move(call.noteId(), NotePath.parse(requiredText(call.body(), "name")));
  }

  public static Operation.Outcome clearOutputs(Note note) {
    return new CompoundOperation(
            note.paragraphs().stream().map(each -> new Edit.ClearOutputs(each.id())).toList())
        .applyTo(note);
  }
}
