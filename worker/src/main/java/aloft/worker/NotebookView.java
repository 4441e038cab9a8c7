package aloft.worker;

import aloft.api.Bindings;
import aloft.api.Notebook;
import aloft.api.RunContext;
import aloft.protocol.PendingCalls;
import aloft.protocol.ProtocolConstants;
import aloft.protocol.WireTypes;
import aloft.protocol.WireValues;
import aloft.protocol.generated.WireCaller;
import aloft.protocol.generated.WireLibrary;
import aloft.protocol.generated.WireNoteCall;
import aloft.protocol.generated.WirePrincipal;
import aloft.protocol.generated.WireValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The notebook as one caller's code sees it. Code that runs for a report changes nothing that other
 * people see: it puts pool values apart, and its calls to run, bind and watch do nothing.
 */
record NotebookView(
    WorkerContext worker, WireCaller caller, RunContext context, BooleanSupplier trusted)
    implements Notebook, Bindings {
  private WirePrincipal principal() {
    return new WirePrincipal(caller.user, caller.noteId);
  }

  private SessionSecrets secrets() {
    return worker.secrets().of(caller.sessionId);
  }

  @Override
  public Origin origin() {
    return new Origin(
        caller.noteId,
        caller.noteName,
        caller.paragraphId,
        caller.paragraphTitle,
        caller.paragraphText);
  }

  @Override
  public Optional<Credential> credential() {
    if (!caller.isSetCredentialUser()) {
      return Optional.empty();
    } else if (!caller.credentialPassword.equals(caller.credentialUser)) {
      secrets().add(caller.credentialPassword);
    }
    return Optional.of(new Credential(caller.credentialUser, caller.credentialPassword));
  }

  @Override
  public PoolView pool() {
    String namespace =
        caller.sessionId.startsWith(ProtocolConstants.REPORT_PREFIX)
            ? ProtocolConstants.reportNamespace(caller.noteId)
            : "";
    return new PoolView(
        worker, principal(), namespace, caller, secrets(), trusted, context::report);
  }

  @Override
  public Bindings bindings() {
    return this;
  }

  @Override
  public void hook(Hook hook, String code) {
    worker.hooks().set(caller, hook, code);
  }

  @Override
  public void load(List<Library> libraries, List<String> repositoryUrls) {
    List<WireLibrary> wanted =
        libraries.stream()
            .map(each -> new WireLibrary(each.artifact(), each.exclusions()))
            .toList();
    worker.libraries().loadForCode(wanted, repositoryUrls, context);
  }

  @Override
  public List<String> paragraphIds(String noteId) {
    return worker
        .client()
        .call((server, id) -> server.listParagraphs(id, principal(), noteId))
        .getTexts();
  }

  @Override
  public void run(String noteId, List<String> paragraphIds) {
    if (caller.forReport) {
      return;
    }
    worker.client().callOnce((server, id) -> server.queue(id, principal(), noteId, paragraphIds));
  }

  @Override
  public String findNote(String idOrPath) {
    return worker
        .client()
        .call((server, id) -> server.findNote(id, principal(), idOrPath))
        .getValue()
        .getText();
  }

  @Override
  public @Nullable Object call(String path, Map<?, ?> params, double timeoutSeconds) {
    if (caller.forReport) {
      throw new IllegalStateException(
          "A report does not call other notes, since they may change what everyone shares. Use %run"
              + " to share their code.");
    } else if (timeoutSeconds < 0 || Double.isNaN(timeoutSeconds)) {
      throw new IllegalArgumentException("A timeout is a number of seconds, or 0 for no limit.");
    }
    WireNoteCall request =
        new WireNoteCall(
            UUID.randomUUID().toString(),
            principal(),
            path,
            PendingCalls.withinLimit(WireValues.encode(params)),
            trusted.getAsBoolean(),
            secrets().foundIn(params),
            (long) Math.ceil(timeoutSeconds * 1000));
    return new NoteCall(worker, context, request).run();
  }

  @Override
  public void bind(Key key, @Nullable Object value) {
    if (caller.forReport) {
      return;
    }
    WireValue encoded =
        PendingCalls.withinLimit(new SecretMasker(secrets()).mask(WireValues.encode(value)));
    worker
        .client()
        .call((server, id) -> server.bind(id, principal(), WireTypes.encode(key), encoded));
  }

  @Override
  public Optional<Object> get(Key key) {
    return Optional.ofNullable(
        WireValues.decode(
            worker
                .client()
                .call((server, id) -> server.lookUp(id, principal(), WireTypes.encode(key)))
                .getValue()));
  }

  @Override
  public void unbind(Key key) {
    if (caller.forReport) {
      return;
    }
    worker.client().call((server, id) -> server.unbind(id, principal(), WireTypes.encode(key)));
  }

  @Override
  public void watch(Key key, Watcher watcher) {
    if (caller.forReport) {
      return;
    }
    if (!key.noteId().equals(caller.noteId)) {
      throw new IllegalStateException("Code can watch only its own note's variables.");
    }
    worker.watchers().add(WireTypes.encode(key), caller, context.runId(), watcher);
  }

  @Override
  public void unwatch(Key key) {
    worker.watchers().remove(WireTypes.encode(key), caller.sessionId);
  }
}
