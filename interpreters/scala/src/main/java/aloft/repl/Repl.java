package aloft.repl;

import aloft.api.Completions;
import aloft.api.Markup;
import aloft.api.Names;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.repl.bytecode.NoteClasses;
import aloft.repl.compiler.Compilation;
import aloft.repl.compiler.Definition;
import aloft.repl.compiler.Diagnostic;
import aloft.repl.compiler.ParagraphCompiler;
import aloft.repl.compiler.ParagraphNames;
import aloft.repl.compiler.ResidentCompiler;
import aloft.repl.task.Scope;
import aloft.repl.z.Display;
import aloft.repl.z.Exit;
import aloft.repl.z.Run;
import aloft.repl.z.Runs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import scala.tools.asm.MethodTooLargeException;

/** One session of Scala: compiles and runs its paragraphs, one at a time. */
public final class Repl implements AutoCloseable {
  /** A paragraph that has compiled and is ready to {@link #run}. */
  public static final class Paragraph {
    private final Source source;
    private final Compilation compilation;
    private final boolean isPackage;

    private Paragraph(Source source, Compilation compilation, boolean isPackage) {
      this.isPackage = isPackage;
      this.source = source;
      this.compilation = compilation;
    }

    private List<Diagnostic> errors() {
      return compilation.diagnostics().stream().filter(Diagnostic::isError).toList();
    }
  }

  private static final String NAME_KIND = "scala:";
  private static final int MOST_CAUSES = 10;

  private final Workspace workspace;
  private final SessionCode session;
  private final CompilerThread compilerThread;
  private final Assistance assistance;
  private final Variables variables;
  private final Future<Paragraph> prelude;
  private final Runs runs;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Belongs to the compiler's thread, and is null until that has first worked for this session. */
  private @Nullable ParagraphCompiler compiler;

  private boolean preludeRan;
  private volatile boolean echoes = true;

  /**
   * Starts a session, whose prelude compiles in the background.
   *
   * @param prelude definitions and imports that every paragraph sees, besides {@code z}. They are
   *     compiled at once, and run just before the first paragraph does.
   */
  public Repl(CompilerThread compilerThread, String prelude, Display display) {
    this.compilerThread = compilerThread;
    workspace = compilerThread.workspace;
    assistance = new Assistance(compilerThread, this::upToDateCompiler);
    session = new SessionCode(workspace);
    variables = new Variables(display);
    runs = new Runs(display, workspace.rowLimit());
    String z = "val z = aloft.repl.z.Z[%s]()\n".formatted(display.frameType());
    this.prelude = compilerThread.submit(() -> compilePrelude(z + prelude));
  }

  /** Whether definitions are echoed where a paragraph has no {@code (printREPLOutput=)}. */
  public void echoByDefault(boolean echoes) {
    this.echoes = echoes;
  }

  private Paragraph compilePrelude(String code) throws Exception {
    Paragraph paragraph = install(code, () -> false);
    requireSuccess(paragraph);
    paragraph.compilation.commit().run();
    return paragraph;
  }

  /**
   * What to compile and run, one after the other. A paragraph that starts with {@code z.load} comes
   * in two parts, so that the rest can use the libraries. Both keep their lines and columns.
   */
  public List<String> parts(String code) throws InterruptedException, ExecutionException {
    return split(
        code,
        mayLoad(code)
            ? compilerThread.submit(() -> upToDateCompiler().endOfLoading(code)).get()
            : 0);
  }

  static boolean mayLoad(String code) {
    return code.contains("z.load");
  }

  static List<String> split(String code, int end) {
    String loading = code.substring(0, end);
    return end == 0
        ? List.of(code)
        : List.of(loading + "\n()", loading.replaceAll("[^\r\n]", " ") + code.substring(end));
  }

  /** Needs only the compiler, which is free while a paragraph runs. */
  public Completions complete(String code, int cursor)
      throws InterruptedException, ExecutionException {
    return compilerThread.submit(() -> upToDateCompiler().complete(code, cursor)).get();
  }

  public Assistance assistance() {
    return assistance;
  }

  /** Whether a class of this name is one of a paragraph's, in any session, open or closed. */
  public static boolean isParagraphClass(String className) {
    return className.startsWith(Source.PACKAGE_PREFIX);
  }

  /** Whether the class is one of this session's paragraphs'. */
  public boolean defines(String className) {
    return session.sources.containsKey(Workspace.packageOf(className));
  }

  public Variables variables() {
    return variables;
  }

  private ParagraphCompiler upToDateCompiler() throws InterruptedException, ExecutionException {
    ResidentCompiler resident = compilerThread.upToDate();
    if (compiler == null) {
      compiler = new ParagraphCompiler(resident);
    }
    return compiler;
  }

  /** Prints any warnings. */
  public Paragraph compile(String code, RunContext context)
      throws RunFailure, InterruptedException, ExecutionException {
    awaitPrelude(context);
    Paragraph paragraph;
    AtomicBoolean cancelled = new AtomicBoolean();
    try {
      paragraph = compilerThread.submit(() -> install(code, cancelled::get)).get();
    } catch (InterruptedException interrupted) {
      // Other sessions may be waiting for the compiler.
      cancelled.set(true);
      throw interrupted;
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof MethodTooLargeException) {
        throw Failures.tooLong();
      }
      throw failure;
    }
    requireSuccess(paragraph);
    Failures failures = new Failures(workspace, paragraph.source);
    for (Diagnostic warning : paragraph.compilation.diagnostics()) {
      context.print(failures.describe(warning) + "\n");
    }
    return paragraph;
  }

  private void awaitPrelude(RunContext context) throws InterruptedException, ExecutionException {
    if (!prelude.isDone()) {
      context.step("Starting Scala");
      try {
        prelude.get();
      } finally {
        context.step("");
      }
    }
  }

  private Paragraph install(String code, BooleanSupplier isCancelled)
      throws IOException, InterruptedException, ExecutionException {
    Source source = workspace.newSource(code);
    ParagraphCompiler current = upToDateCompiler();
    if (current.declaresPackage(code)) {
      Compilation compilation =
          workspace
              .packages()
              .compilationOf(code)
              .orElseGet(() -> current.compilePackage(code, source.packageName()));
      return new Paragraph(source, compilation, true);
    }
    Compilation compilation = current.compile(code, source.packageName(), isCancelled);
    if (isCancelled.getAsBoolean()) {
      throw new InterruptedException("Cancelled");
    }
    workspace.install(session, source, compilation.classes());
    return new Paragraph(source, compilation, false);
  }

  private void requireSuccess(Paragraph paragraph) throws RunFailure {
    if (!paragraph.errors().isEmpty()) {
      throw new Failures(workspace, paragraph.source)
          .ofCompiling(paragraph.errors(), paragraph.isPackage);
    }
  }

  /**
   * Runs the paragraph on this thread, which should be {@linkplain Workspace#callWithClasses with
   * the note's classes}. Later paragraphs see what it defines only if it succeeds.
   */
  public void run(Paragraph paragraph, RunContext context)
      throws RunFailure, InterruptedException, ExecutionException {
    Source predefined = prelude.get().source;
    Compilation compilation = paragraph.compilation;
    ParagraphNames names = compilation.names();
    List<String> used = new ArrayList<>(names.used());
    used.addAll(workspace.packages().usedBy(paragraph.source, compilation));
    context.report(new Names(qualified(names.changed()), qualified(used)));
    if (paragraph.isPackage) {
      definePackage(paragraph, context);
    } else {
      workspace.owners.define(paragraph.source, context);
      try (Run run = runs.begin(context)) {
        if (!execute(paragraph, predefined, context, () -> runs.loadLibraries(run))) {
          return;
        }
        var unused = compilerThread.execute(compilation.commit());
        variables.add(workspace.load(paragraph.source.wrapperClass()), compilation.definitions());
      }
    }
    assistance.hasRun(paragraph.source.code());
    context.report(new Names(qualified(names.defined()), List.of()));
  }

  private void definePackage(Paragraph paragraph, RunContext context) throws RunFailure {
    workspace.packages().define(paragraph.source, paragraph.compilation);
    if (echoes(context)) {
      for (Definition definition : paragraph.compilation.definitions()) {
        context.show(new Markup(Markup.Kind.TEXT, definition.summary() + "\n"));
      }
    }
  }

  private boolean echoes(RunContext context) {
    String asked = context.properties().get("printREPLOutput");
    return asked == null ? echoes : Boolean.parseBoolean(asked);
  }

  private static List<String> qualified(List<String> names) {
    return names.stream().map(name -> NAME_KIND + name).toList();
  }

  /** Runs the paragraph as {@link #run} does, but no later paragraph sees what it defines. */
  public void runAside(Paragraph paragraph, RunContext context)
      throws RunFailure, InterruptedException, ExecutionException {
    execute(paragraph, prelude.get().source, context, () -> {});
  }

  /** A paragraph that runs aside may overlap the first real one. */
  private synchronized void runPreludeOnce(Source predefined) throws Throwable {
    if (!preludeRan) {
      runs.offer();
      NoteClasses.runBody(workspace.load(predefined.wrapperClass()));
      preludeRan = true;
    }
  }

  /** Returns false if the code has exited with success, and so has not made all its definitions. */
  private boolean execute(
      Paragraph paragraph, Source predefined, RunContext context, Runnable afterwards)
      throws RunFailure, InterruptedException {
    Scope.beginRun();
    RunGuard guard = new RunGuard();
    try (guard) {
      context.onCancel(guard::cancel);
      runPreludeOnce(predefined);
      Class<?> wrapper = workspace.load(paragraph.source.wrapperClass());
      NoteClasses.runBody(wrapper);
      afterwards.run();
      if (echoes(context)) {
        Echo echo = new Echo(workspace, wrapper);
        for (Definition definition : paragraph.compilation.definitions()) {
          context.show(new Markup(Markup.Kind.TEXT, echo.of(definition)));
        }
      }
      return true;
    } catch (Throwable thrown) {
      if (guard.isCancelled()) {
        throw new InterruptedException("Cancelled");
      } else if (isSuccessfulExit(thrown)) {
        context.exit(null);
        return false;
      }
      throw new Failures(workspace, paragraph.source).ofRunning(thrown);
    }
  }

  /** An exit in a {@code Future} or a task arrives as the cause of its failure. */
  private static boolean isSuccessfulExit(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .anyMatch(cause -> cause instanceof Exit exit && exit.status() == 0);
  }

  /** Lets go of the session's values, after any compilation that a cancelled run left going. */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      runs.close();
      compilerThread.execute(this::release).join();
    }
  }

  private void release() {
    workspace.release(session);
    if (compiler != null) {
      compiler.close();
    }
  }
}
