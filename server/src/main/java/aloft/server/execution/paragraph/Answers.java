package aloft.server.execution.paragraph;

import aloft.api.Form;
import aloft.server.notes.format.Ipynb;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.ParagraphId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The answers that one run's forms get.
 *
 * @param given the names of those that came with the call
 * @param byWriter whether the run's caller may edit the note
 * @param kept whether they become the paragraph's, as its forms are asked
 */
public record Answers(
    Map<String, Answer> paragraph,
    Map<String, Answer> note,
    Set<String> given,
    boolean byWriter,
    boolean kept) {
  public static final Answers NONE = new Answers(Map.of(), Map.of(), Set.of(), false, false);

  /** A run of the whole note leaves the paragraphs' answers as they were. */
  public static Answers of(
      Note note, ParagraphId paragraphId, Params params, boolean byWriter, boolean wholeNote) {
    boolean given = !params.values().isEmpty();
    Map<String, Answer> own = new HashMap<>(given ? Map.of() : note.forms(paragraphId).answers());
    Map<String, Answer> noteWide = new HashMap<>(note.forms().answers());
    params.values().forEach((name, values) -> own.put(name, Answer.checked(values, byWriter)));
    if (given && (wholeNote || Ipynb.isFromDatabricks(note))) {
      // A job's parameter has one value everywhere. In Databricks it always sets the widget.
      noteWide.putAll(own);
    }
    params
        .passwords()
        .forEach(
            (name, password) -> {
              Answer answer = Answer.checked(List.of(password), byWriter);
              // Only where such a form is shown, so that no other paragraph's code is handed it.
              if (note.forms(paragraphId).hasPassword(name)) {
                own.put(name, answer);
              }
              if (note.forms().hasPassword(name)) {
                noteWide.put(name, answer);
              }
            });
    return new Answers(own, noteWide, params.values().keySet(), byWriter, given && !wholeNote);
  }

  /** The same with more values, each for the paragraph's and the note's form of its name. */
  public Answers with(Map<String, Answer> arguments) {
    Map<String, Answer> own = new HashMap<>(paragraph);
    Map<String, Answer> noteWide = new HashMap<>(note);
    Set<String> names = new HashSet<>(given);
    own.putAll(arguments);
    noteWide.putAll(arguments);
    names.addAll(arguments.keySet());
    return new Answers(own, noteWide, names, byWriter, kept);
  }

  public Optional<Answer> to(Form form) {
    return Optional.ofNullable((form.noteWide() ? note : paragraph).get(form.name()));
  }
}
