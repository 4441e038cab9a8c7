package aloft.server.notes.format;

import aloft.api.Form;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Forms;
import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Forms as Zeppelin keeps them: definitions under one key, and values under another. */
public record FormsJson(String formsKey, String valuesKey, boolean noteWide) {
  /** Under a paragraph's {@code settings}. */
  static final FormsJson PARAGRAPH = new FormsJson("forms", "params", false);

  static final FormsJson NOTE = new FormsJson("noteForms", "noteParams", true);

  private static final String UNTRUSTED = "untrustedParams";
  private static final String NOTE_FIELDS = "noteFormsRead";

  /** Zeppelin lacks these kinds. It shows them as text boxes, and the extension names the kind. */
  private static final Map<String, Form.Kind> OWN_KINDS =
      Map.of(
          "NUMBER", Form.Kind.NUMBER, "DATE", Form.Kind.DATE, "DATE_RANGE", Form.Kind.DATE_RANGE);

  private static final Map<Form.Kind, String> TYPES =
      Map.of(
          Form.Kind.PASSWORD, "Password",
          Form.Kind.SELECT, "Select",
          Form.Kind.CHECKBOX, "CheckBox");

  Forms read(JsonNode parent) {
    List<Form> fields = new ArrayList<>();
    parent
        .path(formsKey)
        .forEachEntry(
            (name, definition) -> {
              if (!definition.path("hidden").asBoolean(false)) {
                fields.add(readField(name, definition));
              }
            });
    JsonNode extension = parent.path(NoteJson.EXTENSION);
    List<String> untrusted = Json.texts(extension, UNTRUSTED);
    Map<String, Answer> answers = new HashMap<>();
    readValues(parent.path(valuesKey))
        .forEach(
            (name, values) -> answers.put(name, new Answer(values, !untrusted.contains(name))));
    return new Forms(List.copyOf(fields), answers, Json.texts(extension, NOTE_FIELDS));
  }

  /** A null counts as no value. */
  public static Map<String, List<String>> readValues(JsonNode params) {
    Map<String, List<String>> values = new HashMap<>();
    params.forEachEntry(
        (name, value) -> {
          if (!value.isNull()) {
            values.put(name, texts(value));
          }
        });
    return values;
  }

  private static List<String> texts(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().map(FormsJson::text).toList();
    }
    return value.isMissingNode() || value.isNull() ? List.of() : List.of(text(value));
  }

  /** A string as it is, and anything else as JSON. */
  public static String text(JsonNode value) {
    return value.isString() ? value.asString() : value.toString();
  }

  private Form readField(String name, JsonNode definition) {
    List<Form.Option> options =
        definition.path("options").valueStream().map(FormsJson::readOption).toList();
    Form.Kind kind =
        switch (Json.text(definition, "type").toLowerCase(Locale.ROOT)) {
          case "password" -> Form.Kind.PASSWORD;
          case "checkbox" -> Form.Kind.CHECKBOX;
          default ->
              OWN_KINDS.getOrDefault(
                  Json.text(definition.path(NoteJson.EXTENSION), "kind"),
                  options.isEmpty() ? Form.Kind.TEXT : Form.Kind.SELECT);
        };
    String label = Json.text(definition, "displayName");
    List<String> defaults = texts(definition.path("defaultValue"));
    return new Form(name, label.isEmpty() ? name : label, kind, noteWide, defaults, options);
  }

  private static Form.Option readOption(JsonNode option) {
    String value = text(option.path("value"));
    String label = Json.text(option, "displayName");
    return new Form.Option(value, label.isEmpty() ? value : label);
  }

  /** Whatever has not changed stays as the parent has it, but for a password's value. */
  void write(Forms forms, ObjectNode parent) {
    Forms before = read(parent);
    ObjectNode values = Json.child(parent, valuesKey);
    Json.child(parent, formsKey);
    if (!forms.fields().equals(before.fields())) {
      ObjectNode definitions = parent.putObject(formsKey);
      forms.fields().forEach(field -> writeField(field, definitions.putObject(field.name())));
    }
    values.retain(forms.answers().keySet());
    List<String> untrusted = new ArrayList<>();
    new TreeMap<>(forms.answers())
        .forEach(
            (name, answer) -> {
              if (!answer.equals(before.answers().get(name))) {
                boolean ticks =
                    forms
                        .field(name)
                        .map(field -> field.kind() == Form.Kind.CHECKBOX)
                        .orElse(answer.values().size() != 1);
                values.set(name, writeValues(answer.values(), ticks));
              }
              if (!answer.trusted()) {
                untrusted.add(name);
              }
            });
    writeNames(parent, UNTRUSTED, untrusted);
    writeNames(parent, NOTE_FIELDS, forms.noteFields());
  }

  private static void writeNames(ObjectNode parent, String key, List<String> names) {
    if (!names.isEmpty()) {
      names.forEach(Json.child(parent, NoteJson.EXTENSION).putArray(key)::add);
    } else if (parent.get(NoteJson.EXTENSION) instanceof ObjectNode extension) {
      extension.remove(key);
    }
  }

  private static JsonNode writeValues(List<String> values, boolean ticks) {
    return Json.MAPPER.valueToTree(ticks ? values : String.join(",", values));
  }

  private static void writeField(Form field, ObjectNode definition) {
    definition
        .put("type", TYPES.getOrDefault(field.kind(), "TextBox"))
        .put("name", field.name())
        .put("displayName", field.label())
        .put("hidden", false);
    if (OWN_KINDS.containsValue(field.kind())) {
      definition.putObject(NoteJson.EXTENSION).put("kind", field.kind().name());
    }
    if (!field.defaults().isEmpty() || field.kind() == Form.Kind.CHECKBOX) {
      definition.set(
          "defaultValue", writeValues(field.defaults(), field.kind() == Form.Kind.CHECKBOX));
    }
    if (!field.options().isEmpty()) {
      ArrayNode options = definition.putArray("options");
      field
          .options()
          .forEach(
              each ->
                  options.addObject().put("value", each.value()).put("displayName", each.label()));
    }
  }
}
