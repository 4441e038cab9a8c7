package aloft.worker;

import aloft.api.AllRows;
import aloft.api.Bundle;
import aloft.api.Form;
import aloft.api.Interpreter;
import aloft.api.Job;
import aloft.api.Markup;
import aloft.api.Names;
import aloft.api.NamesBuilder;
import aloft.api.Parameter;
import aloft.api.RowStream;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Table;
import aloft.protocol.PendingCalls;
import aloft.protocol.ProtocolConstants;
import aloft.protocol.WireTypes;
import aloft.protocol.WireValues;
import aloft.protocol.generated.WireBundle;
import aloft.protocol.generated.WireCaller;
import aloft.protocol.generated.WireEnd;
import aloft.protocol.generated.WireFailure;
import aloft.protocol.generated.WireForm;
import aloft.protocol.generated.WireOutput;
import aloft.protocol.generated.WireReply;
import aloft.protocol.generated.WireRun;
import aloft.protocol.generated.WireValue;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One run inside the worker, from its arrival to its end. */
final class ActiveRun implements RunContext {
  final DisplaySender display;
  final SecretMasker masker;
  final PrintBuffer printed;

  private final WireRun request;
  private final WorkerContext worker;
  private final RunEventLog events;
  private final JobReporter jobs;
  private final RunForms forms;
  private final AtomicReference<@Nullable WireValue> exitValue = new AtomicReference<>();
  private final List<Runnable> cancelActions = new ArrayList<>();
  private final NamesBuilder names = new NamesBuilder();
  private final AtomicBoolean clearDue = new AtomicBoolean();
  private volatile boolean runsOtherCode;
  private volatile boolean cancelled;
  private volatile boolean quiet;
  private volatile boolean ended;

  private @Nullable Thread thread;

  ActiveRun(WireRun request, SecretMasker masker, WorkerContext worker) {
    this.request = request;
    this.masker = masker;
    this.worker = worker;
    events = worker.channel().open(request);
    display = new DisplaySender(this, request, worker);
    jobs = new JobReporter(events, masker);
    forms = new RunForms(request, this::showForm, this::hide);
    printed =
        new PrintBuffer(
            masker,
            text -> {
              if (!quiet) {
                clearIfDue();
                events.printed(text);
              }
            });
  }

  void execute(Lifetime.Work work, boolean exclusive, OutputCapture capture) {
    WireEnd end = new WireEnd();
    boolean permitted = !cancelled && isPermitted();
    long start = System.nanoTime();
    if (permitted && begin()) {
      events.add(peer -> peer.started(runId(), millisSince(start)));
      Runnable endCapture = capture.begin(this, exclusive);
      try {
        work.run();
        end.setExitValue(exitValue.get());
      } catch (Throwable thrown) {
        end.setCancelled(cancelled)
            .setFailure(cancelled ? null : masked(withAdvice(describe(thrown))));
      } finally {
        endCapture.run();
        release();
      }
    } else {
      end.setCancelled(true);
    }
    printed.endRun();
    display.updates.flush();
    // What this run has waited for, such as an earlier paragraph's thread, is shown by its end.
    worker.channel().unsentLateOutput.forEach(LateOutput::flush);
    jobs.close();
    Names found = names.build();
    ended = true;
    events.ended(
        end.setDefined(found.defined()).setUsed(found.used()).setElapsedMillis(millisSince(start)));
  }

  /**
   * A cancel may be on its way, and the server may already have shown the run as cancelled. Only
   * the server knows, so it has the last word.
   */
  private boolean isPermitted() {
    WireReply reply =
        PendingCalls.replyOf(
            () -> worker.client().call((server, id) -> server.mayStart(id, runId())));
    return reply.isSetPermitted() && reply.getPermitted();
  }

  private WireFailure masked(WireFailure failure) {
    return failure
        .setMessage(masker.maskError(failure.message))
        .setDetail(masker.maskError(failure.detail));
  }

  private static long millisSince(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos).toMillis();
  }

  WireCaller caller() {
    return request.caller;
  }

  boolean isCancelled() {
    return cancelled;
  }

  void copyFiles() throws Exception {
    if (request.copiesFiles) {
      new FileCopies(worker.client(), this).update();
    }
  }

  void loadLibraries() throws Exception {
    worker.libraries().loadForSetting(request.libraries, this);
  }

  void runParagraph(Interpreter interpreter) throws Exception {
    worker.results().replace(request.caller);
    worker
        .hooks()
        .runAround(interpreter, CodeAssembler.code(request.code, interpreter, this), this);
  }

  /** Runs other code than the paragraph's as part of this run. */
  void runOther(Interpreter interpreter, String code, boolean unseen) throws Exception {
    runsOtherCode = true;
    quiet = unseen;
    try {
      interpreter.run(code, this);
    } finally {
      printed.flush();
      runsOtherCode = false;
      quiet = false;
    }
  }

  private synchronized boolean begin() {
    if (!cancelled) {
      thread = Thread.currentThread();
    }
    return !cancelled;
  }

  /** After this no interrupt can reach the thread, which goes on to serve other runs. */
  private synchronized void release() {
    thread = null;
    cancelActions.clear();
    Thread.interrupted();
  }

  private static WireFailure describe(Throwable thrown) {
    if (thrown instanceof RunFailure failure) {
      WireFailure described = new WireFailure(failure.getMessage(), failure.detail());
      failure.position().ifPresent(at -> described.setLine(at.line()).setColumn(at.column()));
      return failure.setUp().isEmpty() ? described : described.setSetUp(failure.setUp());
    }
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return new WireFailure("The interpreter failed: " + thrown, trace.toString());
  }

  private WireFailure withAdvice(WireFailure failure) {
    try {
      worker
          .group()
          .adviceOn(failure.message + "\n" + failure.detail)
          .ifPresent(advice -> failure.setMessage(failure.message + "\n\n" + advice));
    } catch (RuntimeException | LinkageError broken) {
      // The run still has to end, and with its own failure.
      failure.setDetail(failure.detail + "\nLooking for advice on this failed too: " + broken);
    }
    return failure;
  }

  /** Returns whether there is work to stop. */
  synchronized boolean markCancelled() {
    cancelled = true;
    return thread != null;
  }

  void stopWork() {
    List<Runnable> actions;
    synchronized (this) {
      actions = List.copyOf(cancelActions);
    }
    try {
      actions.forEach(Runnable::run);
    } finally {
      interrupt();
    }
  }

  private synchronized void interrupt() {
    if (thread != null) {
      thread.interrupt();
    }
  }

  @Override
  public void onCancel(Runnable action) {
    synchronized (this) {
      if (!cancelled) {
        cancelActions.add(action);
        return;
      }
    }
    action.run();
  }

  @Override
  public String runId() {
    return request.runId;
  }

  @Override
  public String sessionId() {
    return request.caller.sessionId;
  }

  @Override
  public boolean servesReports() {
    return sessionId().startsWith(ProtocolConstants.REPORT_PREFIX);
  }

  @Override
  public String noteId() {
    return request.caller.noteId;
  }

  @Override
  public String user() {
    return request.caller.user;
  }

  @Override
  public Map<String, String> properties() {
    return request.caller.properties;
  }

  @Override
  public void print(String text) {
    printed.print(text);
  }

  @Override
  public void show(Table table) {
    display.show(table, "");
  }

  @Override
  public void show(Table firstRows, AllRows all) throws Exception {
    display.show(firstRows, all);
  }

  @Override
  public void show(List<Table.Column> columns, int limit, RowStream rows) throws Exception {
    display.show(columns, limit, rows);
  }

  @Override
  public void show(Markup markup) {
    display.show(markup);
  }

  @Override
  public void show(Bundle bundle) {
    display.show(bundle);
  }

  @Override
  public void update(Bundle bundle) {
    display.update(bundle);
  }

  @Override
  public void clear(boolean wait) {
    printed.flush();
    clearDue.set(!quiet);
    if (!wait) {
      clearIfDue();
    }
  }

  void clearIfDue() {
    if (clearDue.getAndSet(false)) {
      display.resetLimits();
      events.cleared();
    }
  }

  void addUpdate(WireBundle bundle) {
    events.updated(bundle);
  }

  @Override
  public String readLine(String prompt, boolean secret) throws RunFailure, InterruptedException {
    printed.flush();
    String shown = masker.mask(prompt);
    String line;
    try {
      line =
          worker
              .client()
              .callUntilCancelled((server, id) -> server.readLine(id, runId(), shown, secret), this)
              .getValue()
              .getText();
    } catch (IllegalStateException refused) {
      // This covers an interrupt of the waiting thread too.
      if (cancelled) {
        throw new InterruptedException();
      }
      throw new RunFailure(String.valueOf(refused.getMessage()));
    }
    if (secret) {
      hide(line);
    }
    // As in a terminal, the output shows what was asked and answered.
    show(new Markup(Markup.Kind.TEXT, prompt + (secret ? "········" : line) + "\n"));
    return line;
  }

  /** Precode shows nothing, and the server fetches no rows for a run that has ended. */
  boolean canSendAllRows() {
    return !quiet && !ended;
  }

  /** Shows an output after whatever has been printed so far. */
  void addOutput(WireOutput output, String resultId) {
    printed.flush();
    if (!quiet) {
      clearIfDue();
      events.showed(output, resultId);
    }
  }

  @Override
  public void progress(Job job) {
    jobs.update(job);
  }

  @Override
  public List<String> ask(Form form) {
    return forms.ask(form);
  }

  private void showForm(Form form) {
    WireForm encoded = masker.mask(WireTypes.encode(form));
    events.add(peer -> peer.asked(runId(), encoded));
  }

  private void hide(String secret) {
    masker.add(secret);
    worker.previews().add(secret);
  }

  @Override
  public Optional<Parameter> parameter(String name) {
    return forms.parameter(name);
  }

  @Override
  public List<String> parameterNames() {
    return forms.parameterNames();
  }

  @Override
  public void exit(@Nullable Object value) {
    WireValue encoded = PendingCalls.withinLimit(masker.mask(WireValues.encode(value)));
    if (!runsOtherCode && exitValue.compareAndSet(null, encoded) && value != null) {
      show(new Markup(Markup.Kind.TEXT, "Exited with: " + value + "\n"));
    }
  }

  @Override
  public String secret(String scope, String key) {
    String secret =
        worker
            .client()
            .call((server, id) -> server.readSecret(id, runId(), scope, key))
            .getValue()
            .getText();
    hide(secret);
    return secret;
  }

  @Override
  @SuppressWarnings("unchecked") // The server sends a map of this type.
  public Map<String, List<String>> secretKeys() {
    WireReply reply = worker.client().call((server, id) -> server.listSecrets(id, runId()));
    return (Map<String, List<String>>) Objects.requireNonNull(WireValues.decode(reply.getValue()));
  }

  @Override
  public NotebookView notebook() {
    return new NotebookView(worker, request.caller, this, () -> !forms.hasUntrustedText());
  }

  @Override
  public void step(String step) {
    events.replace("step", peer -> peer.stepped(runId(), masker.mask(step)));
  }

  @Override
  public void report(Names reported) {
    if (!runsOtherCode) {
      names.add(reported);
    }
  }
}
