package aloft.server.execution.run;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import aloft.api.Bundle;
import aloft.api.Form;
import aloft.api.Job;
import aloft.api.Markup;
import aloft.api.Names;
import aloft.api.NamesBuilder;
import aloft.api.Notebook.Credential;
import aloft.api.RunFailure;
import aloft.api.Table;
import aloft.api.Template;
import aloft.protocol.RowBatch;
import aloft.server.execution.paragraph.Answers;
import aloft.server.execution.paragraph.Include;
import aloft.server.execution.paragraph.TemplateBuilder;
import aloft.server.execution.stale.ReportPlanner;
import aloft.server.execution.worker.RunListener.Ending;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.execution.worker.RunRequest;
import aloft.server.execution.worker.WorkerHandle;
import aloft.server.notes.markdown.Markdown;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.FullResultState;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.RunId;
import aloft.server.notes.model.RunState.Status;
import aloft.server.notes.model.Trace;
import aloft.server.platform.Threads;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a {@code %run} paragraph. Each included paragraph is a step with a request of its
 * own, since they may be for different workers. The paragraph's one {@link Run} shows the outputs
 * of all of them, and its trace has all of their names.
 */
final class IncludeRun {
  private final Run run;
  private final Dispatcher dispatcher;
  private final List<Includes.Part> parts;
  private final NamesBuilder names = new NamesBuilder();
  private final Map<String, Trace.Place> places = new LinkedHashMap<>();

  IncludeRun(Run run, Dispatcher dispatcher, List<Includes.Part> parts) {
    this.run = run;
    this.dispatcher = dispatcher;
    this.parts = parts;
  }

  void start() {
    run.started(0);
    startStep(0);
  }

  private void startStep(int index) {
    if (!run.isRunning() || index == parts.size()) {
      end(Ending.of(run.isRunning() ? Status.FINISHED : Status.CANCELLED));
      return;
    }
    Step step = new Step(index);
    Dispatcher.orFail(step, step::start);
  }

  private void end(Ending last) {
    run.endSteps(Includes.digest(parts), places);
    run.ended(
        new Ending(last.status(), last.last(), names.build(), OptionalLong.empty(), last.exit()));
  }

  private final class Step implements Dispatched {
    private final int index;
    private final Includes.Part part;
    private final RunId id = RunId.random();
    private final Map<String, Answer> arguments = new HashMap<>();
    private final AtomicBoolean ended = new AtomicBoolean();

    Step(int index) {
      this.index = index;
      part = parts.get(index);
    }

    void start() throws RunFailure {
      run.beginStep(id);
      RunPrincipal principal = run.spec.principal();
      if (principal.inReport() && ReportPlanner.writesFiles(part.paragraph())) {
        throw new RunFailure(
            "It writes to storage, which everyone shares, so a report does not run it.");
      }
      for (Include include : part.via()) {
        Answers outer = run.spec.answers().with(arguments);
        include.arguments().forEach((name, value) -> arguments.put(name, filled(value, outer)));
      }
      dispatcher.admit(spec());
      dispatcher.start(this, run.owner.note());
    }

    /** An argument's value may have forms in it, as in {@code $day="${day}"}. */
    private Answer filled(String value, Answers answers) {
      TemplateBuilder text =
          new TemplateBuilder(run.owner.note(), run.spec.paragraphId(), answers, Map.of(), true);
      text.addWithForms(value, false);
      text.forms.forEach(this::asked);
      if (!text.objections.isEmpty() || !text.secrets.isEmpty()) {
        throw BAD_REQUEST.because(
            text.objections.stream()
                .findFirst()
                .orElse("A password cannot be an argument. Put its form in the included note."));
      }
      return new Answer(
          List.of(text.pieces.stream().map(Template.Piece::text).collect(joining())),
          text.pieces.stream()
              .noneMatch(piece -> piece instanceof Template.Value each && !each.trusted()));
    }

    @Override
    public RunSpec spec() {
      RunSpec own = run.spec;
      return new RunSpec(
          id,
          own.principal(),
          own.paragraphId(),
          part.paragraph().text(),
          part.interpreters(),
          own.answers().with(arguments),
          own.manner(),
          own.calledByCode(),
          own.attended());
    }

    /**
     * A worker drops what it keeps for a paragraph when that runs again, so each step has an id.
     */
    @Override
    public Paragraph paragraph(Note note) {
      Paragraph own = run.paragraph(note);
      return Paragraph.of(new ParagraphId(own.id() + "/" + index), "", part.paragraph().display())
          .showing(List.of(), own.views());
    }

    @Override
    public List<String> secrets() {
      return run.secrets();
    }

    @Override
    public void describe(Run.Parsed text) {
      run.describe(text);
      text.forms().forEach(this::asked);
    }

    @Override
    public void submit(RunRequest request) {
      dispatcher.workers().submit(dispatcher.workers().files.begin(request), this);
      if (!run.isRunning()) {
        dispatcher.workers().cancel(id);
      }
    }

    @Override
    public void ended(Ending ending) {
      if (ended.getAndSet(true)) {
        return;
      }
      Run.StepEnd end = run.endStep(dispatcher.workers().files.end(id, ending));
      names.add(end.names());
      end.names().used().forEach(name -> places.putIfAbsent(name, end.place()));
      end.names().defined().forEach(name -> places.put(name, end.place()));
      if (end.status() == Status.FINISHED && ending.exit().isEmpty()) {
        Threads.BACKGROUND.execute(() -> startStep(index + 1));
      } else {
        Optional<Output> last =
            end.last().map(output -> end.status() == Status.FAILED ? located(output) : output);
        end(new Ending(end.status(), last, Names.NONE, OptionalLong.empty(), ending.exit()));
      }
    }

    /** Names the included paragraph in its failure, and shows a link to it. */
    private Output located(Output output) {
      Note note = part.note();
      String label = note.label(part.paragraph().id()).replaceFirst("^P", "p");
      String address =
          "#/notebook/%s?paragraph=%s"
              .formatted(note.id(), URLEncoder.encode(part.paragraph().id().value(), UTF_8));
      run.drew(
          new Markup(
              Markup.Kind.MARKDOWN,
              "Stopped at [%s](%s)."
                  .formatted(Markdown.asText(label + " of " + note.path()), address)));
      if (!(output instanceof Output.Failure failure)) {
        return output;
      }
      String line = failure.position() == null ? "" : ", line " + failure.position().line();
      String setUp =
          failure.setUp().isEmpty()
              ? ""
              : "\nRun that paragraph in its own note, which offers to set this up.";
      return new Output.Failure(
          "In %s, %s%s: %s%s".formatted(note.path(), label, line, failure.message(), setUp),
          failure.detail(),
          new RunFailure.Position(part.via().get(0).line(), 1));
    }

    /** An argument takes the place of its form. */
    @Override
    public void asked(Form form) {
      if (!arguments.containsKey(form.name())) {
        run.asked(form);
      }
    }

    @Override
    public void queued(String reason) {
      run.stepped(reason);
    }

    @Override
    public void preparing(String step) {
      run.stepped(step);
    }

    @Override
    public void delayed() {
      run.delayed();
    }

    @Override
    public void starting(WorkerHandle worker) {
      run.starting(worker);
    }

    @Override
    public void started(long millisAgo) {
      run.stepStarted();
    }

    @Override
    public long startedAt() {
      return run.startedAt();
    }

    @Override
    public void printed(String text) {
      run.printed(text);
    }

    @Override
    public void omitted(long lines, long characters) {
      run.omitted(lines, characters);
    }

    @Override
    public void showed(Table table, @Nullable FullResultState fullResult) {
      run.showed(table, fullResult);
    }

    @Override
    public void fetched(RowBatch batch) {
      run.fetched(batch);
    }

    @Override
    public void drew(Markup markup) {
      run.drew(markup);
    }

    @Override
    public void drew(Bundle bundle) {
      run.drew(bundle);
    }

    @Override
    public void updated(Bundle bundle) {
      run.updated(bundle);
    }

    @Override
    public void cleared() {
      run.cleared();
    }

    @Override
    public CompletableFuture<String> readLine(long callId, String prompt, boolean secret) {
      return run.readLine(callId, prompt, secret);
    }

    @Override
    public Map<String, Credential> credentials() {
      return run.credentials();
    }

    @Override
    public void stepped(String step) {
      run.stepped(step);
    }

    @Override
    public void progressed(List<Job> jobs) {
      run.progressed(jobs);
    }

    @Override
    public void outOfMemory() {
      run.outOfMemory();
    }
  }
}
