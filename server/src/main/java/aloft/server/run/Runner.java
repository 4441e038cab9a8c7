package aloft.server.run;

import static aloft.server.common.Refusal.Reason.CONFLICT;

import aloft.api.Names;
import aloft.protocol.generated.RunRequest;
import aloft.server.common.Refusal;
import aloft.server.common.Threads;
import aloft.server.launch.Group;
import aloft.server.launch.Worker;
import aloft.server.launch.Workers;
import aloft.server.markdown.Markdown;
import aloft.server.note.Note;
import aloft.server.note.NoteId;
import aloft.server.note.Output;
import aloft.server.note.Paragraph;
import aloft.server.note.ParagraphId;
import aloft.server.note.RunState.Status;
import aloft.server.notebook.NoteOwner;
import aloft.server.notebook.Notebook;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Starts and cancels runs. A paragraph is marked as waiting before any of these calls returns. */
public final class Runner {
  /** Runs no user code, so it needs no worker. */
  private static final Group MARKDOWN =
      new Group("md", List.of(new Group.Member("md", "markdown")));

  private static final String SHARED_SESSION = "shared";

  private final Notebook notebook;
  private final Workers workers;
  private final Set<NoteRuns> active = ConcurrentHashMap.newKeySet();

  public Runner(Notebook notebook, Workers workers) {
    this.notebook = notebook;
    this.workers = workers;
  }

  public List<Group> groups() {
    return Stream.concat(workers.groups().stream(), Stream.of(MARKDOWN)).toList();
  }

  public CompletableFuture<RunResult> run(NoteId noteId, ParagraphId paragraphId, String user) {
    Note note = notebook.owner(noteId).note();
    Paragraph paragraph = note.paragraph(paragraphId);
    if (!paragraph.display().enabled()) {
      throw CONFLICT.because("This paragraph is disabled. Enable it to run it.");
    }
    Run run = enqueue(note, List.of(paragraph), false, user).get(0);
    start(run);
    return run.result;
  }

  /** Goes from top to bottom, and stops at the first paragraph that does not finish. */
  public CompletableFuture<?> runAll(NoteId noteId, String user) {
    List<Run> runs;
    synchronized (this) {
      if (runsOf(noteId).anyMatch(batch -> batch.wholeNote && batch.busy())) {
        throw CONFLICT.because("The note is already running. Wait for it, or cancel it.");
      }
      Note note = notebook.owner(noteId).note();
      List<Paragraph> enabled =
          note.paragraphs().stream().filter(paragraph -> paragraph.display().enabled()).toList();
      runs = enqueue(note, enabled, true, user);
    }
    return CompletableFuture.runAsync(() -> runInOrder(runs), Threads.BACKGROUND);
  }

  private void runInOrder(List<Run> runs) {
    for (Run run : runs) {
      start(run);
      if (run.result.join().status() != Status.FINISHED) {
        break;
      }
    }
    runs.forEach(Run::drop);
  }

  private List<Run> enqueue(Note note, List<Paragraph> paragraphs, boolean whole, String user) {
    NoteOwner owner = notebook.owner(note.id());
    NoteRuns batch = new NoteRuns(note.id(), whole);
    owner.follow(batch, null);
    List<Run> runs =
        paragraphs.stream()
            .map(each -> new Run.Source(each.id(), each.text(), note.defaultInterpreter(), user))
            .map(source -> new Run(owner, source))
            .toList();
    batch.runs.addAll(runs);
    active.add(batch);
    Object unused =
        CompletableFuture.allOf(
                runs.stream().map(run -> run.result).toArray(CompletableFuture[]::new))
            .thenRun(
                () -> {
                  active.remove(batch);
                  owner.unfollow(batch);
                });
    return runs;
  }

  private void start(Run run) {
    try {
      if (run.source.text().isBlank()) {
        run.ended(Status.FINISHED, null, Names.NONE);
        return;
      }
      Prefix prefix = Prefix.parse(run.source.text());
      Target target = Target.resolve(prefix.name(), run.source.defaultGroup(), groups());
      if (prefix.code().isBlank()) {
        run.ended(Status.FINISHED, null, Names.NONE);
      } else if (target.group().equals(MARKDOWN.name())) {
        run.started();
        run.add(new Output.Markdown(Markdown.toSafeHtml(prefix.code())));
        run.ended(Status.FINISHED, null, Names.NONE);
      } else {
        send(run, prefix, target);
      }
    } catch (RuntimeException | StackOverflowError failure) {
      String message = failure instanceof Refusal ? failure.getMessage() : "Cannot run: " + failure;
      run.ended(Status.FAILED, Output.Failure.of(String.valueOf(message)), Names.NONE);
    }
  }

  private void send(Run run, Prefix prefix, Target target) {
    Worker worker = workers.of(target.group());
    RunRequest request =
        new RunRequest(
            run.id.value(),
            SHARED_SESSION,
            target.interpreter(),
            prefix.code(),
            prefix.properties(),
            run.source.user());
    run.handOver(
        () -> worker.run(request, run), () -> worker.cancel(request.runId), prefix::inText);
  }

  public void cancel(NoteId noteId, ParagraphId paragraphId) {
    runsOf(noteId).forEach(batch -> batch.cancel(paragraphId::equals));
  }

  public void cancelAll(NoteId noteId) {
    runsOf(noteId).forEach(NoteRuns::cancelAll);
  }

  private Stream<NoteRuns> runsOf(NoteId noteId) {
    return active.stream().filter(batch -> batch.noteId.equals(noteId));
  }

  /** Drops the group's variables. */
  public void restart(String group) {
    if (!group.equals(MARKDOWN.name())) {
      workers.restart(group);
    }
  }
}
