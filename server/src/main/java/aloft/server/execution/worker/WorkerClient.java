package aloft.server.execution.worker;

import static aloft.server.platform.ApiException.Reason.SERVICE_UNAVAILABLE;
import static java.util.concurrent.TimeUnit.SECONDS;

import aloft.api.Bindings;
import aloft.api.Completions;
import aloft.api.Defined;
import aloft.api.Explanation;
import aloft.api.Notebook;
import aloft.api.Notebook.Credential;
import aloft.api.Page;
import aloft.api.Problem;
import aloft.protocol.PendingCalls;
import aloft.protocol.ProtocolConstants;
import aloft.protocol.WireTypes;
import aloft.protocol.WireValues;
import aloft.protocol.generated.WireAnswer;
import aloft.protocol.generated.WireCaller;
import aloft.protocol.generated.WireCopy;
import aloft.protocol.generated.WireLibrary;
import aloft.protocol.generated.WirePoolEntry;
import aloft.protocol.generated.WireReply;
import aloft.protocol.generated.WireRun;
import aloft.protocol.generated.WireValue;
import aloft.protocol.generated.WorkerService;
import aloft.server.execution.setting.Setting.Dependency;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.NoteId;
import aloft.server.platform.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The server's calls to one worker, in the server's own types. A call that has a result waits for
 * it, and throws {@link IllegalStateException} if the worker refuses or does not answer.
 */
public final class WorkerClient {
  private static final Duration REPLY_TIMEOUT = Duration.ofMinutes(1);

  final PendingCalls pending = new PendingCalls();
  private final WorkerHandle worker;
  private final WorkerConnection connection;

  /** A worker that is slow to answer gets no pile of questions from editors. */
  private final Semaphore completions = new Semaphore(8);

  private final Semaphore inquiries = new Semaphore(64);
  private final Semaphore widgets = new Semaphore(64);

  WorkerClient(WorkerHandle worker, WorkerConnection connection) {
    this.worker = worker;
    this.connection = connection;
  }

  /** The worker loads the dependencies before the run, unless it has them already. */
  void run(RunRequest run, List<Dependency> dependencies) {
    connection.send(
        peer ->
            peer.run(
                new WireRun(
                        run.id().value(),
                        encode(run.origin()),
                        run.code().pieces().stream().map(WireTypes::encode).toList(),
                        encode(run.answers()),
                        encode(run.noteAnswers()),
                        dependencies.stream()
                            .map(each -> new WireLibrary(each.artifact(), each.exclusions()))
                            .toList(),
                        run.wholeTables(),
                        run.secrets())
                    .setForms(run.forms().stream().map(WireTypes::encode).toList())
                    .setGiven(run.given())
                    .setCopiesFiles(
                        worker.pool.files.needsCopies(worker, run.origin().principal().user()))));
  }

  private static Map<String, WireAnswer> encode(Map<String, Answer> answers) {
    Map<String, WireAnswer> encoded = new HashMap<>();
    answers.forEach(
        (name, each) -> encoded.put(name, new WireAnswer(each.values(), each.trusted())));
    return encoded;
  }

  private WireCaller encode(CodeOrigin origin) {
    Notebook.Origin paragraph = origin.paragraph();
    WireCaller caller =
        new WireCaller(
                origin.principal().sessionId(worker.setting),
                origin.interpreter(),
                origin.principal().user(),
                paragraph.noteId(),
                paragraph.noteName(),
                paragraph.paragraphId(),
                paragraph.paragraphTitle(),
                paragraph.paragraphText(),
                origin.properties())
            .setForReport(origin.principal().inReport());
    Credential credential = origin.credential();
    return credential == null
        ? caller
        : caller.setCredentialUser(credential.user()).setCredentialPassword(credential.password());
  }

  void fetch(String runId, NoteId noteId, String resultId) {
    connection.send(peer -> peer.fetch(runId, noteId.value(), resultId));
  }

  void cancel(String runId) {
    connection.send(peer -> peer.cancel(runId));
  }

  void forget(String runId, long startedAt) {
    connection.send(peer -> peer.forget(runId, startedAt));
  }

  void closeSession(String sessionId) {
    connection.send(peer -> peer.closeSession(sessionId));
  }

  void measure() {
    connection.send(WorkerService.Iface::measure);
  }

  void reply(long callId, WireReply reply) {
    connection.send(peer -> peer.reply(callId, reply));
  }

  private WireReply call(PendingCalls.Request<WorkerService.Iface> request) {
    String silence = "The " + worker.setting.name() + " interpreter does not answer.";
    return pending.await(
        callId -> {
          boolean sent = connection.send(peer -> request.send(peer, callId));
          Threads.after(
              sent ? REPLY_TIMEOUT : Duration.ZERO, () -> pending.refuse(callId, silence));
        });
  }

  private <T> T limitedBy(Semaphore limit, Supplier<T> call) {
    if (!limit.tryAcquire()) {
      throw new IllegalStateException("The " + worker.setting.name() + " interpreter is busy.");
    }
    try {
      return call.get();
    } finally {
      limit.release();
    }
  }

  public Completions complete(CodeOrigin origin, String code, int cursor) {
    WireReply reply =
        limitedBy(
            completions, () -> call((peer, id) -> peer.complete(id, encode(origin), code, cursor)));
    return WireTypes.decode(reply.getCompletions());
  }

  public Explanation explain(CodeOrigin origin, String code, int offset, List<String> earlier) {
    WireReply reply =
        limitedBy(
            inquiries,
            () -> call((peer, id) -> peer.explain(id, encode(origin), code, offset, earlier)));
    return WireTypes.decode(reply.getExplanation());
  }

  /** Waits for a worker that is starting, since no further keystroke may come to ask again. */
  public List<Problem> check(CodeOrigin origin, String code, List<String> earlier) {
    WireReply reply =
        limitedBy(
            inquiries,
            () -> {
              worker
                  .answeredOrGone()
                  .completeOnTimeout(false, REPLY_TIMEOUT.toSeconds(), SECONDS)
                  .join();
              return call((peer, id) -> peer.check(id, encode(origin), code, earlier));
            });
    return reply.getProblems().stream().map(WireTypes::decode).toList();
  }

  public List<Defined> list(CodeOrigin origin, List<String> path) {
    if (!worker.hasAnswered()) {
      return List.of();
    }
    WireReply reply =
        limitedBy(inquiries, () -> call((peer, id) -> peer.listDefined(id, encode(origin), path)));
    return reply.getDefined().stream().map(WireTypes::decode).toList();
  }

  public String tellWidget(CodeOrigin origin, String message) {
    return limitedBy(
            widgets, () -> call((peer, id) -> peer.tellWidget(id, encode(origin), message)))
        .getValue()
        .getText();
  }

  public Optional<Page> browse(String method, String base, String path) {
    try {
      WireReply reply = call((peer, id) -> peer.browse(id, method, base, path));
      return reply.isSetPage() ? Optional.of(WireTypes.decode(reply.getPage())) : Optional.empty();
    } catch (IllegalStateException failure) {
      throw SERVICE_UNAVAILABLE.because("The worker gave no page. " + failure.getMessage());
    }
  }

  /**
   * Puts a plain value in the pool, in this worker, where it outlives the server as variables do.
   */
  public void keep(String name, RunPrincipal by, boolean trusted, Object value) {
    WireValue encoded = PendingCalls.withinLimit(WireValues.encode(value));
    String key =
        by.inReport() ? ProtocolConstants.reportNamespace(by.noteId().value()) + name : name;
    WirePoolEntry entry = new WirePoolEntry(key, by.user(), by.noteId().value(), trusted, 0);
    connection.send(peer -> peer.keep(entry, encoded));
    worker.scope().names().add(key, new SharedNames.Put(worker, by, trusted, System.nanoTime()));
  }

  WireCopy copy(String name, String user, String language) {
    return call((peer, id) -> peer.copy(id, name, user, language)).getCopy();
  }

  void drop(String name, String user) {
    connection.send(peer -> peer.drop(name, user));
  }

  void rebound(Bindings.Key key, String user, @Nullable Object before, @Nullable Object after) {
    WireValue from = WireValues.encode(before);
    WireValue to = WireValues.encode(after);
    connection.send(peer -> peer.rebound(WireTypes.encode(key), user, from, to));
  }
}
