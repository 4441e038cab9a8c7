package aloft.server.notes.text;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.notes.model.DeclaredForms;
import aloft.server.notes.model.Forms;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Note;
import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The YAML between two lines of {@code ---} at the top of a file, which holds the note's own
 * settings. Its key {@code aloft} marks the file as a note, and gives the version of the format.
 *
 * @param lines with the two that enclose it, or none if the file has no front matter
 */
record FrontMatter(List<String> lines, ObjectNode values) {
  static final FrontMatter NONE = new FrontMatter(List.of(), Json.object());

  private static final int VERSION = 1;
  private static final String MARKER = "aloft";
  private static final String ID = "id";
  private static final String INTERPRETER = "interpreter";
  private static final String ALIASES = "aliases";
  private static final String REPORT = "report";
  private static final String FORMS = "forms";
  private static final String SCHEDULE = "schedule";
  private static final String CRON = "cron";
  private static final String CONFIG = "config";

  /** Returns the number of lines in the file's front matter, or 0 if it has none. */
  private static int lengthIn(List<String> file) {
    boolean starts = !file.isEmpty() && TextLabel.isRule(file.get(0));
    for (int index = 1; starts && index < file.size(); index++) {
      if (TextLabel.isRule(file.get(index))) {
        return index + 1;
      }
    }
    return 0;
  }

  static FrontMatter in(List<String> file) {
    List<String> lines = file.subList(0, lengthIn(file));
    if (lines.isEmpty() && TextLabel.in(file).isPresent()) {
      throw BAD_REQUEST.because("The front matter has no end. Add a line of --- after it.");
    } else if (lines.stream().noneMatch(line -> line.matches("[\"'\\w-]+ *:.*"))) {
      // The first line is a horizontal rule.
      return NONE;
    }
    ObjectNode values = Yaml.read(lines.subList(1, lines.size() - 1));
    int version = values.path(MARKER).asInt(VERSION);
    if (version > VERSION) {
      throw BAD_REQUEST.because(
          "A newer Aloft saved this note, in text format %d. Upgrade to open it."
              .formatted(version));
    }
    return new FrontMatter(lines, values);
  }

  List<String> foreignKeys() {
    List<String> own =
        List.of(MARKER, ID, INTERPRETER, ALIASES, REPORT, FORMS, SCHEDULE, DeclaredForms.KEY);
    return values.propertyNames().stream().filter(key -> !own.contains(key)).toList();
  }

  Interpreters interpreters() {
    Map<String, String> aliases = new TreeMap<>();
    values.path(ALIASES).forEachEntry((name, meant) -> aliases.put(name, meant.asString("")));
    String setting = Json.text(values, INTERPRETER);
    return new Interpreters(
        setting.isBlank() ? Interpreters.DEFAULT.defaultSetting() : setting, aliases);
  }

  Map<String, List<String>> formValues() {
    Map<String, List<String>> entered = new HashMap<>();
    JsonNode forms = values.path(FORMS);
    forms.forEachEntry(
        (name, value) ->
            entered.put(
                name, value.isArray() ? Json.texts(forms, name) : List.of(value.asString(""))));
    return entered;
  }

  /** Returns the note with this front matter's settings, and with the given forms. */
  Note applyTo(Note note, Forms forms) {
    ObjectNode stored = note.stored().deepCopy();
    ObjectNode extension = Json.child(stored, MARKER);
    boolean report = values.path(REPORT).asBoolean(false);
    if (report != note.opensAsReport()) {
      Json.child(stored, CONFIG)
          .put("looknfeel", report ? REPORT : "default")
          .remove("personalizedMode");
    }
    JsonNode given = values.path(SCHEDULE);
    ObjectNode schedule =
        given instanceof ObjectNode object
            ? object.deepCopy()
            : Json.object().put(CRON, given.asString(""));
    if (!asWritten(schedule.deepCopy()).equals(scheduleOf(note))) {
      Json.child(stored, CONFIG).remove(CRON);
      if (schedule.has(CRON)) {
        Json.child(stored, CONFIG).set(CRON, schedule.remove(CRON));
      }
      extension.set(SCHEDULE, schedule);
    }
    JsonNode declared = values.path(DeclaredForms.KEY);
    boolean redeclared = !declared.equals(DeclaredForms.of(note));
    if (redeclared) {
      extension.set(DeclaredForms.KEY, declared.isObject() ? declared : Json.object());
    }
    return new Note(
        note.id(),
        note.path(),
        interpreters(),
        note.paragraphs(),
        redeclared ? DeclaredForms.addTo(forms, declared) : forms,
        note.bindings(),
        report,
        stored);
  }

  private static ObjectNode scheduleOf(Note note) {
    ObjectNode schedule = Json.object().put(CRON, Json.text(note.stored().path(CONFIG), CRON));
    if (note.stored().path(MARKER).path(SCHEDULE) instanceof ObjectNode rest) {
      schedule.setAll(rest);
    }
    return asWritten(schedule);
  }

  /** Returns the schedule without its empty settings, and with the types that YAML gives back. */
  private static ObjectNode asWritten(ObjectNode schedule) {
    if (schedule.path("limitSeconds").asInt(0) == 0) {
      schedule.remove("limitSeconds");
    }
    return withoutEmpty(schedule).isEmpty() ? schedule : Yaml.read(Yaml.write(schedule));
  }

  private static ObjectNode withoutEmpty(ObjectNode object) {
    return object.removeIf(
        value -> value.isContainer() ? value.isEmpty() : value.asString("").isEmpty());
  }

  /** Returns what a front matter has to say about the note, besides its id. */
  private static ObjectNode settingsOf(Note note) {
    ObjectNode settings = Json.object().put(INTERPRETER, note.interpreters().defaultSetting());
    new TreeMap<>(note.interpreters().aliases()).forEach(settings.putObject(ALIASES)::put);
    if (note.opensAsReport()) {
      settings.put(REPORT, true);
    }
    settings.set(DeclaredForms.KEY, DeclaredForms.of(note));
    ObjectNode forms = settings.putObject(FORMS);
    new TreeMap<>(note.forms().entered())
        .forEach(
            (name, entered) ->
                forms.set(
                    name, Json.MAPPER.valueToTree(entered.size() == 1 ? entered.get(0) : entered)));
    return withoutEmpty(settings.set(SCHEDULE, scheduleOf(note)));
  }

  private ObjectNode settings(Note like) {
    Note empty = Note.of(like.id(), like.path(), Interpreters.DEFAULT, List.of());
    return settingsOf(applyTo(empty, Forms.NONE.withEntered(formValues())));
  }

  boolean describes(Note note) {
    return settings(note).equals(settingsOf(note));
  }

  /** Returns the lines for the note. Those of keys that have not changed stay as they are here. */
  List<String> linesFor(Note note) {
    ObjectNode wanted =
        Json.object().put(MARKER, VERSION).put(ID, note.id().value()).setAll(settingsOf(note));
    if (note.id().isMadeUp() && !values.has(ID)) {
      wanted.remove(ID);
    }
    List<String> yaml = new ArrayList<>();
    if (!lines.isEmpty()) {
      yaml.addAll(lines.subList(1, lines.size() - 1));
      ObjectNode present = settings(note);
      present.put(ID, values.path(ID).asString(note.id().value()));
      if (values.has(MARKER)) {
        present.put(MARKER, VERSION);
      }
      List<Yaml.Entry> entries = new ArrayList<>(Yaml.entries(yaml));
      Collections.reverse(entries);
      for (Yaml.Entry entry : entries) {
        JsonNode value = wanted.remove(entry.key());
        if (!Objects.equals(value, present.get(entry.key()))) {
          yaml.subList(entry.start(), entry.end()).clear();
          yaml.addAll(
              entry.start(),
              value == null ? List.of() : Yaml.write(Json.object().set(entry.key(), value)));
        }
      }
      present.forEachEntry(
          (key, value) -> {
            if (value.equals(wanted.get(key))) {
              wanted.remove(key);
            }
          });
    }
    yaml.addAll(wanted.isEmpty() ? List.of() : Yaml.write(wanted));
    yaml.add(0, lines.isEmpty() ? TextLabel.RULE : lines.get(0));
    yaml.add(lines.isEmpty() ? TextLabel.RULE : lines.get(lines.size() - 1));
    return yaml;
  }
}
