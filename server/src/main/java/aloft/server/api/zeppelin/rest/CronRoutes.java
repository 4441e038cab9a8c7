package aloft.server.api.zeppelin.rest;

import static aloft.server.api.http.Routes.OWNER;
import static aloft.server.api.http.Routes.READER;
import static aloft.server.api.http.Routes.RUNNER;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import aloft.server.api.http.Call;
import aloft.server.api.http.Routes;
import aloft.server.execution.schedule.Schedules;
import aloft.server.notes.format.TimingJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.SetStored;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.Json;
import tools.jackson.databind.node.ObjectNode;

/** Zeppelin's calls about a schedule. Workers are always released, so that flag is only kept. */
public record CronRoutes(Notebook notebook, Schedules schedules) {
  private static final String CRON = "/api/notebook/cron/{note}";
  private static final String RELEASE = "releaseResource";
  private static final String STORED_RELEASE = "releaseresource";

  public void addTo(Routes routes) {
    routes.command(POST, CRON, RUNNER, this::set);
    routes.query(GET, CRON, READER, call -> reply(notebook.owner(call.noteId()).note()));
    routes.command(DELETE, CRON, OWNER, call -> schedules.remove(call.noteId(), call.user()));
  }

  private void set(Call call) {
    NoteOwner owner = notebook.owner(call.noteId());
    ObjectNode body = call.body();
    String cron = Call.requiredText(body, "cron").strip();
    schedules.setCron(call.noteId(), cron, call.user());
    boolean release = body.path(RELEASE).asBoolean(false);
    owner.apply(
        new SetStored(file -> Json.child(file, "config").put(STORED_RELEASE, release)),
        call.user());
  }

  private static ObjectNode reply(Note note) {
    boolean release = note.stored().path("config").path(STORED_RELEASE).asBoolean(false);
    return TimingJson.read(note)
        .filter(timing -> !timing.cron().isEmpty())
        .map(timing -> Json.object().put("cron", timing.cron()).put(RELEASE, release))
        .orElseGet(Json::object);
  }
}
