package aloft.server.execution.run;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.RUN_QUEUE_FULL;

import aloft.server.access.auth.Access;
import aloft.server.access.auth.Level;
import aloft.server.access.auth.Permissions;
import aloft.server.execution.paragraph.Parameters;
import aloft.server.execution.run.CallHistory.CallInfo;
import aloft.server.execution.worker.NoteAccess.CallRequest;
import aloft.server.execution.worker.NoteAccess.StartedCall;
import aloft.server.execution.worker.RunListener;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.notes.format.FormsJson;
import aloft.server.notes.model.AllAnswers;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.RunState.Status;
import aloft.server.notes.notebook.NoteCopy;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.platform.Json;
import aloft.server.platform.Threads;
import aloft.server.platform.Tracebacks;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Runs the notes that code calls with {@code z.call}. Each call is an {@link IsolatedRun} of a copy
 * of its note, so calls of one note can run side by side, and none changes what the note shows.
 */
public final class CalledNotes {
  private static final int MAX_DEPTH = 5;
  private static final int MAX_CALLS_PER_USER = 200;

  /** A longer timeout is as good as none, and would overflow the timer. */
  private static final Duration LONGEST_TIMEOUT = Duration.ofDays(3650);

  private record ActiveCall(CallInfo info, NoteCopy copy) {}

  public final CallHistory history;
  private final RunService runner;
  private final Map<String, ActiveCall> active = new ConcurrentHashMap<>();

  CalledNotes(RunService runner, CallHistory history) {
    this.runner = runner;
    this.history = history;
  }

  StartedCall start(CallRequest request) {
    RunPrincipal caller = request.caller();
    Permissions permissions = runner.dispatcher.permissions();
    NoteId noteId = runner.includes.findByIdOrPath(caller.user(), caller.noteId(), request.path());
    permissions.check(caller.user(), new Access.OnNote(noteId, Level.RUN));
    IsolatedRun.CallOrigin origin = originOf(request);
    NoteOwner owner = runner.dispatcher.notebook().owner(noteId);
    boolean trusted =
        request.trusted() && permissions.level(caller.user(), noteId).includes(Level.WRITE);
    Parameters parameters =
        new Parameters(FormsJson.readValues(Json.MAPPER.valueToTree(request.params())));
    Note note = parameters.filledInto(owner.note(), trusted);
    runner.admitSharedCode(caller, request.path(), noteId);

    NoteCopy copy =
        new NoteCopy(
            owner, note.withParagraphs(note.paragraphs().stream().map(Paragraph::unrun).toList()));
    CallInfo info =
        new CallInfo(
            UUID.randomUUID().toString(),
            noteId,
            caller.user(),
            Status.RUNNING,
            System.currentTimeMillis(),
            0,
            "");
    register(new ActiveCall(info, copy));
    IsolatedRun run;
    try {
      run =
          runner.begin(
              new IsolatedRun(copy, note, runner.context, origin),
              caller.user(),
              parameters.asPasswords());
    } catch (RuntimeException refused) {
      active.remove(info.id());
      throw refused;
    }
    CompletableFuture<Boolean> timedOut = timeOut(run, request.timeout());
    CompletableFuture<RunListener.Exit> result =
        run.ended
            .thenApply(
                outcome -> {
                  String fault =
                      outcome
                          .fault()
                          .map(each -> describe(each, note, timedOut.getNow(false), request))
                          .orElse("");
                  history.add(
                      info.ended(outcome.status(), Tracebacks.removedFrom(fault)),
                      withoutSecrets(parameters.tidied(copy.note()), request));
                  if (!fault.isEmpty()) {
                    throw new IllegalStateException(fault);
                  }
                  return outcome.exit().orElse(new RunListener.Exit(null));
                })
            .whenComplete(
                (exit, failure) -> {
                  timedOut.complete(false);
                  active.remove(info.id());
                  runner.context.tables().delete(copy.resultsId());
                });
    return new StartedCall(note.path(), "#/calls/" + noteId + "/" + info.id(), result, run::cancel);
  }

  private IsolatedRun.CallOrigin originOf(CallRequest request) {
    Optional<IsolatedRun> outer = runner.isolatedRunOf(request.caller());
    int depth = outer.map(run -> run.call).map(IsolatedRun.CallOrigin::depth).orElse(0) + 1;
    if (depth > MAX_DEPTH) {
      throw BAD_REQUEST.because(
          "Calls of notes can be nested at most %d deep. Check whether the notes call each other in a cycle."
              .formatted(MAX_DEPTH));
    }
    return new IsolatedRun.CallOrigin(
        request.caller().scope(),
        outer.map(IsolatedRun::root).orElse(null),
        depth,
        request.secrets());
  }

  private synchronized void register(ActiveCall call) {
    if (active.values().stream().filter(each -> each.info.user().equals(call.info.user())).count()
        >= MAX_CALLS_PER_USER) {
      throw RUN_QUEUE_FULL.because(
          "You have %d calls of notes under way. Make them from a smaller pool of threads."
              .formatted(MAX_CALLS_PER_USER));
    }
    active.put(call.info.id(), call);
  }

  /** Cancels the run when its time is up. Completing the result stops the timer. */
  private static CompletableFuture<Boolean> timeOut(IsolatedRun run, Duration timeout) {
    CompletableFuture<Boolean> timedOut = new CompletableFuture<>();
    if (!timeout.isZero() && timeout.compareTo(LONGEST_TIMEOUT) < 0) {
      Object unused =
          timedOut
              .completeOnTimeout(true, timeout.toMillis(), TimeUnit.MILLISECONDS)
              .thenAcceptAsync(
                  late -> {
                    if (late) {
                      run.cancel();
                    }
                  },
                  Threads.BACKGROUND);
    }
    return timedOut;
  }

  private static String describe(
      IsolatedRun.Fault fault, Note note, boolean timedOut, CallRequest request) {
    String seconds =
        BigDecimal.valueOf(request.timeout().toMillis(), 3).stripTrailingZeros().toPlainString();
    return timedOut
        ? "The call of %s timed out after %s s, and was cancelled.".formatted(note.path(), seconds)
        : "The call of %s did not finish. %s".formatted(note.path(), fault.describe(note));
  }

  private static Note withoutSecrets(Note note, CallRequest request) {
    return AllAnswers.replace(
        note,
        forms -> {
          Map<String, Answer> answers = new HashMap<>(forms.answers());
          answers
              .values()
              .removeIf(
                  answer ->
                      request.secrets().stream()
                          .anyMatch(String.join(",", answer.values())::contains));
          return answers;
        });
  }

  public CallInfo info(NoteId noteId, String callId) {
    return find(noteId, callId).map(ActiveCall::info).orElseGet(() -> history.info(noteId, callId));
  }

  /** The note as the call has left it, or with its outputs so far and without its parameters. */
  public Note outputs(NoteOwner note, String callId) {
    return find(note.summary().id(), callId)
        .map(call -> AllAnswers.replace(call.copy.note(), forms -> Map.of()))
        .orElseGet(() -> history.outputs(note, callId));
  }

  private Optional<ActiveCall> find(NoteId noteId, String callId) {
    return Optional.ofNullable(active.get(callId))
        .filter(call -> call.info.noteId().equals(noteId));
  }
}
