package aloft.server.execution.worker;

import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static aloft.server.platform.ApiException.Reason.FORBIDDEN;
import static java.util.Objects.requireNonNull;

import aloft.api.Names;
import aloft.api.RunFailure.Position;
import aloft.protocol.Connection;
import aloft.protocol.IncomingFrame;
import aloft.protocol.PendingCalls;
import aloft.protocol.TableReference;
import aloft.protocol.WireTables;
import aloft.protocol.WireTypes;
import aloft.protocol.WireValues;
import aloft.protocol.generated.ServerService;
import aloft.protocol.generated.WireEnd;
import aloft.protocol.generated.WireFailure;
import aloft.protocol.generated.WireFile;
import aloft.protocol.generated.WireFiles;
import aloft.protocol.generated.WireForm;
import aloft.protocol.generated.WireFound;
import aloft.protocol.generated.WireJar;
import aloft.protocol.generated.WireJob;
import aloft.protocol.generated.WireKey;
import aloft.protocol.generated.WireLibrary;
import aloft.protocol.generated.WireNoteCall;
import aloft.protocol.generated.WireOutput;
import aloft.protocol.generated.WirePoolEntry;
import aloft.protocol.generated.WirePrincipal;
import aloft.protocol.generated.WireReply;
import aloft.protocol.generated.WireRows;
import aloft.protocol.generated.WireValue;
import aloft.server.access.uploads.StoredFile;
import aloft.server.execution.setting.Setting.Dependency;
import aloft.server.execution.worker.RunListener.Ending;
import aloft.server.notes.format.Bundles;
import aloft.server.notes.model.FullResultState;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.RunState.Status;
import aloft.server.platform.ApiException;
import aloft.server.platform.HeapGuard;
import aloft.server.platform.Threads;
import aloft.server.results.output.RunOutputs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.apache.thrift.TException;
import org.apache.thrift.TProcessor;

/**
 * Turns one worker's calls into the server's own types and passes them on. User code can write what
 * it likes on the connection, so nothing here is taken on trust: a run's events go only to a run
 * that this worker was given, and a worker acts only for those who have given it work.
 */
final class ServerServiceHandler implements ServerService.Iface, Connection.FrameHandler {
  private static final WireReply NOTHING = WireReply.nothing(true);

  private final WorkerHandle worker;
  private final WorkerPool pool;
  final OpenTables tables = new OpenTables();
  private final TProcessor processor = new ServerService.Processor<>(this);

  ServerServiceHandler(WorkerHandle worker) {
    this.worker = worker;
    pool = worker.pool;
  }

  /**
   * If the server has no memory for a call, only the run or the request that it belongs to fails.
   */
  @Override
  public void handle(IncomingFrame frame) throws TException {
    try {
      HeapGuard.withRoomFor(frame.length(), "This output", () -> process(frame));
    } catch (UncheckedIOException lost) {
      throw new TException(lost);
    } catch (ApiException shortage) {
      IncomingFrame.Header header = frame.header();
      if (header.method().equals("attached")) {
        throw new TException(shortage);
      } else if (header.method().equals("reply")) {
        worker.client.pending.refuse(header.callId(), shortage.getMessage());
      } else if (header.runId().isEmpty()) {
        worker.client.reply(header.callId(), WireReply.refusal(shortage.getMessage()));
      } else {
        worker.failForMemory(header.runId());
      }
    }
  }

  private boolean process(IncomingFrame frame) {
    try {
      frame.process(processor);
      return true;
    } catch (TException lost) {
      throw new UncheckedIOException(new IOException(lost));
    }
  }

  @Override
  public void attached(String instanceId, long pid, Set<String> runIds, List<WirePoolEntry> held) {
    held.forEach(this::shared);
    worker.attached(instanceId, pid, runIds);
  }

  @Override
  public void measured(long heapUsed, long heapLimit) {
    worker.measured(heapUsed, heapLimit);
  }

  @Override
  public void mayStart(long callId, String runId) {
    worker.client.reply(callId, WireReply.permitted(worker.permit(runId)));
  }

  @Override
  public void started(String runId, long millisAgo) {
    worker.permit(runId);
    worker.listener(runId).started(millisAgo);
  }

  @Override
  public void printed(String runId, String text) {
    worker.listener(runId).printed(text);
  }

  @Override
  public void omitted(String runId, long lines, long characters) {
    worker.listener(runId).omitted(lines, characters);
  }

  @Override
  public void showed(String runId, WireOutput output, String resultId) {
    if (output.isSetMarkup()) {
      worker.listener(runId).drew(WireTypes.decode(output.getMarkup()));
    } else if (output.isSetBundle()) {
      worker.listener(runId).drew(WireTypes.decode(output.getBundle()));
    } else if (output.isSetUpdate()) {
      worker.listener(runId).updated(WireTypes.decode(output.getUpdate()));
    } else if (output.isSetCleared()) {
      worker.listener(runId).cleared();
    } else {
      FullResultState fullResult =
          resultId.isEmpty() ? null : FullResultState.unfetched(resultId, worker.id());
      worker.listener(runId).showed(WireTables.decode(output.getTable()), fullResult);
    }
  }

  @Override
  public void fetched(String runId, WireRows rows) {
    worker.listener(runId).fetched(WireTypes.decode(rows));
  }

  @Override
  public void resultMissing(String runId) {
    worker.listener(runId).resultMissing();
  }

  @Override
  public void stepped(String runId, String step) {
    worker.listener(runId).stepped(step);
  }

  /** A link to one of the engine's own pages becomes one that the app opens through the server. */
  @Override
  public void progressed(String runId, List<WireJob> jobs) {
    jobs.stream()
        .filter(job -> job.link.startsWith("/"))
        .forEach(job -> job.setLink("#/workers/" + worker.id() + "/pages" + job.link));
    worker.listener(runId).progressed(jobs.stream().map(WireTypes::decode).toList());
  }

  @Override
  public void asked(String runId, WireForm form) {
    worker.listener(runId).asked(WireTypes.decode(form));
  }

  @Override
  public void readLine(long callId, String runId, String prompt, boolean secret) {
    answerLater(
        callId,
        worker.listener(runId).readLine(callId, prompt, secret),
        line -> WireReply.value(WireValue.text(line)));
  }

  private <T> void answerLater(
      long callId, CompletableFuture<T> result, Function<T, WireReply> encoding) {
    Object unused =
        result.whenCompleteAsync(
            (value, failure) -> {
              Throwable cause =
                  failure instanceof CompletionException ? failure.getCause() : failure;
              worker.client.reply(
                  callId,
                  cause == null
                      ? PendingCalls.replyOf(() -> encoding.apply(value))
                      : WireReply.refusal(String.valueOf(cause.getMessage())));
            },
            Threads.BACKGROUND);
  }

  @Override
  public void ended(String runId, WireEnd end) {
    Optional<Output> failure = Optional.ofNullable(end.failure).map(this::decode);
    Status status =
        end.cancelled ? Status.CANCELLED : failure.isEmpty() ? Status.FINISHED : Status.FAILED;
    Names names = new Names(end.defined, end.used);
    Optional<RunListener.Exit> exit =
        Optional.ofNullable(end.exitValue)
            .map(value -> new RunListener.Exit(WireValues.decode(value)));
    worker.ended(
        runId, new Ending(status, failure, names, OptionalLong.of(end.elapsedMillis), exit));
  }

  private Output decode(WireFailure failure) {
    Position position = failure.isSetLine() ? new Position(failure.line, failure.column) : null;
    String setUp = failure.isSetSetUp() ? failure.setUp : "";
    return new Output.Failure(failure.message, failure.detail, position, setUp);
  }

  @Override
  public void late(
      String runId, String noteId, String paragraphId, long startedAt, WireOutput wire) {
    NoteId note = new NoteId(noteId);
    boolean served = !worker.principals(each -> each.noteId().equals(note)).isEmpty();
    if (wire.isSetUpdate()) {
      if (served && startedAt != 0) {
        Output update = Bundles.toOutput(WireTypes.decode(wire.getUpdate()));
        pool.notes().updateDisplay(worker.id(), note, update);
      }
      return;
    }
    Output output =
        switch (wire.getSetField()) {
          case MARKUP -> RunOutputs.of(WireTypes.decode(wire.getMarkup()));
          case BUNDLE -> Bundles.toOutput(WireTypes.decode(wire.getBundle()));
          case TABLE -> new Output.Rows(WireTables.decode(wire.getTable()), null, null);
          default -> null;
        };
    boolean shown =
        served
            && pool.notes()
                .appendLate(worker.id(), note, new ParagraphId(paragraphId), startedAt, output);
    if (!shown && output instanceof Output.Text text) {
      worker.log.tryToAppend(text.text());
    }
  }

  @Override
  public void reply(long callId, WireReply reply) {
    worker.client.pending.receive(callId, reply);
  }

  /** Calls wait until recovery is over, since a worker that is not back yet may hold a value. */
  private void answer(long callId, Callable<WireReply> work) {
    Threads.BACKGROUND.execute(
        () -> {
          pool.awaitRecovery();
          worker.client.reply(callId, PendingCalls.replyOf(work));
        });
  }

  private void carryOut(long callId, Runnable work) {
    answer(callId, Executors.callable(work, NOTHING));
  }

  private RunPrincipal principal(String noteId, String user) {
    return new RunPrincipal(new NoteId(noteId), user, worker.scope().name());
  }

  /** Someone who has only set off a watcher lends their rights for that note alone. */
  private String userOn(WirePrincipal caller, String noteId) {
    if (!worker.hasRunFor(principal(caller.noteId, caller.user))
        && !worker.isGuest(principal(noteId, caller.user))) {
      throw FORBIDDEN.because("This code can no longer act for " + caller.user + " on that note.");
    }
    return caller.user;
  }

  /** A caller who has run nothing here sees only the values that are open to all. */
  private RunPrincipal reader(WirePrincipal caller) {
    RunPrincipal claimed = principal(caller.noteId, caller.user);
    return worker.hasRunFor(claimed) ? claimed : claimed.withoutUser();
  }

  @Override
  public void shared(WirePoolEntry entry) {
    RunPrincipal by = principal(entry.noteId, entry.user);
    if (worker.serves(entry.user) || worker.isGuest(by)) {
      long atNanos = System.nanoTime() - Duration.ofMillis(entry.millisAgo).toNanos();
      worker
          .scope()
          .names()
          .add(entry.name, new SharedNames.Put(worker, by, entry.trusted, atNanos));
    }
  }

  @Override
  public void find(long callId, WirePrincipal caller, String name, String language) {
    answer(
        callId,
        () ->
            worker
                .scope()
                .names()
                .find(name, reader(caller))
                .map(put -> WireReply.found(locate(name, put, caller, language)))
                .orElse(NOTHING));
  }

  /** Reading a serialized object can run code, so another user's value comes only in plain form. */
  private WireFound locate(
      String name, SharedNames.Put put, WirePrincipal caller, String language) {
    String owner = put.by().user();
    WireFound found = new WireFound(put.isTrustedBy(principal(caller.noteId, caller.user)), owner);
    if (!put.worker().equals(worker)) {
      boolean own = owner.equals(reader(caller).user());
      found.setCopy(put.worker().client.copy(name, owner, own ? language : ""));
      if (!own && found.copy.serialized) {
        throw FORBIDDEN.because("Another user's value has to be plain.");
      }
    }
    return found;
  }

  @Override
  public void openTable(
      long callId, WirePrincipal caller, String name, WireValue table, String handle) {
    answer(
        callId,
        () -> {
          Optional<SharedNames.Put> put = worker.scope().names().find(name, reader(caller));
          if (put.isPresent()
              && holds(put.orElseThrow(), name, table)
              && WireValues.decode(table) instanceof TableReference reference) {
            return WireReply.value(
                WireValue.whole(tables.open(handle, put.orElseThrow(), reference)));
          }
          throw CONFLICT.because("'" + name + "' has just been replaced or removed.");
        });
  }

  /** Whether the table is the value that was put, or one of its items. */
  private static boolean holds(SharedNames.Put put, String name, WireValue table) {
    WireValue value = put.worker().client.copy(name, put.by().user(), "").value;
    return value.equals(table) || (value.isSetItems() && value.getItems().contains(table));
  }

  @Override
  public void readTable(long callId, String handle, long offset, int count, boolean arrow) {
    answer(
        callId,
        () -> WireReply.value(WireValues.encode(tables.read(handle, offset, count, arrow))));
  }

  @Override
  public void closeTable(String handle) {
    Threads.BACKGROUND.execute(() -> tables.close(handle));
  }

  @Override
  public void unshare(long callId, WirePrincipal caller, String name) {
    carryOut(
        callId,
        () -> worker.scope().names().remove(name, reader(caller)).forEach(put -> put.drop(name)));
  }

  @Override
  public void listShared(long callId, WirePrincipal caller) {
    answer(callId, () -> WireReply.texts(worker.scope().names().list(reader(caller))));
  }

  @Override
  public void listParagraphs(long callId, WirePrincipal caller, String noteId) {
    answer(
        callId, () -> WireReply.texts(pool.notes().paragraphIds(userOn(caller, noteId), noteId)));
  }

  @Override
  public void queue(long callId, WirePrincipal caller, String noteId, List<String> paragraphIds) {
    carryOut(
        callId, () -> pool.notes().queue(principal(noteId, userOn(caller, noteId)), paragraphIds));
  }

  @Override
  public void findNote(long callId, WirePrincipal caller, String idOrPath) {
    answer(
        callId,
        () -> WireReply.value(WireValue.text(pool.notes().find(actor(caller), idOrPath).value())));
  }

  private RunPrincipal actor(WirePrincipal caller) {
    return principal(caller.noteId, userOn(caller, caller.noteId));
  }

  @Override
  public void startCall(long callId, WireNoteCall call) {
    answerLater(
        callId,
        worker.calls.start(call.handle, () -> pool.notes().call(requestOf(call))),
        started -> WireReply.texts(List.of(started.path().value(), started.address())));
  }

  private NoteAccess.CallRequest requestOf(WireNoteCall call) {
    // Someone who has only set off a watcher lends no rights for other notes.
    return new NoteAccess.CallRequest(
        principal(call.caller.noteId, userOn(call.caller, "")),
        call.path,
        (Map<?, ?>) requireNonNull(WireValues.decode(call.params)),
        call.trusted,
        call.secrets,
        Duration.ofMillis(call.timeoutMillis));
  }

  @Override
  public void awaitCall(long callId, String handle) {
    answerLater(
        callId,
        worker.calls.result(handle),
        exit -> WireReply.value(WireValues.encode(exit.value())));
  }

  @Override
  public void closeCall(String handle) {
    worker.calls.close(handle);
  }

  @Override
  public void readSecret(long callId, String runId, String scope, String key) {
    answer(callId, () -> WireReply.value(WireValue.text(worker.secretsFor(runId).get(scope, key))));
  }

  @Override
  public void listSecrets(long callId, String runId) {
    answer(callId, () -> WireReply.value(WireValues.encode(worker.secretsFor(runId).keys())));
  }

  @Override
  public void bind(long callId, WirePrincipal caller, WireKey key, WireValue value) {
    carryOut(
        callId,
        () ->
            pool.notes()
                .bind(userOn(caller, key.noteId), WireTypes.decode(key), WireValues.decode(value)));
  }

  @Override
  public void unbind(long callId, WirePrincipal caller, WireKey key) {
    carryOut(callId, () -> pool.notes().unbind(userOn(caller, key.noteId), WireTypes.decode(key)));
  }

  @Override
  public void lookUp(long callId, WirePrincipal caller, WireKey key) {
    answer(
        callId,
        () -> {
          Optional<Object> value =
              pool.notes().lookUp(userOn(caller, key.noteId), WireTypes.decode(key));
          return WireReply.value(WireValues.encode(value.orElse(null)));
        });
  }

  @Override
  public void resolve(long callId, List<WireLibrary> libraries, List<String> repositories) {
    List<Dependency> wanted =
        libraries.stream().map(each -> new Dependency(each.artifact, each.exclusions)).toList();
    answer(
        callId,
        () ->
            WireReply.jars(
                worker.dependencies.resolve(wanted, repositories, pool.launcher).entrySet().stream()
                    .map(jar -> new WireJar(jar.getKey(), jar.getValue()))
                    .toList()));
  }

  @Override
  public void listFiles(long callId, String runId, List<String> held) {
    answer(
        callId,
        () -> {
          WorkerFiles.CopyPlan plan = pool.files.plan(worker, runId, held);
          List<WireFile> wanted = plan.wanted().stream().map(ServerServiceHandler::encode).toList();
          return WireReply.files(new WireFiles(wanted, plan.obsolete()));
        });
  }

  private static WireFile encode(WorkerFiles.Wanted wanted) {
    StoredFile file = wanted.file();
    return new WireFile(file.path().value(), file.size(), file.modified(), wanted.named());
  }

  @Override
  public void readFile(long callId, String runId, String path, long modified, long offset) {
    answer(
        callId,
        () ->
            WireReply.value(
                WireValue.bytes(pool.files.read(worker, runId, path, modified, offset))));
  }

  @Override
  public void readJar(long callId, String path, long offset) {
    answer(callId, () -> WireReply.value(WireValue.bytes(worker.dependencies.read(path, offset))));
  }
}
