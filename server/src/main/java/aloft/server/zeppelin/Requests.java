package aloft.server.zeppelin;

import static aloft.server.common.Refusal.Reason.BAD_REQUEST;

import aloft.server.common.Json;
import aloft.server.note.NoteId;
import aloft.server.note.ParagraphId;
import io.javalin.http.Context;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the parts that Zeppelin's requests have in common. */
final class Requests {
  private Requests() {}

  static NoteId noteId(Context request) {
    return new NoteId(request.pathParam("note"));
  }

  static ParagraphId paragraphId(Context request) {
    return new ParagraphId(request.pathParam("paragraph"));
  }

  /** The content type is ignored, since Zeppelin's own client does not label its JSON. */
  static ObjectNode body(Context request) {
    byte[] bytes = request.bodyAsBytes();
    return bytes.length == 0 ? Json.object() : Json.parseObject(bytes, "The request's body");
  }

  static Optional<String> text(JsonNode body, String key) {
    if (body.hasNonNull(key) && !body.path(key).isString()) {
      throw BAD_REQUEST.because("\"" + key + "\" has to be a string.");
    }
    return body.path(key).stringValueOpt();
  }

  static int index(String text) {
    if (!text.matches("-?\\d{1,9}")) {
      throw BAD_REQUEST.because("The index has to be a whole number, not '" + text + "'.");
    }
    return Integer.parseInt(text);
  }
}
