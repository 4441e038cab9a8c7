package aloft.server.zeppelin;

import static aloft.server.auth.Access.ADMIN;
import static aloft.server.common.Refusal.Reason.BAD_REQUEST;
import static aloft.server.zeppelin.Requests.body;
import static aloft.server.zeppelin.Requests.noteId;
import static aloft.server.zeppelin.Requests.text;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.common.Json;
import aloft.server.format.NoteJson;
import aloft.server.note.Edit;
import aloft.server.note.Note;
import aloft.server.note.NoteId;
import aloft.server.note.NotePath;
import aloft.server.note.ParagraphId;
import aloft.server.notebook.NoteOwner;
import aloft.server.notebook.Notebook;
import aloft.server.web.Routes;
import io.javalin.http.Context;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Zeppelin's calls on whole notes. */
record NoteRoutes(Notebook notebook) {
  private static final NotePath UNTITLED = new NotePath("/Untitled Note");

  private record Listed(NoteId id, NotePath path) {}

  void addTo(Routes routes) {
    routes.query(GET, "/api/notebook", ADMIN, (request, user) -> list());
    routes.query(POST, "/api/notebook", ADMIN, (request, user) -> create(body(request)));
    routes.query(POST, "/api/notebook/import", ADMIN, (request, user) -> importNote(request));
    routes.query(
        GET,
        "/api/notebook/export/{note}",
        ADMIN,
        (request, user) -> new String(NoteJson.toFileBytes(note(request)), UTF_8));
    routes.query(
        GET, "/api/notebook/{note}", ADMIN, (request, user) -> Replies.note(note(request)));
    routes.command(
        DELETE, "/api/notebook/{note}", ADMIN, (request, user) -> notebook.delete(noteId(request)));
    routes.command(PUT, "/api/notebook/{note}/rename", ADMIN, (request, user) -> rename(request));
    routes.command(PUT, "/api/notebook/{note}/clear", ADMIN, (request, user) -> clear(request));
  }

  private Note note(Context request) {
    return notebook.owner(noteId(request)).note();
  }

  private List<Listed> list() {
    return notebook.list().stream().map(note -> new Listed(note.id(), note.path())).toList();
  }

  private NoteId create(ObjectNode body) {
    ObjectNode file = Json.object();
    file.put("defaultInterpreterGroup", text(body, "defaultInterpreterGroup").orElse(""));
    ArrayNode paragraphs = file.putArray(NoteJson.PARAGRAPHS);
    if (body.hasNonNull(NoteJson.PARAGRAPHS) && !body.path(NoteJson.PARAGRAPHS).isArray()) {
      throw BAD_REQUEST.because("\"paragraphs\" has to be an array.");
    }
    body.path(NoteJson.PARAGRAPHS).forEach(each -> paragraphs.add(ParagraphRoutes.newEntry(each)));
    if (body.path("addingEmptyParagraph").asBoolean(false)) {
      paragraphs.addObject().put("id", ParagraphId.random().value());
    }
    // Zeppelin called the path "name" up to 0.12.0.
    return add(file, text(body, "notePath").or(() -> text(body, "name")));
  }

  private NoteId importNote(Context request) {
    ObjectNode file = Json.parseObject(request.bodyAsBytes(), "The file");
    return add(
        file, Optional.ofNullable(request.queryParam("notePath")).or(() -> text(file, "name")));
  }

  private NoteId add(ObjectNode file, Optional<String> path) {
    NotePath parsed =
        path.filter(given -> !given.isBlank())
            .map(NotePath::parse)
            .orElseGet(() -> notebook.freePathLike(UNTITLED));
    Note note = NoteJson.read(NoteId.random(), parsed, file);
    notebook.add(note);
    return note.id();
  }

  private void rename(Context request) {
    notebook.move(noteId(request), NotePath.parse(text(body(request), "name").orElse("")));
  }

  private void clear(Context request) {
    NoteOwner owner = notebook.owner(noteId(request));
    owner.note().paragraphs().forEach(each -> owner.apply(new Edit.ClearOutputs(each.id())));
  }
}
