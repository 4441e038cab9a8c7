package aloft.server.api.zeppelin.socket;

import static aloft.server.api.http.Call.requiredText;
import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.api.Completions;
import aloft.api.Form;
import aloft.server.access.auth.Access;
import aloft.server.access.auth.Level;
import aloft.server.api.http.Call;
import aloft.server.api.service.Services;
import aloft.server.api.zeppelin.json.CompoundOperation;
import aloft.server.api.zeppelin.json.Fields;
import aloft.server.api.zeppelin.json.ParagraphFields;
import aloft.server.api.zeppelin.json.SettingJson;
import aloft.server.api.zeppelin.rest.JobRoutes;
import aloft.server.execution.paragraph.Languages;
import aloft.server.execution.paragraph.Params;
import aloft.server.execution.run.CodeAssistant;
import aloft.server.notes.format.FormsJson;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Edit;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Operation;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.SetAnswer;
import aloft.server.platform.Json;
import aloft.server.platform.Threads;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Carries out the messages to {@code /ws} that are about paragraphs. */
record ParagraphMessages(Services services, IncomingMessage message) {
  private static final String TEXT = "paragraph";

  private static ParagraphId id(JsonNode described) {
    return new ParagraphId(requiredText(described, "id"));
  }

  /** Refuses one that the note does not have. */
  private ParagraphId existingId() {
    return message.owner().note().paragraph(id(message.data())).id();
  }

  private static Operation edit(JsonNode described) {
    return ParagraphFields.read(described, TEXT).edit(id(described));
  }

  private int number(String key) {
    return Fields.number(message.data(), key)
        .orElseThrow(() -> BAD_REQUEST.because("\"" + key + "\" is missing."));
  }

  void commit() {
    message.apply(new CompoundOperation(List.of(edit(message.data()), this::answer)));
  }

  /** Only forms that are shown, since the value of another might be a password. */
  private Operation.Outcome answer(Note note) {
    ParagraphId id = id(message.data());
    Map<String, List<String>> values =
        FormsJson.readValues(Fields.object(message.data(), "params"));
    List<String> shown = note.forms(id).fields().stream().map(Form::name).toList();
    return new CompoundOperation(
            values.entrySet().stream()
                .filter(value -> shown.contains(value.getKey()))
                .map(
                    value ->
                        new SetAnswer(id, value.getKey(), Answer.checked(value.getValue(), true)))
                .toList())
        .applyTo(note);
  }

  void insert() {
    message.apply(
        ParagraphFields.read(message.data(), TEXT)
            .insertion(ParagraphId.random(), Fields.number(message.data(), "index")));
  }

  void move() {
    message.apply(new Edit.MoveParagraph(id(message.data()), number("index")));
  }

  void remove() {
    message.apply(new Edit.RemoveParagraph(id(message.data())));
  }

  void clearOutput() {
    message.apply(new Edit.ClearOutputs(id(message.data())));
  }

  void cancel() {
    services.runner().cancel(message.noteId(), existingId());
  }

  void run() {
    ObjectNode data = message.data();
    Params params = JobRoutes.params(data);
    Object unused =
        services.runner().run(message.principal(), edited(edit(data)), id(data), params);
  }

  /** Those that are listed, in that order, or else all. */
  void runAll() {
    if (!message.data().hasNonNull("paragraphs")) {
      Object unused =
          services.runner().runAll(message.principal(), JobRoutes.params(message.data()));
      return;
    }
    Map<ParagraphId, Params> params = new LinkedHashMap<>();
    List<Operation> edits = new ArrayList<>();
    for (JsonNode described : listedParagraphs()) {
      params.put(id(described), JobRoutes.params(described));
      edits.add(edit(described));
    }
    Note note = edited(new CompoundOperation(edits));
    List<Paragraph> chosen = params.keySet().stream().map(note::paragraph).toList();
    Object unused =
        services
            .runner()
            .runAll(
                message.principal(),
                note.withParagraphs(chosen),
                id -> params.getOrDefault(id, Params.NONE));
  }

  /** Zeppelin's own pages send the array inside a string. */
  private List<JsonNode> listedParagraphs() {
    ObjectNode data = message.data();
    if (data.path("paragraphs").isString()) {
      try {
        data.set("paragraphs", Json.MAPPER.readTree(Json.text(data, "paragraphs")));
      } catch (JacksonException invalid) {
        throw BAD_REQUEST.because(
            "\"paragraphs\" is not valid JSON: " + invalid.getOriginalMessage());
      }
    }
    return Fields.objects(data, "paragraphs");
  }

  /**
   * Clients send a paragraph's text with each run, so only one that differs needs a writer. Returns
   * the note as this very edit left it, whatever others send at the same time.
   */
  private Note edited(Operation edit) {
    Note current = message.owner().note();
    if (edit.applyTo(current).changes().isEmpty()) {
      return current;
    }
    services.permissions().admit(message.user(), new Access.OnNote(current.id(), Level.WRITE));
    AtomicReference<Note> result = new AtomicReference<>(current);
    message.applyBeforeRun(
        note -> {
          Operation.Outcome outcome = edit.applyTo(note);
          result.set(outcome.next());
          return outcome;
        });
    return Objects.requireNonNull(result.get());
  }

  void complete() {
    ParagraphId id = existingId();
    String text = requiredText(message.data(), "buf");
    int cursor = number("cursor");
    if (cursor < 0 || cursor > text.length()) {
      throw BAD_REQUEST.because("\"cursor\" has to be an offset in \"buf\".");
    }
    // The messages after it must not wait for a worker that is busy.
    Threads.BACKGROUND.execute(
        () -> message.socket().handle(message.id(), () -> sendCompletions(id, text, cursor)));
  }

  private void sendCompletions(ParagraphId id, String text, int cursor) {
    Completions found =
        new CodeAssistant(services.runner(), message.principal()).complete(id, text, cursor);
    String typed = text.substring(Math.max(0, Math.min(found.from(), cursor)), cursor);
    ObjectNode reply = Json.object().put("id", id.value());
    ArrayNode items = reply.putArray("completions");
    for (Completions.Item item : found.items()) {
      if (item.text().regionMatches(true, 0, typed, 0, typed.length())) {
        items
            .addObject()
            .put("name", item.text())
            .put("value", item.text())
            .put("meta", item.detail().isEmpty() ? SettingJson.lower(item.kind()) : item.detail());
      }
    }
    message.reply(Frame.COMPLETION_LIST, reply);
  }

  void sendEditor() {
    String text = Call.text(message.data(), "paragraphText").orElse("");
    String language =
        Languages.of(text, message.owner().note().interpreters(), services.settings().outlines());
    message.reply(
        Frame.EDITOR_SETTING,
        Json.object()
            .put("paragraphId", requiredText(message.data(), "paragraphId"))
            .set("editor", SettingJson.writeEditor(language)));
  }
}
