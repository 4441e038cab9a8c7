package aloft.python;

import static java.util.concurrent.TimeUnit.SECONDS;

import aloft.api.Completions;
import aloft.api.Completions.Kind;
import aloft.api.Defined;
import aloft.api.Explanation;
import aloft.api.Interpreter;
import aloft.api.Names;
import aloft.api.Problem;
import aloft.api.Problem.Severity;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Template;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One session of Python. Its process starts at first use, and is replaced if it dies. */
public final class PythonInterpreter implements Interpreter {
  /** Native code can keep Python from answering for as long as it runs. */
  private static final int HELP_SECONDS = 3;

  private final String name;
  private final Executable executable;
  private final Engine engine;
  private final Calls calls;
  private @Nullable PythonProcess process;
  private volatile @Nullable PythonProcess ofLastRun;
  private @Nullable String untoldEnding;
  private @Nullable Runnable afterStart;
  private boolean closed;

  /**
   * @param name the interpreter's, which sets its variables' names apart from another's
   * @param maxRows the setting's limit for tables, if it has one
   */
  public PythonInterpreter(
      String name, Executable executable, @Nullable String maxRows, Engine engine) {
    this.name = name;
    this.executable = executable;
    this.engine = engine;
    calls = new Calls(maxRows, engine);
  }

  private synchronized PythonProcess process() throws RunFailure {
    if (process != null && !process.isClosed() && process.ending().isPresent()) {
      untoldEnding = ofLastRun != null && process.hasStarted() ? process.ending().get() : null;
      process.close();
    }
    if (process == null || process.isClosed()) {
      process = new PythonProcess(executable, calls);
    }
    if (afterStart != null) {
      process.whenStarted(afterStart);
      afterStart = null;
    }
    return process;
  }

  private synchronized @Nullable PythonProcess presentProcess() {
    return process;
  }

  /** Sets an action for when this session is first used and its Python has started. */
  synchronized void afterStart(Runnable action) {
    afterStart = action;
  }

  synchronized void startInAdvance() {
    try {
      if (process == null && !closed) {
        process = new PythonProcess(executable, calls);
      }
    } catch (RunFailure unusable) {
      // The first run tries again, and shows the cause.
    }
  }

  private synchronized void tellOfEnding(RunContext context) {
    if (untoldEnding != null) {
      context.print(
          "Python %s after the last run. This is a new one, without the old variables.\n"
              .formatted(untoldEnding));
    }
    untoldEnding = null;
  }

  @Override
  public void run(String code, RunContext context) throws Exception {
    executable.prepare(context, presentProcess());
    reportAnyLoss(context);
    PythonProcess python = process();
    ofLastRun = python;
    tellOfEnding(context);
    calls.begin(context);
    String modules = context.properties().get(RunContext.MODULES_PROPERTY);
    List<String> reportRun =
        context.servesReports()
            ? List.of(context.notebook().origin().paragraphId(), context.runId())
            : null;
    try {
      Items result =
          engine
              .run(
                  python,
                  context,
                  () -> python.onMainThread(context, "run", code, reportRun, modules))
              .items(0);
      context.report(new Names(qualified(result.items(1)), qualified(result.items(2))));
      python.throwIfFailure(result.get(0));
    } finally {
      calls.end();
      reportAnyLoss(context);
    }
  }

  private void reportAnyLoss(RunContext context) {
    if (hasLostState()) {
      context.report(Names.defining(name + ":*"));
    }
  }

  @Override
  public boolean hasLostState() {
    return ofLastRun != null && (ofLastRun.isClosed() || ofLastRun.ending().isPresent());
  }

  private List<String> qualified(Items names) {
    return names.texts().stream().map(each -> name + ":" + each).toList();
  }

  @Override
  public String fill(Template template, RunContext context) throws RunFailure {
    return template.filled(Literals::fill);
  }

  @Override
  public Completions complete(String code, int cursor, RunContext context) throws Exception {
    return help("complete", code.substring(0, cursor))
        .map(
            found ->
                new Completions(
                    cursor - found.whole(0),
                    found
                        .items(1)
                        .each(
                            item ->
                                new Completions.Item(
                                    item.text(0), Kind.valueOf(item.text(1)), item.text(2)))))
        .orElse(Completions.NONE);
  }

  @Override
  public Explanation explain(String code, int offset, List<String> earlier, RunContext context)
      throws Exception {
    return help("explain", code.substring(0, offset), code.substring(offset))
        .map(found -> new Explanation(found.whole(0), found.whole(1), found.text(2), found.text(3)))
        .orElse(Explanation.NONE);
  }

  @Override
  public List<Problem> check(String code, List<String> earlier, RunContext context)
      throws Exception {
    return help("check", code)
        .orElseGet(() -> new Items(List.of()))
        .each(item -> new Problem(item.whole(0), item.whole(1), Severity.ERROR, item.text(2)));
  }

  private Optional<Items> help(String request, Object... arguments) throws InterruptedException {
    try {
      return Optional.of(
          process().aside(request, 0, arguments).get(HELP_SECONDS, SECONDS).items(0));
    } catch (RunFailure | ExecutionException | TimeoutException unavailable) {
      // A run says what is wrong with this Python, if anything is.
      return Optional.empty();
    }
  }

  @Override
  public List<Defined> list(List<String> path, RunContext context) throws Exception {
    PythonProcess python = ofLastRun;
    if (python == null || hasLostState()) {
      return List.of();
    }
    Object found = PythonProcess.await(python.aside("list", 0, path)).get(0);
    if (found instanceof String reference) {
      return engine.columns(reference, path.subList(1, path.size()));
    }
    return Items.of(found)
        .each(
            item ->
                new Defined(
                    item.text(0),
                    Kind.valueOf(item.text(1)),
                    item.text(2),
                    item.text(3),
                    item.text(0),
                    item.truth(4)));
  }

  @Override
  public String tellWidget(String message, RunContext context) throws Exception {
    PythonProcess python = ofLastRun;
    if (python == null || hasLostState()) {
      throw new RunFailure(WIDGET_NOT_LIVE);
    }
    int number = python.runs.add(context);
    try {
      Items answer =
          PythonProcess.await(python.aside("tellWidget", number, context.noteId(), message));
      if (answer.get(0) == null) {
        throw new RunFailure(WIDGET_NOT_LIVE);
      }
      return answer.text(0);
    } finally {
      python.runs.remove(number);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (process != null) {
      process.close();
    }
    engine.close();
  }
}
