package aloft.server.note;

import aloft.api.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The operations by which one run reports to its paragraph. They are never refused: once the
 * paragraph is gone, or a later run has taken it over, they change nothing.
 */
public record Progress(ParagraphId paragraphId, RunId runId) {

  public Operation queued() {
    return onParagraph(
        (note, paragraph) -> {
          List<RunId> waiting = new ArrayList<>(paragraph.waiting());
          waiting.add(runId);
          return runsChanged(note, paragraph.withRuns(List.copyOf(waiting), paragraph.run()));
        });
  }

  /** The run will not happen, and the paragraph stays as it was. */
  public Operation dropped() {
    return onParagraph((note, paragraph) -> runsChanged(note, leaving(paragraph, paragraph.run())));
  }

  public Operation started(long time) {
    RunState running = new RunState(runId, RunState.Status.RUNNING, time, null, "", Names.NONE);
    return onParagraph(
        (note, paragraph) -> {
          Paragraph next = leaving(paragraph, running).withOutputs(List.of());
          return Operation.Outcome.of(
              note.with(next),
              new Change.OutputsReplaced(paragraphId, 0, List.of()),
              new Change.RunsChanged(paragraphId, next.waiting(), running));
        });
  }

  public Operation stepped(String step) {
    return whileLatest(
        (note, paragraph, run) -> {
          RunState next =
              new RunState(runId, run.status(), run.startedAt(), null, step, Names.NONE);
          return runsChanged(note, paragraph.withRuns(paragraph.waiting(), next));
        });
  }

  /** Sets the run's last output, or adds one after it. */
  public Operation produced(int index, Output output) {
    return whileLatest(
        (note, paragraph, run) ->
            Operation.Outcome.of(
                note.with(endingWith(paragraph, index, output)),
                new Change.OutputsReplaced(paragraphId, index, List.of(output))));
  }

  /** Adds to the run's last output, which is text. */
  public Operation appended(String text) {
    return whileLatest(
        (note, paragraph, run) -> {
          int last = paragraph.outputs().size() - 1;
          String before = ((Output.Text) paragraph.outputs().get(last)).text();
          return Operation.Outcome.of(
              note.with(endingWith(paragraph, last, new Output.Text(before + text))),
              new Change.TextAppended(paragraphId, text));
        });
  }

  public Operation ended(RunState.Status status, long time, Names names) {
    return whileLatest(
        (note, paragraph, run) -> {
          RunState next = new RunState(runId, status, run.startedAt(), time, "", names);
          return runsChanged(note, paragraph.withRuns(paragraph.waiting(), next));
        });
  }

  /** The paragraph keeps its earlier outputs, which may have cost hours. */
  public Operation cancelledWhileWaiting() {
    RunState cancelled = new RunState(runId, RunState.Status.CANCELLED, null, null, "", Names.NONE);
    return onParagraph(
        (note, paragraph) ->
            runsChanged(
                note, leaving(paragraph, paragraph.running() ? paragraph.run() : cancelled)));
  }

  private interface WhileLatest {
    Operation.Outcome apply(Note note, Paragraph paragraph, RunState run);
  }

  private Operation whileLatest(WhileLatest operation) {
    return onParagraph(
        (note, paragraph) -> {
          RunState run = paragraph.run();
          return run != null && runId.equals(run.id())
              ? operation.apply(note, paragraph, run)
              : Operation.Outcome.of(note);
        });
  }

  private Operation onParagraph(BiFunction<Note, Paragraph, Operation.Outcome> operation) {
    return note ->
        note.has(paragraphId)
            ? operation.apply(note, note.paragraph(paragraphId))
            : Operation.Outcome.of(note);
  }

  private Paragraph leaving(Paragraph paragraph, @Nullable RunState run) {
    return paragraph.withRuns(
        paragraph.waiting().stream().filter(other -> !other.equals(runId)).toList(), run);
  }

  private static Paragraph endingWith(Paragraph paragraph, int index, Output output) {
    List<Output> outputs = new ArrayList<>(paragraph.outputs().subList(0, index));
    outputs.add(output);
    return paragraph.withOutputs(List.copyOf(outputs));
  }

  private static Operation.Outcome runsChanged(Note note, Paragraph next) {
    return Operation.Outcome.of(
        note.with(next), new Change.RunsChanged(next.id(), next.waiting(), next.run()));
  }
}
