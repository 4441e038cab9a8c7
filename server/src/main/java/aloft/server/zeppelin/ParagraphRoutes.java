package aloft.server.zeppelin;

import static aloft.server.auth.Access.ADMIN;
import static aloft.server.common.Refusal.Reason.BAD_REQUEST;
import static aloft.server.zeppelin.Requests.body;
import static aloft.server.zeppelin.Requests.index;
import static aloft.server.zeppelin.Requests.noteId;
import static aloft.server.zeppelin.Requests.paragraphId;
import static aloft.server.zeppelin.Requests.text;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;

import aloft.server.common.Json;
import aloft.server.format.ParagraphJson;
import aloft.server.note.AddParagraph;
import aloft.server.note.Display;
import aloft.server.note.Edit;
import aloft.server.note.Paragraph;
import aloft.server.note.ParagraphId;
import aloft.server.notebook.NoteOwner;
import aloft.server.notebook.Notebook;
import aloft.server.web.Routes;
import io.javalin.http.Context;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Zeppelin's calls on a note's paragraphs. */
record ParagraphRoutes(Notebook notebook) {
  private static final String ALL = "/api/notebook/{note}/paragraph";
  private static final String ONE = ALL + "/{paragraph}";

  void addTo(Routes routes) {
    routes.query(POST, ALL, ADMIN, (request, user) -> add(request));
    routes.query(GET, ONE, ADMIN, (request, user) -> get(request));
    routes.command(PUT, ONE, ADMIN, (request, user) -> update(request));
    routes.command(DELETE, ONE, ADMIN, (request, user) -> remove(request));
    routes.command(POST, ONE + "/move/{index}", ADMIN, (request, user) -> move(request));
  }

  private NoteOwner owner(Context request) {
    return notebook.owner(noteId(request));
  }

  /** The file entry for a paragraph that a request describes. */
  static ObjectNode newEntry(JsonNode described) {
    if (!(described instanceof ObjectNode fields)) {
      throw BAD_REQUEST.because("A paragraph has to be an object, as in {\"text\": \"1 + 1\"}.");
    }
    return fields
        .deepCopy()
        .retain("title", "text", "config")
        .put("id", ParagraphId.random().value());
  }

  private ParagraphId add(Context request) {
    ObjectNode body = body(request);
    ObjectNode entry = newEntry(body);
    Paragraph paragraph = ParagraphJson.read(new ParagraphId(Json.text(entry, "id")), entry);
    owner(request)
        .apply(
            note -> {
              int index =
                  body.hasNonNull("index")
                      ? index(Json.text(body, "index").replaceFirst("\\.0$", ""))
                      : note.paragraphs().size();
              return new AddParagraph(paragraph, index).applyTo(note);
            });
    return paragraph.id();
  }

  private ObjectNode get(Context request) {
    return Replies.paragraph(owner(request).note().paragraph(paragraphId(request)));
  }

  private void update(Context request) {
    NoteOwner owner = owner(request);
    ParagraphId id = paragraphId(request);
    ObjectNode body = body(request);
    Optional<String> title = text(body, "title");
    Optional<String> text = text(body, "text");
    if (title.isEmpty() && text.isEmpty()) {
      throw BAD_REQUEST.because("Give the paragraph's new \"text\", \"title\" or both.");
    }
    text.ifPresent(next -> owner.apply(new Edit.SetText(id, next)));
    title.ifPresent(
        next ->
            owner.apply(
                note -> {
                  Display display = note.paragraph(id).display().withTitle(next);
                  return new Edit.SetDisplay(id, display).applyTo(note);
                }));
  }

  private void remove(Context request) {
    owner(request).apply(new Edit.RemoveParagraph(paragraphId(request)));
  }

  private void move(Context request) {
    owner(request)
        .apply(new Edit.MoveParagraph(paragraphId(request), index(request.pathParam("index"))));
  }
}
