package aloft.server.execution.run;

import aloft.server.execution.paragraph.Params;
import aloft.server.execution.stale.ReportPlanner;
import aloft.server.execution.stale.ReportPlanner.Step;
import aloft.server.execution.stale.RunReport.Manner;
import aloft.server.execution.stale.SessionContents;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.OwnResults.FormValue;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.RunState.Status;
import aloft.server.notes.notebook.NoteOverlay;
import aloft.server.platform.ApiException;
import aloft.server.platform.Threads;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * One page's view of a report: its values, and the runs that bring its results up to date with
 * them. The runs are the viewer's, with their rights and credentials, in the {@link ReportSession}.
 * One background thread at a time makes them, so quick changes do not pile up runs.
 */
public final class ReportView {
  /** A run may bring a form that there is a value for, which calls for another round. */
  private static final int MAX_ROUNDS = 5;

  /** Each new plan follows a run that has shown a dependency, of which a note has few. */
  private static final int MAX_PLANS = 20;

  /** What the viewer has asked for. Only the latest counts. */
  private record Wanted(List<FormValue> values, Map<String, String> passwords) {}

  /** The paragraphs that depend on the viewer's values, and those of them that have to run. */
  private record Round(
      ViewerInput input, ReportPlanner planner, List<Step> affected, List<Step> outdated) {}

  final RunPrincipal principal;
  final NoteOverlay overlay;

  private final RunService runner;
  private final ReportSession session;
  private final Placeholders placeholders;

  /** The fingerprint of the run that each paragraph shows. */
  private final Map<ParagraphId, String> shown = new ConcurrentHashMap<>();

  /** The runs of the present round. */
  private final Map<ParagraphId, Run> runs = new ConcurrentHashMap<>();

  private Wanted wanted = new Wanted(List.of(), Map.of());
  private final Set<ParagraphId> repeats = new HashSet<>();
  private volatile boolean due;
  private volatile boolean cancelled;
  private boolean working;
  private boolean closed;

  ReportView(
      RunPrincipal principal, NoteOverlay overlay, RunService runner, ReportSession session) {
    this.principal = principal;
    this.overlay = overlay;
    this.runner = runner;
    this.session = session;
    placeholders = new Placeholders(overlay);
  }

  /**
   * Runs what these values have made out of date, what has failed, and the paragraphs to repeat. A
   * paragraph that no longer depends on any value shows the note's results again.
   */
  public synchronized void show(
      List<FormValue> values, Map<String, String> passwords, List<ParagraphId> repeat) {
    // Together they are held to the size of one answer.
    Answer.checked(values.stream().flatMap(value -> value.values().stream()).toList(), false);
    wanted = new Wanted(values, passwords);
    repeats.addAll(repeat);
    due = true;
    if (working) {
      // The present round may take long, or may be waiting for another viewer's.
      Round next = plan();
      Stream.concat(
              next.outdated.stream().map(Step::paragraphId), adoptedBesides(next.affected).stream())
          .flatMap(id -> next.input.note().find(id).stream())
          .forEach(placeholders::add);
    } else if (!closed) {
      working = true;
      Threads.BACKGROUND.execute(this::work);
    }
  }

  public void cancel() {
    synchronized (this) {
      due = false;
      cancelled = true;
      placeholders.cancel();
    }
    runs.values().forEach(Run::cancel);
  }

  void close() {
    overlay.detach();
    cancel();
    synchronized (this) {
      closed = true;
      if (!working) {
        deleteSnapshots();
      }
    }
  }

  private void deleteSnapshots() {
    runner.context.tables().delete(overlay.resultsId());
  }

  /** A late fetch may read a temporary table again, which by then has another viewer's rows. */
  void loseUnfetchedRows() {
    try {
      Note note = overlay.note();
      overlay.adopted().stream()
          .flatMap(id -> note.find(id).stream())
          .forEach(paragraph -> runner.context.tables().loseRows(overlay, paragraph, any -> true));
    } catch (ApiException deleted) {
      // It has no tables left.
    }
  }

  private void work() {
    while (takeRequest()) {
      try {

        overlay.note().paragraphs().stream()
            .filter(each -> each.run() != null && each.run().status() != Status.FINISHED)
            .forEach(each -> shown.remove(each.id()));
        for (int round = 0; round < MAX_ROUNDS && !due && !cancelled && runRound(); ) {
          round++;
        }
      } catch (RuntimeException failure) {
        Output reason = Output.Failure.of(ApiException.from(failure).getMessage());
        runs.values().forEach(run -> run.refuse(any -> false, reason));
      } finally {
        runs.clear();
        clearPlaceholdersUnlessDue();
      }
    }
  }

  private synchronized boolean takeRequest() {
    working = due && !closed;
    due = false;
    cancelled = false;
    shown.keySet().removeAll(repeats);
    repeats.clear();
    if (closed) {
      deleteSnapshots();
    }
    return working;
  }

  private synchronized void clearPlaceholdersUnlessDue() {
    if (!due) {
      placeholders.clear();
    }
  }

  private synchronized Round plan() {
    overlay.setValues(wanted.values);
    ViewerInput input =
        new ViewerInput(
            runner.dispatcher, principal, overlay.note(), wanted.values, wanted.passwords);
    ReportPlanner planner = new ReportPlanner(input.note(), input, session.learned);
    List<Step> affected = planner.affected();
    List<Step> outdated =
        affected.stream()
            .filter(step -> !step.fingerprint().equals(shown.get(step.paragraphId())))
            .toList();
    return new Round(input, planner, affected, outdated);
  }

  /** Returns whether there was anything to run. */
  private boolean runRound() {
    Round round = plan();
    releaseUnlessDue(round);
    if (round.outdated.isEmpty()) {
      return false;
    }
    runs.clear();
    // They show as waiting while another viewer has the turn.
    round.outdated.forEach(step -> enqueue(step, round.input));
    clearPlaceholdersUnlessDue();
    session.inTurn(this, contents -> runPlans(round, contents));
    // What ran only for its definitions shows the note's results. Any failure is quoted below it.
    releaseUnlessDue(plan());
    return true;
  }

  /** Runs the round's steps, and plans the rest again whenever a run shows the plan to be wrong. */
  private void runPlans(Round first, SessionContents contents) {
    Round round = first;
    for (int plans = 1; !runInOrder(round, contents, plans < MAX_PLANS); plans++) {
      runs.values().removeIf(run -> run.result.isDone());
      Round next = plan();
      next.outdated.forEach(step -> enqueue(step, next.input));
      round = next;
    }
    runs.values().forEach(cancelled ? Run::cancel : Run::drop);
  }

  private Set<ParagraphId> adoptedBesides(List<Step> steps) {
    Set<ParagraphId> others = new HashSet<>(overlay.adopted());
    steps.forEach(step -> others.remove(step.paragraphId()));
    return others;
  }

  /** Gives back what the round's values do not affect. Newer values may affect more. */
  private synchronized void releaseUnlessDue(Round round) {
    if (!due) {
      Set<ParagraphId> leaving = adoptedBesides(round.affected);
      shown.keySet().removeAll(leaving);
      leaving.forEach(overlay::release);
    }
  }

  private Run enqueue(Step step, ViewerInput input) {
    return runs.computeIfAbsent(
        step.paragraphId(),
        id -> {
          overlay.adopt(input.note().paragraph(id));
          Params params = new Params(Map.of(), input.passwords());
          RunPrincipal by = step.inNotesSession() ? principal.forReportInNotesSession() : principal;
          return runner.newRun(
              runner.specOf(by, input.note(), id, params, Manner.IN_TURN, false), overlay);
        });
  }

  /** Returns false if it has stopped so that the rest can be planned again. */
  private boolean runInOrder(Round round, SessionContents contents, boolean mayStop) {
    ReportPlanner planner = round.planner;
    List<Step> steps = planner.withDefinitions(round.outdated, contents);
    if (planner.buildsOnHeldTable(steps, contents)) {
      session.startAfresh();
      steps = planner.withDefinitions(round.outdated, contents);
    }
    Note note = round.input.note();
    Map<ParagraphId, String> failures = new HashMap<>();
    String exited = null;
    for (Step step : steps) {
      ParagraphId id = step.paragraphId();
      if (cancelled || due) {
        break;
      }
      Run run = enqueue(step, round.input);
      Optional<String> obstacle =
          exited == null ? obstacleTo(step, note, failures) : Optional.of(exited);
      if (obstacle.isPresent()) {
        failures.put(id, obstacle.get());
        run.refuse(any -> false, Output.Failure.of("Not run for your values. " + obstacle.get()));
        shown.put(id, step.fingerprint());
        continue;
      }
      runner.start(run);
      boolean finished = run.result.join().status() == Status.FINISHED;
      contents.record(run::sessionOf, step, run.names().defined(), finished);
      if (!finished) {
        failures.put(id, explain(run, step, note));
      } else if (run.result.join().exit().isPresent()) {
        exited = note.label(id) + " has ended the note's run.";
      }
      shown.put(id, step.fingerprint());
      boolean wrong = session.learned.add(note, id, run.names(), round.affected.contains(step));
      if (finished && contents.leavesEarlierNames(note, id, run.names().defined())) {
        session.startAfresh();
        shown.remove(id);
        wrong = true;
      }
      if (wrong && mayStop) {
        return false;
      }
    }
    return true;
  }

  /** Adds any advice to a run that has not finished, and returns what its dependents are to say. */
  private String explain(Run run, Step step, Note note) {
    RunResult result = run.result.join();
    String fault = new IsolatedRun.Fault(note.id(), step.paragraphId(), result).describe(note);
    Optional<String> advice =
        adviceOn(step, fault, note).filter(any -> result.status() == Status.FAILED);
    advice.ifPresent(
        text ->
            overlay.report(
                run.updates.produced(result.outputs().size(), List.of(Output.Failure.of(text)))));
    return fault + advice.map(text -> "\n" + text).orElse("");
  }

  /** Explains a failure that may come from the report's session lacking a definition. */
  private static Optional<String> adviceOn(Step step, String fault, Note note) {
    if (note.paragraph(step.paragraphId()).trace() == null) {
      return Optional.of(
          "This paragraph has never run in the note, so the report cannot tell what it needs. Use Run all once.");
    }
    Set<String> words = Set.copyOf(List.of(fault.split("(?U)\\W+")));
    return step.foreign().stream()
        .filter(name -> !step.inNotesSession() && words.contains(name))
        .findFirst()
        .map(
            name ->
                "The report's session lacks %s, which another note defines or which is an attached database. The author can read it in a query that defines nothing, or pass its rows with saveAs or z.put."
                    .formatted(name));
  }

  private static Optional<String> obstacleTo(
      Step step, Note note, Map<ParagraphId, String> failures) {
    if (step.sharedWrite() != null) {
      return Optional.of(
          ("%s writes to %s, which everyone shares, so a report does not run it. Its author can use a"
                  + " temporary view, or move the write to a paragraph of its own.")
              .formatted(note.label(step.paragraphId()), step.sharedWrite()));
    }
    return step.needs().stream().map(failures::get).filter(Objects::nonNull).min(String::compareTo);
  }
}
