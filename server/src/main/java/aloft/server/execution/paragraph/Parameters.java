package aloft.server.execution.paragraph;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.api.Form;
import aloft.server.notes.model.AllAnswers;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Forms;
import aloft.server.notes.model.Note;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Values for a note's forms, by name. Each is offered to every paragraph and to the note, since
 * only a run shows which forms its code asks for. Other forms keep their saved values.
 */
public record Parameters(Map<String, List<String>> values) {
  /** A name that is repeated has all of its values, as a checkbox does. */
  public static Parameters parse(List<String> pairs) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals < 1) {
        throw BAD_REQUEST.because("--param needs NAME=VALUE, and got '" + pair + "'.");
      }
      values
          .computeIfAbsent(pair.substring(0, equals), name -> new ArrayList<>())
          .add(pair.substring(equals + 1));
    }
    return new Parameters(values);
  }

  public Note filledInto(Note note) {
    return filledInto(note, true);
  }

  /** The same for values that may stand as code only if they are trusted. */
  public Note filledInto(Note note, boolean trusted) {
    return AllAnswers.fill(note, values, trusted);
  }

  /** A password form takes no value from the note, and only one that comes with the run. */
  public Params asPasswords() {
    Map<String, String> passwords = new HashMap<>();
    values.forEach((name, given) -> passwords.put(name, String.join(",", given)));
    return new Params(Map.of(), passwords);
  }

  /** Leaves a value only beside a form that shows it, and a password nowhere. */
  public Note tidied(Note executed) {
    List<String> passwords =
        fields(executed).filter(form -> form.kind() == Form.Kind.PASSWORD).map(Form::name).toList();
    return AllAnswers.replace(
        executed,
        forms -> {
          Map<String, Answer> answers = new HashMap<>(forms.answers());
          values.forEach(
              (name, given) -> {
                answers.remove(name);
                if (shows(forms, name) && !passwords.contains(name)) {
                  answers.put(name, new Answer(given, true));
                }
              });
          return answers;
        });
  }

  private static boolean shows(Forms forms, String name) {
    return forms.fields().stream().anyMatch(form -> form.name().equals(name));
  }

  private static Stream<Form> fields(Note note) {
    return AllAnswers.formsOf(note).flatMap(forms -> forms.fields().stream());
  }

  /** About the values that a whole run has made no use of. */
  public List<String> warnings(Note executed) {
    List<String> asked =
        executed.paragraphs().stream()
            .filter(paragraph -> paragraph.display().enabled())
            .flatMap(
                paragraph ->
                    Stream.of(
                            paragraph.forms().fields().stream().map(Form::name),
                            paragraph.forms().noteFields().stream(),
                            FormNames.hidden(paragraph.text()))
                        .flatMap(names -> names))
            .distinct()
            .toList();
    String known = asked.isEmpty() ? "It has none." : "It has: " + String.join(", ", asked) + ".";
    Stream<String> unknown =
        values.keySet().stream()
            .filter(name -> !asked.contains(name))
            .map(
                name ->
                    "--param %s was not used: the note has no such form. %s"
                        .formatted(name, known));
    Stream<String> unoffered =
        fields(executed)
            .filter(form -> form.kind() == Form.Kind.CHECKBOX)
            .flatMap(
                form ->
                    values.getOrDefault(form.name(), List.of()).stream()
                        .filter(value -> !form.offers(value))
                        .flatMap(value -> Stream.of(value.split(",")))
                        .filter(value -> !form.offers(value))
                        .map(
                            value ->
                                "--param %s=%s was not used: that is not one of its checkboxes."
                                    .formatted(form.name(), value)));
    return Stream.concat(unknown, unoffered).distinct().toList();
  }
}
