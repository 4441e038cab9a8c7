package aloft.server.execution.run;

import static java.util.stream.Collectors.joining;

import aloft.api.Completions;
import aloft.api.Defined;
import aloft.api.Explanation;
import aloft.api.Interpreter;
import aloft.api.Problem;
import aloft.api.Template;
import aloft.server.execution.paragraph.Answers;
import aloft.server.execution.paragraph.DraftCode;
import aloft.server.execution.paragraph.Include;
import aloft.server.execution.paragraph.Params;
import aloft.server.execution.paragraph.Prefix;
import aloft.server.execution.paragraph.Target;
import aloft.server.execution.paragraph.TemplateBuilder;
import aloft.server.execution.setting.Settings;
import aloft.server.execution.worker.CodeOrigin;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.execution.worker.WorkerHandle;
import aloft.server.notes.model.Display;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.platform.ApiException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Puts one user's questions about a note to its workers, and waits. A text is the editor's, which
 * may be ahead of the note's, and offsets count from its start.
 */
public final class CodeAssistant {
  /** A longer paragraph is data, and a check of it at each pause would only be in the way. */
  private static final int MAX_CHARACTERS = 200_000;

  private static final int MAX_EARLIER_CHARACTERS = 1_000_000;
  private static final int MAX_PROBLEMS = 100;

  private record Read(Paragraph paragraph, String text, Prefix prefix, Target target) {}

  private final Dispatcher dispatcher;
  private final Includes includes;
  private final RunPrincipal principal;
  private final Note note;
  private final List<Settings.Outline> settings;
  private final Map<String, Optional<Target>> targets = new HashMap<>();

  public CodeAssistant(RunService runner, RunPrincipal principal) {
    dispatcher = runner.dispatcher;
    includes = runner.includes;
    this.principal = principal;
    note = dispatcher.notebook().owner(principal.noteId()).note();
    settings = dispatcher.settings().outlines();
  }

  public Completions complete(ParagraphId paragraphId, String text, int cursor) {
    Prefix prefix = Prefix.parse(text, note.interpreters(), settings);
    Target target = Target.resolve(prefix.name(), note.interpreters(), settings);
    int shift = text.length() - prefix.code().length();
    if (!target.needsWorker() || cursor < shift || cursor > text.length()) {
      return Completions.NONE;
    }
    CodeOrigin origin = origin(new Read(note.paragraph(paragraphId), text, prefix, target));
    Completions found =
        dispatcher
            .workers()
            .forEditor(origin, true)
            .map(worker -> worker.client.complete(origin, prefix.code(), cursor - shift))
            .orElse(Completions.NONE);
    return new Completions(found.from() + shift, found.items());
  }

  /** Pointing at a name is no reason to start a worker. */
  public Explanation explain(ParagraphId paragraphId, String text, int offset) {
    Read asked = readForWorker(paragraphId, text).orElse(null);
    if (asked == null) {
      return Explanation.NONE;
    }
    DraftCode draft = draft(asked);
    CodeOrigin origin = origin(asked);
    return draft
        .toCode(offset)
        .flatMap(
            inCode ->
                dispatcher
                    .workers()
                    .forEditor(origin, false)
                    .map(
                        worker ->
                            worker.client.explain(origin, draft.code(), inCode, earlier(asked))))
        .filter(found -> !found.signature().isEmpty())
        .map(
            found ->
                new Explanation(
                    draft.startInText(found.from()),
                    draft.endInText(found.to()),
                    found.signature(),
                    found.documentation()))
        .orElse(Explanation.NONE);
  }

  public List<Problem> check(ParagraphId paragraphId, String text) {
    Read asked = readForWorker(paragraphId, text).orElse(null);
    if (asked == null) {
      return List.of();
    }
    CodeOrigin origin = origin(asked);
    WorkerHandle worker = dispatcher.workers().forEditor(origin, true).orElse(null);
    if (worker == null) {
      return List.of();
    }
    DraftCode draft = draft(asked);
    boolean lacksJars = dispatcher.workers().serving(origin).isEmpty() && awaitsJars(asked);
    return worker.client.check(origin, draft.code(), earlier(asked)).stream()
        .flatMap(problem -> draft.inText(problem).stream())
        .map(problem -> lacksJars ? softened(problem) : problem)
        .limit(MAX_PROBLEMS)
        .toList();
  }

  /** A spare was started without what a conf paragraph asks for. */
  private boolean awaitsJars(Read asked) {
    return above(asked).stream()
        .filter(each -> each.target.setting().equals(asked.target.setting()))
        .anyMatch(each -> !each.target.needsWorker() && each.text.contains("jar"));
  }

  private static Problem softened(Problem problem) {
    String message = problem.message() + "\nThis may need the libraries that are configured above.";
    return problem.severity() == Problem.Severity.ERROR
        ? new Problem(problem.from(), problem.to(), Problem.Severity.HINT, message)
        : problem;
  }

  /** With no interpreter, what the setting's sessions share. It starts and opens nothing. */
  public List<Defined> list(String setting, String interpreter, List<String> path) {
    Paragraph none = Paragraph.of(ParagraphId.random(), "", Display.DEFAULT);
    CodeOrigin origin =
        origin(new Read(none, "", Prefix.parse(""), new Target(setting, interpreter, false)));
    return dispatcher
        .workers()
        .serving(origin)
        .map(worker -> worker.client.list(origin, path))
        .orElse(List.of());
  }

  /** It goes to this user's own session, so it cannot reach a widget in someone else's. */
  public String tellWidget(ParagraphId paragraphId, String message) {
    Paragraph paragraph = note.paragraph(paragraphId);
    return readForWorker(paragraphId, paragraph.text())
        .map(this::origin)
        .flatMap(
            origin ->
                dispatcher
                    .workers()
                    .serving(origin)
                    .map(worker -> worker.client.tellWidget(origin, message)))
        .orElseThrow(() -> new IllegalStateException(Interpreter.WIDGET_NOT_LIVE));
  }

  private CodeOrigin origin(Read read) {
    return dispatcher.origin(
        note, read.paragraph, read.paragraph.text(), principal, read.target, read.prefix);
  }

  private Optional<Read> readForWorker(ParagraphId paragraphId, String text) {
    return read(note.paragraph(paragraphId), text)
        .filter(read -> read.target.needsWorker() && !read.prefix.code().isBlank());
  }

  /** Empty if its prefix is at fault, which a run will say. */
  private Optional<Read> read(Paragraph paragraph, String text) {
    try {
      Prefix prefix = Prefix.parse(text, note.interpreters(), settings);
      return targets
          .computeIfAbsent(prefix.name(), this::targetOf)
          .filter(target -> text.length() <= MAX_CHARACTERS)
          .map(target -> new Read(paragraph, text, prefix, target));
    } catch (ApiException malformed) {
      return Optional.empty();
    }
  }

  private Optional<Target> targetOf(String prefix) {
    try {
      return Optional.of(Target.resolve(prefix, note.interpreters(), settings));
    } catch (ApiException unknown) {
      return Optional.empty();
    }
  }

  private List<Read> above(Read asked) {
    return note.paragraphs().stream()
        .takeWhile(each -> !each.id().equals(asked.paragraph.id()))
        .flatMap(this::readWithIncludes)
        .toList();
  }

  /** What a {@code %run} includes counts as code above, whether or not it has run. */
  private Stream<Read> readWithIncludes(Paragraph paragraph) {
    try {
      List<Include> written = includes.in(paragraph.text(), note.id(), note.interpreters());
      if (written.isEmpty()) {
        return read(paragraph, paragraph.text()).stream();
      }
      List<Read> all = new ArrayList<>();
      for (Includes.Part part : includes.expand(principal.user(), note, written)) {
        String text = part.paragraph().text();
        Prefix prefix = Prefix.parse(text, part.interpreters(), settings);
        all.add(
            new Read(
                paragraph,
                text,
                prefix,
                Target.resolve(prefix.name(), part.interpreters(), settings)));
      }
      return all.stream();
    } catch (ApiException cannotRun) {
      return Stream.empty();
    }
  }

  /** The nearest that fit, in their order. */
  private List<String> earlier(Read asked) {
    List<String> all = new ArrayList<>();
    for (Read each : above(asked)) {
      if (each.target.equals(asked.target)) {
        all.add(draft(each).code());
      }
    }
    int first = all.size();
    for (int room = MAX_EARLIER_CHARACTERS; first > 0 && all.get(first - 1).length() <= room; ) {
      room -= all.get(--first).length();
    }
    return all.subList(first, all.size());
  }

  private DraftCode draft(Read read) {
    ParagraphId id = read.paragraph.id();
    return new DraftCode(
        read.text,
        read.prefix,
        read.target.hasForms(read.prefix),
        form -> {
          Answers answers = Answers.of(note, id, new Params(Map.of(), Map.of()), false, false);
          TemplateBuilder filling = new TemplateBuilder(note, id, answers, Map.of(), true);
          filling.addWithForms(form, false);
          return filling.pieces.stream().map(Template.Piece::text).collect(joining());
        });
  }
}
