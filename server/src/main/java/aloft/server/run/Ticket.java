package aloft.server.run;

import aloft.api.RunFailure.Position;
import aloft.server.common.Json;
import aloft.server.note.ParagraphId;
import aloft.server.pool.Use;

/**
 * Where a run belongs. It travels with the run, so a restarted server can take the run up.
 *
 * @param codeStart where the code starts on the line that the paragraph's prefix ends on
 */
record Ticket(Use use, ParagraphId paragraphId, Position codeStart) {
  static Ticket parse(String text) {
    return Json.MAPPER.readValue(text, Ticket.class);
  }

  String text() {
    return Json.MAPPER.writeValueAsString(this);
  }
}
