package aloft.server.notes.model;

import aloft.api.Form;
import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The forms of a paragraph, or those at the top of a note.
 *
 * @param answers by name; a field without one has its defaults, and a password never has one
 * @param noteFields the names of the note's forms that the paragraph reads
 * @param entered the values that writers last entered, which a text note's file holds. They differ
 *     from the answers once a run has been called with others, or a reader has entered others
 */
public record Forms(
    List<Form> fields,
    Map<String, Answer> answers,
    List<String> noteFields,
    @JsonIgnore Map<String, List<String>> entered) {
  public static final Forms NONE = new Forms(List.of(), Map.of(), List.of());

  public Forms {
    answers = withoutPasswords(answers, fields);
    entered = withoutPasswords(entered, fields);
  }

  /** Takes the writers' answers for what they entered. */
  public Forms(List<Form> fields, Map<String, Answer> answers, List<String> noteFields) {
    this(
        fields,
        answers,
        noteFields,
        answers.entrySet().stream()
            .filter(answer -> answer.getValue().trusted())
            .collect(Collectors.toMap(Map.Entry::getKey, answer -> answer.getValue().values())));
  }

  private static <T> Map<String, T> withoutPasswords(Map<String, T> values, List<Form> fields) {
    Map<String, T> savable = new HashMap<>(values);
    fields.stream()
        .filter(field -> field.kind() == Form.Kind.PASSWORD)
        .forEach(field -> savable.remove(field.name()));
    return Map.copyOf(savable);
  }

  public Forms withEntered(Map<String, List<String>> next) {
    return new Forms(fields, answers, noteFields, next);
  }

  /** Whether a viewer would see no difference. */
  public boolean looksLike(Forms other) {
    return equals(other.withEntered(entered));
  }

  public Optional<Form> field(String name) {
    return fields.stream().filter(field -> field.name().equals(name)).findFirst();
  }

  public boolean hasPassword(String name) {
    return field(name).filter(field -> field.kind() == Form.Kind.PASSWORD).isPresent();
  }

  /** In the place of the field with its name, or else last. */
  Forms with(Form form) {
    List<Form> next = new ArrayList<>(fields);
    field(form.name())
        .ifPresentOrElse(earlier -> next.set(next.indexOf(earlier), form), () -> next.add(form));
    return new Forms(List.copyOf(next), answers, noteFields, entered);
  }

  Forms without(String name) {
    List<Form> others = fields.stream().filter(field -> !field.name().equals(name)).toList();
    return new Forms(others, answers, noteFields, entered).filledIn(name, null);
  }

  Forms answered(String name, @Nullable Answer answer) {
    Map<String, Answer> next = new HashMap<>(answers);
    next.compute(name, (same, earlier) -> answer);
    return new Forms(fields, next, noteFields, entered);
  }

  /** The same for an answer that a person has entered or removed. */
  Forms filledIn(String name, @Nullable Answer answer) {
    Map<String, List<String>> next = new HashMap<>(entered);
    if (answer == null
        || (answer.trusted()
            && field(name).filter(form -> form.defaults().equals(answer.values())).isPresent())) {
      next.remove(name);
    } else if (answer.trusted()) {
      next.put(name, answer.values());
    }
    return answered(name, answer).withEntered(next);
  }

  Forms reading(String noteField) {
    return new Forms(
        fields,
        answers,
        Stream.concat(noteFields.stream(), Stream.of(noteField)).distinct().toList(),
        entered);
  }

  /** Only what a whole run asked for. The answers stay, in case a field comes back. */
  Forms only(Collection<Form> asked) {
    return new Forms(
        asked.stream().filter(form -> !form.noteWide()).toList(),
        answers,
        asked.stream().filter(Form::noteWide).map(Form::name).toList(),
        entered);
  }
}
