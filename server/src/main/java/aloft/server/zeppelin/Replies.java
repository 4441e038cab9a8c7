package aloft.server.zeppelin;

import aloft.server.common.Json;
import aloft.server.format.NoteJson;
import aloft.server.format.ParagraphJson;
import aloft.server.format.RunJson;
import aloft.server.note.Note;
import aloft.server.note.Output;
import aloft.server.note.Paragraph;
import aloft.server.note.RunState;
import aloft.server.run.RunResult;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Notes, paragraphs and runs in the shapes that Zeppelin's clients read. */
final class Replies {
  private static final DateTimeFormatter JOB_TIME =
      DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss zzz yyyy", Locale.US)
          .withZone(ZoneId.systemDefault());

  private Replies() {}

  static ObjectNode note(Note note) {
    ObjectNode reply = NoteJson.writeHeader(note).put("path", note.path().value());
    Json.child(reply, "info").put("isRunning", note.busy());
    ArrayNode paragraphs = reply.putArray(NoteJson.PARAGRAPHS);
    note.paragraphs().forEach(paragraph -> paragraphs.add(paragraph(paragraph)));
    return reply;
  }

  static ObjectNode paragraph(Paragraph paragraph) {
    return ParagraphJson.write(paragraph).put("status", status(paragraph));
  }

  private static String status(Paragraph paragraph) {
    return paragraph.busy() && !paragraph.running()
        ? "PENDING"
        : RunJson.statusName(paragraph.run());
  }

  static ObjectNode result(RunResult result) {
    ObjectNode reply = RunJson.results(result.status(), result.outputs());
    reply.path("msg").forEach(output -> ((ObjectNode) output).retain("type", "data"));
    return reply;
  }

  static ObjectNode job(Note note) {
    ObjectNode reply = Json.object().put("id", note.id().value()).put("isRunning", note.busy());
    ArrayNode paragraphs = reply.putArray(NoteJson.PARAGRAPHS);
    note.paragraphs().forEach(paragraph -> paragraphs.add(job(paragraph)));
    return reply;
  }

  static ObjectNode job(Paragraph paragraph) {
    RunState run = paragraph.run();
    String status = status(paragraph);
    ObjectNode reply = Json.object().put("id", paragraph.id().value()).put("status", status);
    if (run != null && !status.equals("PENDING")) {
      putTime(reply, "started", run.startedAt());
      putTime(reply, "finished", run.endedAt());
    }
    if (status.equals("ERROR")) {
      paragraph.outputs().stream()
          .filter(Output.Failure.class::isInstance)
          .forEach(failure -> reply.put("errorMessage", ((Output.Failure) failure).message()));
    }
    return reply.put("progress", run == null || paragraph.busy() ? "0" : "100");
  }

  private static void putTime(ObjectNode reply, String key, @Nullable Long time) {
    if (time != null) {
      reply.put(key, JOB_TIME.format(Instant.ofEpochMilli(time)));
    }
  }
}
