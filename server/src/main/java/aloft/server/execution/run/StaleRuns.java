package aloft.server.execution.run;

import static java.util.stream.Collectors.toMap;

import aloft.server.execution.paragraph.Params;
import aloft.server.execution.setting.Sharing.BindingMode;
import aloft.server.execution.stale.Digests;
import aloft.server.execution.stale.Plan;
import aloft.server.execution.stale.Plan.Goal;
import aloft.server.execution.stale.Planner;
import aloft.server.execution.stale.Rounds;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.execution.worker.WorkerHandle;
import aloft.server.execution.worker.WorkerPool;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.Trace;
import aloft.server.platform.ApiException;
import aloft.server.platform.Threads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs what is stale, or a paragraph with what it needs or with what depends on it. */
public record StaleRuns(RunService runner) {
  /** The plan is that of the first round. The end tells whether every run finished. */
  public record StartedPlan(Plan plan, CompletableFuture<Boolean> end) {}

  /** The plan depends on what the user's sessions hold now. Nothing is run. */
  public Plan plan(RunPrincipal principal, Goal goal, @Nullable ParagraphId paragraphId) {
    return plan(principal, note(principal), goal, paragraphId);
  }

  private Note note(RunPrincipal principal) {
    return runner.dispatcher.notebook().owner(principal.noteId()).note();
  }

  private Plan plan(
      RunPrincipal principal, Note note, Goal goal, @Nullable ParagraphId paragraphId) {
    WorkerPool workers = runner.context.workers();
    return new Planner(
            note,
            runner.context.definitions(),
            setting ->
                place(setting, "", workers.serving(setting, principal).orElse(null), principal),
            runner.includes.seenBy(principal.user()))
        .plan(goal, paragraphId);
  }

  /** Where the worker runs the principal's code, as a trace records it. */
  static Trace.Place place(
      String setting, String interpreter, @Nullable WorkerHandle worker, RunPrincipal principal) {
    if (worker == null) {
      return new Trace.Place(setting, interpreter, "", "", "");
    }
    return new Trace.Place(
        setting,
        interpreter,
        worker.sharing().perUser() == BindingMode.SHARED ? "" : Digests.of(principal.user()),
        Digests.of(worker.id()),
        Digests.of(worker.sessionLife(principal)));
  }

  /** Stops at the first paragraph that does not finish. */
  public StartedPlan run(
      RunPrincipal principal, Goal goal, @Nullable ParagraphId paragraphId, Params params) {
    Note note = note(principal);
    Plan plan = plan(principal, note, goal, paragraphId);
    RunBatch batch = start(principal, note, plan, params);
    return new StartedPlan(
        plan,
        batch.finished.thenApplyAsync(
            finished ->
                finished
                    && (goal != Goal.STALE
                        || batch.hasExited()
                        || runLaterRounds(note, principal, params)),
            Threads.BACKGROUND));
  }

  private RunBatch start(RunPrincipal principal, Note note, Plan plan, Params params) {
    if (plan.steps().stream().anyMatch(step -> note.paragraph(step.paragraphId()).busy())) {
      throw RunService.alreadyRunning();
    }
    return runner.runWhole(
        principal,
        plan.steps().stream()
            .map(
                step ->
                    runner.specOf(
                        principal, note, step.paragraphId(), params, step.manner(), false))
            .toList());
  }

  /** The rounds end once someone has typed or started a run, since nobody has asked for more. */
  private boolean runLaterRounds(Note asked, RunPrincipal principal, Params params) {
    Rounds rounds = new Rounds();
    while (true) {
      Note note = note(principal);
      Plan plan = plan(principal, note, Goal.STALE, null);
      try {
        if (!rounds.admit(plan) || !isAsAsked(note, asked)) {
          return true;
        }
        RunBatch batch = start(principal, note, plan, params);
        if (!batch.finished.join() || batch.hasExited()) {
          return batch.finished.join();
        }
      } catch (ApiException alreadyRunning) {
        return true;
      }
    }
  }

  private static boolean isAsAsked(Note note, Note asked) {
    return inputs(note).equals(inputs(asked))
        && note.forms().answers().equals(asked.forms().answers());
  }

  private static Map<ParagraphId, List<Object>> inputs(Note note) {
    return note.paragraphs().stream()
        .collect(toMap(Paragraph::id, each -> List.of(each.text(), each.forms().answers())));
  }
}
