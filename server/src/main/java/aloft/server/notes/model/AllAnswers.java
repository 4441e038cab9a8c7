package aloft.server.notes.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The answers of a note's own forms and of all its paragraphs', taken together. */
public final class AllAnswers {
  private AllAnswers() {}

  public static Stream<Forms> formsOf(Note note) {
    return Stream.concat(Stream.of(note.forms()), note.paragraphs().stream().map(Paragraph::forms));
  }

  /**
   * Returns a copy in which every form of these names has these values. A saved binding would take
   * a form's place, so it makes way.
   */
  public static Note fill(Note note, Map<String, List<String>> values, boolean trusted) {
    return replace(
            note,
            forms -> {
              Map<String, Answer> answers = new HashMap<>(forms.answers());
              values.forEach((name, given) -> answers.put(name, Answer.checked(given, trusted)));
              return answers;
            })
        .withBindings(
            note.bindings().stream().filter(each -> !values.containsKey(each.name())).toList());
  }

  /** For a copy that is run or written out. Nobody is told. */
  public static Note replace(Note note, Function<Forms, Map<String, Answer>> answers) {
    Function<Forms, Forms> next =
        forms -> new Forms(forms.fields(), answers.apply(forms), forms.noteFields());
    return note.withForms(null, next.apply(note.forms()))
        .withParagraphs(
            note.paragraphs().stream()
                .map(paragraph -> paragraph.withForms(next.apply(paragraph.forms())))
                .toList());
  }
}
