package aloft.server.run;

import static aloft.server.common.Refusal.Reason.BAD_REQUEST;
import static aloft.server.common.Refusal.Reason.CONFLICT;

import aloft.protocol.generated.RunRequest;
import aloft.server.common.Refusal;
import aloft.server.common.Threads;
import aloft.server.markdown.Markdown;
import aloft.server.note.Note;
import aloft.server.note.NoteId;
import aloft.server.note.Output;
import aloft.server.note.Paragraph;
import aloft.server.note.ParagraphId;
import aloft.server.note.Progress;
import aloft.server.note.RunId;
import aloft.server.note.RunState.Status;
import aloft.server.notebook.Notebook;
import aloft.server.pool.RunListener.Ending;
import aloft.server.pool.Use;
import aloft.server.pool.Workers;
import aloft.server.setting.Settings;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;

/**
 * Starts and cancels runs. A run takes its text from the note as it is when the run is asked for,
 * and its paragraph is marked as waiting before any of these calls returns.
 */
public record Runner(Notebook notebook, Settings settings, Workers workers, ActiveRuns active) {

  public CompletableFuture<RunResult> run(Use use, ParagraphId paragraphId) {
    Note note = notebook.owner(use.noteId()).note();
    Paragraph paragraph = note.paragraph(paragraphId);
    if (!paragraph.display().enabled()) {
      throw CONFLICT.because("This paragraph is disabled. Enable it to run it.");
    }
    Run run = active.enqueue(note.id(), List.of(newRun(paragraph)), false).get(0);
    start(run, note, use);
    return run.result;
  }

  private static Progress newRun(Paragraph paragraph) {
    return new Progress(paragraph.id(), RunId.random());
  }

  /** Goes from top to bottom, and stops at the first paragraph that does not finish. */
  public synchronized CompletableFuture<?> runAll(Use use) {
    if (active.of(use.noteId()).anyMatch(batch -> batch.wholeNote && batch.busy())) {
      throw CONFLICT.because("The note is already running. Wait for it, or cancel it.");
    }
    Note note = notebook.owner(use.noteId()).note();
    List<Progress> wanted =
        note.paragraphs().stream()
            .filter(paragraph -> paragraph.display().enabled())
            .map(Runner::newRun)
            .toList();
    List<Run> runs = active.enqueue(note.id(), wanted, true);
    return CompletableFuture.runAsync(() -> runInOrder(runs, note, use), Threads.BACKGROUND);
  }

  private void runInOrder(List<Run> runs, Note note, Use use) {
    for (Run run : runs) {
      if (!run.result.isDone()) {
        start(run, note, use);
      }
      if (run.result.join().status() != Status.FINISHED) {
        break;
      }
    }
    runs.forEach(Run::drop);
  }

  private void start(Run run, Note note, Use use) {
    try {
      String text = note.paragraph(run.progress.paragraphId()).text();
      if (text.isBlank()) {
        run.ended(Ending.of(Status.FINISHED));
        return;
      }
      Prefix prefix = Prefix.parse(text);
      Target target = Target.resolve(prefix.name(), note.interpreters(), settings.outlines());
      if (prefix.code().isBlank()) {
        run.ended(Ending.of(Status.FINISHED));
      } else if (target.setting().equals(Settings.MARKDOWN.name())) {
        run.started(0);
        run.ended(
            Ending.of(Status.FINISHED, new Output.Markdown(Markdown.toSafeHtml(prefix.code()))));
      } else if (target.interpreter().equals(Target.CONF)) {
        run.ended(configure(target.setting(), use, prefix.code()));
      } else {
        send(run, use, prefix, target);
      }
    } catch (RuntimeException | StackOverflowError failure) {
      String message = failure instanceof Refusal ? failure.getMessage() : "Cannot run: " + failure;
      run.ended(Ending.of(Status.FAILED, Output.Failure.of(String.valueOf(message))));
    }
  }

  /** It fails while a worker has other values, so that Run all does not go on with those. */
  private Ending configure(String setting, Use use, String code) {
    Properties entries = new Properties();
    try {
      entries.load(new StringReader(code));
    } catch (IOException | IllegalArgumentException malformed) {
      throw BAD_REQUEST.because("Write a key and a value on each line. " + malformed.getMessage());
    }
    Map<String, String> values = new HashMap<>();
    entries.stringPropertyNames().forEach(key -> values.put(key, entries.getProperty(key).strip()));
    String message =
        "The %s interpreter is already running with other values. These apply once its worker"
            + " restarts, which drops the variables of everyone who uses it.";
    return workers
        .override(setting, use, values)
        .map(
            worker ->
                Ending.of(Status.FAILED, new Output.Offer(message.formatted(setting), worker)))
        .orElse(Ending.of(Status.FINISHED));
  }

  private void send(Run run, Use use, Prefix prefix, Target target) {
    active.tell(use.noteId(), "");
    Ticket ticket = new Ticket(use, run.progress.paragraphId(), prefix.codeStart());
    RunRequest request =
        new RunRequest()
            .setRunId(run.progress.runId().value())
            .setInterpreter(target.interpreter())
            .setCode(prefix.code())
            .setProperties(prefix.properties())
            .setUser(use.user())
            .setTicket(ticket.text());
    run.handOver(ticket, () -> workers.run(target.setting(), use, request::setSessionId, run));
  }

  public void cancel(NoteId noteId, ParagraphId paragraphId) {
    active.of(noteId).forEach(batch -> batch.cancel(paragraphId::equals));
  }

  public void cancelAll(NoteId noteId) {
    active.of(noteId).forEach(NoteRuns::cancelAll);
  }
}
