package aloft.server.api.routes;

import static aloft.server.api.http.Routes.READER;
import static aloft.server.api.http.Routes.USER;
import static aloft.server.api.http.Routes.WRITER;
import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.NOTHING_TO_COMMIT;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import aloft.server.api.http.BodyFields;
import aloft.server.api.http.Call;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Services;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.revision.Checkpoint;
import aloft.server.notes.revision.Difference;
import aloft.server.platform.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The calls about a note's revisions that the app makes. */
public record HistoryRoutes(Services services) {
  private static final String ALL = "/api/v1/notes/{note}/revisions";
  private static final String ONE = ALL + "/{revision}";

  public void addTo(Routes routes) {
    routes.query(GET, ALL, READER, call -> services.revisions().list(call.noteId()));
    routes.query(
        POST, ALL, WRITER, BodyFields.named("message").orReply(Checkpoint.class), this::save);
    routes.query(
        POST, "/api/v1/trash/preview", USER, BodyFields.named("noteIds"), this::previewDeletion);
    routes.query(GET, ONE, READER, this::read);
    routes.query(
        GET,
        ONE + "/outputs/{output}",
        READER,
        call -> read(call).storedOutput(call.inPath("output")));
    routes.query(GET, ONE + "/differences", READER, this::differences);
    routes.command(POST, ONE + "/restore", WRITER, BodyFields.named("paragraphId"), this::restore);
    routes.query(
        POST,
        ONE + "/paragraphs/{paragraph}/outputs/{index}/rows",
        READER,
        TableRoutes.QUERY_FIELDS,
        call -> TableRoutes.queryPast(services.tables(), read(call), call));
  }

  /** The organizer checks that the caller owns each of the notes. */
  private Map<String, Boolean> previewDeletion(Call call) {
    List<NoteId> ids = Json.texts(call.body(), "noteIds").stream().map(NoteId::new).toList();
    return Map.of("revisionsRemain", services.organizer(call.user()).wouldLeaveRevisions(ids));
  }

  private String save(Call call) {
    return services
        .revisions()
        .save(call.noteId(), Call.requiredText(call.body(), "message"), call.user())
        .orElseThrow(
            () -> NOTHING_TO_COMMIT.because("Nothing has changed since the last revision."));
  }

  private Note read(Call call) {
    return services.revisions().read(call.noteId(), call.inPath("revision"));
  }

  private List<Difference> differences(Call call) {
    return switch (Objects.requireNonNullElse(call.request().queryParam("with"), "current")) {
      case "current" -> services.revisions().changesSince(call.noteId(), call.inPath("revision"));
      case "previous" -> services.revisions().changesIn(call.noteId(), call.inPath("revision"));
      default -> throw BAD_REQUEST.because("\"with\" has to be current or previous.");
    };
  }

  private void restore(Call call) {
    ParagraphId only = Call.text(call.body(), "paragraphId").map(ParagraphId::new).orElse(null);
    services.reverter(call.user()).revert(call.noteId(), call.inPath("revision"), only);
  }
}
