package aloft.server.notes.model;

import aloft.api.Form;
import aloft.server.platform.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The forms that a note has before any run, such as the widgets of a notebook from Databricks. A
 * run's parameters fill them in. They are under {@code aloft.widgets} in the note's file.
 */
public final class DeclaredForms {
  public static final String KEY = "widgets";

  private DeclaredForms() {}

  public static JsonNode of(Note note) {
    return note.stored().path("aloft").path(KEY);
  }

  public static ObjectNode toJson(Collection<Form> forms) {
    ObjectNode declared = Json.object();
    for (Form form : forms) {
      ObjectNode json = declared.putObject(form.name());
      json.put("default", String.join(",", form.defaults()));
      if (!form.label().equals(form.name())) {
        json.put("label", form.label());
      }
      if (!form.options().isEmpty()) {
        ArrayNode options = json.putArray(form.kind() == Form.Kind.CHECKBOX ? "ticks" : "options");
        form.options().forEach(option -> options.add(option.value()));
      }
    }
    return declared;
  }

  /** Returns the forms with the declared ones in place of any that have their names. */
  public static Forms addTo(Forms forms, JsonNode declared) {
    Forms all = forms;
    for (Map.Entry<String, JsonNode> entry : declared.properties()) {
      JsonNode json = entry.getValue();
      boolean ticks = json.has("ticks");
      List<String> options = Json.texts(json, ticks ? "ticks" : "options");
      String value = json.isObject() ? Json.text(json, "default") : json.asString("");
      Form.Kind single = options.isEmpty() ? Form.Kind.TEXT : Form.Kind.SELECT;
      all =
          all.with(
              new Form(
                  entry.getKey(),
                  json.path("label").asString(entry.getKey()),
                  ticks ? Form.Kind.CHECKBOX : single,
                  true,
                  ticks ? Pattern.compile(",").splitAsStream(value).toList() : List.of(value),
                  options.stream().map(option -> new Form.Option(option, option)).toList()));
    }
    return all;
  }
}
