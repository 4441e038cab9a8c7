package aloft.server.zeppelin;

import static aloft.server.web.Call.requiredText;
import static aloft.server.web.Routes.ADMIN;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;

import aloft.server.auth.Access;
import aloft.server.auth.Level;
import aloft.server.common.Json;
import aloft.server.note.NoteId;
import aloft.server.pool.Use;
import aloft.server.service.Services;
import aloft.server.setting.Property;
import aloft.server.setting.Setting;
import aloft.server.setting.Settings;
import aloft.server.web.Call;
import aloft.server.web.Routes;
import java.util.Arrays;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Zeppelin's calls on interpreter settings. */
record SettingRoutes(Services services, Settings settings) {
  private static final String ALL = "/api/interpreter/setting";
  private static final String ONE = ALL + "/{setting}";

  void addTo(Routes routes) {
    routes.query(GET, "/api/interpreter", ADMIN, call -> templates());
    routes.query(
        GET,
        "/api/interpreter/property/types",
        ADMIN,
        call -> Arrays.stream(Property.Type.values()).map(SettingJson::lower).toList());
    routes.query(GET, ALL, ADMIN, call -> settings.all().stream().map(this::write).toList());
    routes.query(POST, ALL, ADMIN, call -> create(call.body()));
    routes.query(GET, ONE, ADMIN, call -> write(named(call)));
    routes.query(PUT, ONE, ADMIN, this::update);
    routes.command(DELETE, ONE, ADMIN, call -> settings.delete(call.inPath("setting")));
    routes.command(
        PUT,
        ALL + "/restart/{setting}",
        call ->
            noteOf(call).<Access>map(id -> new Access.OnNote(id, Level.RUN)).orElse(Access.ADMIN),
        this::restart);
  }

  private Setting named(Call call) {
    return settings.get(call.inPath("setting"));
  }

  private ObjectNode write(Setting setting) {
    return SettingJson.write(setting, settings.group(setting.group()));
  }

  private ObjectNode templates() {
    ObjectNode all = Json.object();
    settings
        .groups()
        .forEach(
            group -> all.set(group.name(), write(Setting.defaultFor(group.name(), group.name()))));
    return all;
  }

  private ObjectNode create(ObjectNode body) {
    Setting base = Setting.defaultFor(requiredText(body, "name"), requiredText(body, "group"));
    settings.create(SettingJson.read(body, base, settings.group(base.group())));
    return write(settings.get(base.name()));
  }

  private ObjectNode update(Call call) {
    Setting base = named(call);
    settings.update(SettingJson.read(call.body(), base, settings.group(base.group())));
    return write(named(call));
  }

  private static Optional<NoteId> noteOf(Call call) {
    return Call.text(call.body(), "noteId").filter(id -> !id.isBlank()).map(NoteId::new);
  }

  private void restart(Call call) {
    String name = call.inPath("setting");
    noteOf(call)
        .ifPresentOrElse(
            noteId -> services.restart(name, new Use(noteId, call.user())),
            () -> services.workers().restart(name));
  }
}
