package aloft.server.zeppelin;

import static aloft.server.common.Refusal.Reason.BAD_REQUEST;
import static aloft.server.web.Call.text;
import static aloft.server.web.Routes.READER;
import static aloft.server.web.Routes.WRITER;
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
import aloft.server.web.Call;
import aloft.server.web.Routes;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Zeppelin's calls on a note's paragraphs. */
record ParagraphRoutes(Notebook notebook) {
  private static final String ALL = "/api/notebook/{note}/paragraph";
  private static final String ONE = ALL + "/{paragraph}";

  void addTo(Routes routes) {
    routes.query(POST, ALL, WRITER, call -> add(call));
    routes.query(GET, ONE, READER, call -> get(call));
    routes.command(PUT, ONE, WRITER, call -> update(call));
    routes.command(DELETE, ONE, WRITER, call -> remove(call));
    routes.command(POST, ONE + "/move/{index}", WRITER, call -> move(call));
  }

  private NoteOwner owner(Call call) {
    return notebook.owner(call.noteId());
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

  private ParagraphId add(Call call) {
    ObjectNode body = call.body();
    ObjectNode entry = newEntry(body);
    Paragraph paragraph = ParagraphJson.read(new ParagraphId(Json.text(entry, "id")), entry);
    owner(call)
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

  private ObjectNode get(Call call) {
    return Replies.paragraph(owner(call).note().paragraph(call.paragraphId()));
  }

  private void update(Call call) {
    NoteOwner owner = owner(call);
    ParagraphId id = call.paragraphId();
    ObjectNode body = call.body();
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

  private void remove(Call call) {
    owner(call).apply(new Edit.RemoveParagraph(call.paragraphId()));
  }

  private void move(Call call) {
    owner(call).apply(new Edit.MoveParagraph(call.paragraphId(), index(call.inPath("index"))));
  }

  private static int index(String text) {
    if (!text.matches("-?\\d{1,9}")) {
      throw BAD_REQUEST.because("The index has to be a whole number, not '" + text + "'.");
    }
    return Integer.parseInt(text);
  }
}
