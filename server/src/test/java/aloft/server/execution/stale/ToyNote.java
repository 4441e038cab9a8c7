package aloft.server.execution.stale;

import aloft.api.Form;
import aloft.api.Names;
import aloft.api.NamesBuilder;
import aloft.server.execution.stale.Plan.Goal;
import aloft.server.execution.stale.RunReport.Manner;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Display;
import aloft.server.notes.model.Edit;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Operation;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.RunId;
import aloft.server.notes.model.RunState.Status;
import aloft.server.notes.model.RunUpdates;
import aloft.server.notes.model.SetAnswer;
import aloft.server.notes.model.Trace;
import aloft.server.platform.Json;
import aloft.server.testing.TestNotes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A real note, run by a tiny language. Statements are parted by semicolons, and each is {@code
 * fail} or {@code [name =] term + term ...}. A term is a number, a name or a {@code $form}, and a
 * name without a kind is a variable. A value is a digest of all that went into it.
 */
final class ToyNote {
  Note note = Note.of(NoteId.random(), NotePath.parse("/toy"), Interpreters.DEFAULT, List.of());
  final Map<ParagraphId, String> results = new HashMap<>();
  String user = "";
  String setting = "toy";

  private final Map<String, String> values = new HashMap<>();
  private Definitions definitions = newDefinitions();
  private int worker;
  private int inserted;

  ToyNote(String... texts) {
    for (String text : texts) {
      insert(size(), text);
    }
  }

  private Definitions newDefinitions() {
    return new Definitions(() -> Set.of("worker" + worker));
  }

  int size() {
    return note.paragraphs().size();
  }

  ParagraphId id(int index) {
    return note.paragraphs().get(index).id();
  }

  ToyNote apply(Operation operation) {
    note = operation.applyTo(note).next();
    return this;
  }

  ToyNote insert(int index, String text) {
    ParagraphId id = new ParagraphId("p" + inserted++);
    return apply(new Edit.InsertParagraph(id, index, text, Display.DEFAULT));
  }

  ToyNote write(int index, String text) {
    return apply(new Edit.SetText(id(index), text));
  }

  ToyNote delete(int index) {
    return apply(new Edit.RemoveParagraph(id(index)));
  }

  ToyNote answer(String form, String value) {
    return apply(new SetAnswer(null, form, new Answer(List.of(value), true)));
  }

  ToyNote restartInterpreter() {
    worker++;
    values.keySet().removeIf(name -> !name.contains("table:"));
    return this;
  }

  /** The workers stay, and the note goes through its file. */
  ToyNote restartServer() {
    // A new server's moments are later, as long as it takes a few milliseconds to start.
    long last = definitions.nextMoment();
    definitions = newDefinitions();
    for (long next = 0; next <= last; ) {
      next = definitions.nextMoment();
    }
    note =
        NoteJson.read(
            note.id(), note.path(), Json.parseObject(TestNotes.bytes(NoteJson.toFile(note)), ""));
    return this;
  }

  ToyNote run(int... indexes) {
    IntStream.of(indexes).forEach(index -> run(id(index), Manner.ALONE));
    return this;
  }

  ToyNote runAll() {
    for (int index = 0; index < size(); index++) {
      if (!run(id(index), Manner.IN_TURN)) {
        break;
      }
    }
    return this;
  }

  /** Returns whether every run finished. */
  boolean runStale() {
    Rounds rounds = new Rounds();
    for (Plan plan = plan(); rounds.admit(plan); plan = plan()) {
      if (!plan.steps().stream().allMatch(step -> run(step.paragraphId(), step.manner()))) {
        return false;
      }
    }
    return true;
  }

  private Plan plan() {
    return new Planner(note, definitions, this::place, (any, paragraph) -> false)
        .plan(Goal.STALE, null);
  }

  /** As in {@code 0 restores x}. */
  List<String> steps(Goal goal, Integer index) {
    return new Planner(note, definitions, this::place, (any, paragraph) -> false)
        .plan(goal, index == null ? null : id(index)).steps().stream()
            .map(
                step ->
                    "%d %s %s"
                        .formatted(note.indexOf(step.paragraphId()), step.purpose(), step.name())
                        .toLowerCase(Locale.ROOT)
                        .strip())
            .toList();
  }

  List<String> steps() {
    return steps(Goal.STALE, null);
  }

  /** As in {@code 2: Edited since it ran}, with a tilde for the colon if it is quiet. */
  List<String> marks() {
    List<String> lines = new ArrayList<>();
    for (Mark mark : new Staleness(note, (any, paragraph) -> false).marks()) {
      String start = note.indexOf(mark.paragraphId()) + (mark.quiet() ? "~ " : ": ");
      mark.reasons().forEach(reason -> lines.add(start + reason.text()));
    }
    return lines;
  }

  private Trace.Place place(String of) {
    return new Trace.Place(of, "toy", user, "worker" + worker, of + user + worker);
  }

  private boolean run(ParagraphId id, Manner manner) {
    RunUpdates progress = new RunUpdates(id, RunId.random());
    apply(progress.started(0));
    long beganAt = definitions.nextMoment();
    NamesBuilder names = new NamesBuilder();
    List<Form> forms = new ArrayList<>();
    String text = note.paragraph(id).text();
    Optional<String> result = execute(text, names, forms);
    results.put(id, result.orElse("failed"));
    forms.forEach(form -> apply(progress.asked(form)));
    RunReport account =
        new RunReport(
            id,
            Digests.ofCode(text),
            manner,
            place(setting),
            beganAt,
            result.isPresent(),
            names.build(),
            Digests.ofForms(forms, form -> answerTo(form.name())),
            Trace.Included.NONE);
    apply(progress.traced(account.enter(note, definitions)));
    apply(progress.ended(result.isPresent() ? Status.FINISHED : Status.FAILED, 0));
    return result.isPresent();
  }

  private Optional<Answer> answerTo(String form) {
    return Optional.ofNullable(note.forms().answers().get(form));
  }

  private Optional<String> execute(String text, NamesBuilder names, List<Form> forms) {
    StringBuilder shown = new StringBuilder();
    for (String statement : text.strip().split(" *; *", 0)) {
      String[] sides = statement.split(" = ", 0);
      StringBuilder value = new StringBuilder();
      for (String term : sides[sides.length - 1].split(" \\+ ", 0)) {
        String read = term.equals("fail") ? null : read(term, names, forms);
        if (read == null) {
          return Optional.empty();
        }
        value.append(read).append('+');
      }
      if (sides.length > 1) {
        names.add(Names.defining(named(sides[0])));
        values.put(slot(sides[0]), Digests.of(value.toString()));
      }
      shown.append(value).append(';');
    }
    return Optional.of(shown.toString());
  }

  private String read(String term, NamesBuilder names, List<Form> forms) {
    if (term.startsWith("$")) {
      String name = term.substring(1);
      forms.add(new Form(name, name, Form.Kind.TEXT, true, List.of("usual"), List.of()));
      return answerTo(name).map(answer -> answer.values().get(0)).orElse("usual");
    }
    if (term.matches("\\d+")) {
      return term;
    }
    names.add(Names.using(named(term)));
    return values.get(slot(term));
  }

  private static String named(String word) {
    return word.contains(":") ? word : "toy:" + word;
  }

  private String slot(String word) {
    return word.contains(":") ? word : setting + user + named(word);
  }
}
