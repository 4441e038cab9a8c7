package aloft.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.api.Bindings;
import aloft.api.Bundle;
import aloft.api.Form;
import aloft.api.LargeTable;
import aloft.api.Notebook;
import aloft.api.Parameter;
import aloft.api.Pool;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Table;
import aloft.api.TableBuilder;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Does what a session's Python asks for, which is mostly the work of {@code z}. */
final class Calls implements PythonProcess.Listener {
  private static final String LANGUAGE = "python";

  /** The worker's log. {@code System.err} could lead to another session's paragraph. */
  private static final PrintStream LOG =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Pickled(byte[] bytes) implements Serializable {}

  private final @Nullable String maxRows;
  private final Engine engine;
  private volatile @Nullable RunContext running;

  Calls(@Nullable String maxRows, Engine engine) {
    this.maxRows = maxRows;
    this.engine = engine;
  }

  void begin(RunContext context) {
    running = context;
  }

  void end() {
    running = null;
  }

  @Override
  public void printed(PythonProcess python, int run, String text) {
    python
        .runs
        .find(run)
        .or(() -> python.runs.runOfOnlyNote().filter(latest -> latest.equals(running)))
        .ifPresentOrElse(owner -> owner.print(text), () -> LOG.print(text));
  }

  @Override
  public @Nullable Object called(PythonProcess python, String name, int owner, Items given)
      throws Exception {
    if (name.equals("update")) {
      python.runs.forUpdate(owner, given.text(3)).ifPresent(run -> run.update(bundle(given)));
      return null;
    }
    RunContext context = python.requireOwner(owner);
    return switch (name) {
      case "readLine" -> context.readLine(given.text(0), given.truth(1));
      case "limit" -> limit(given, context);
      case "ask" -> ask(given, context);
      case "get" -> get(given.text(0), given.truth(1), context.notebook().pool());
      case "names" -> context.notebook().pool().names();
      case "lookUp" -> lookUp(given, context);
      case "origin" -> origin(context);
      case "call" ->
          context
              .notebook()
              .call(
                  given.text(0), given.get(1, Map.class), given.get(2, Number.class).doubleValue());
      case "parameter" ->
          whileRunning(context).parameter(given.text(0)).map(Parameter::text).orElse(null);
      case "parameterNames" -> context.parameterNames();
      case "secret" -> context.secret(given.text(0), given.text(1));
      case "secretKeys" -> context.secretKeys();
      case "files" -> files(given, context);
      default -> {
        switch (name) {
          case "display" -> context.show(bundle(given));
          case "exit" -> context.exit(given.get(0));
          case "clear" -> context.clear(given.truth(0));
          case "sendTable" -> sendTable(python, given, context);
          case "show" -> show(python, given, context);
          default -> act(python, name, given, context);
        }
        yield null;
      }
    };
  }

  private static Bundle bundle(Items given) {
    Map<String, String> forms = new HashMap<>();
    Map<?, ?> sent = given.get(0, Map.class);
    sent.forEach((type, content) -> forms.put(type.toString(), content.toString()));
    return new Bundle(forms, given.text(1), given.text(2));
  }

  private void show(PythonProcess python, Items given, RunContext context) throws Exception {
    Table table = given.get(0, Table.class);
    if (given.get(1) instanceof Integer number) {
      context.show(table, new FrameRows(python, number));
    } else {
      context.show(table);
    }
  }

  /** The table is the value of that name, or the item at a place in it. */
  private static void sendTable(PythonProcess python, Items given, RunContext context)
      throws Exception {
    Object value = context.notebook().pool().get(given.text(0), Pool.PLAIN).orElse(null);
    Object item =
        value instanceof List<?> items
                && given.get(1) instanceof Integer place
                && place < items.size()
            ? items.get(place)
            : value;
    if (!(item instanceof LargeTable table)
        || !table.columns().equals(given.get(2, Table.class).columns())) {
      throw new IllegalStateException("'" + given.text(0) + "' has just been replaced or removed.");
    }
    new TableSender(python, given.whole(3), given.truth(4)).send(table, context);
  }

  private void act(PythonProcess python, String name, Items given, RunContext context) {
    Notebook notebook = context.notebook();
    switch (name) {
      case "put" -> {
        Object plain = given.get(3) == null ? given.get(2) : new PythonObject(given.text(3));
        Pickled original = new Pickled(given.get(1, byte[].class));
        notebook.pool().put(given.text(0), shared(original, plain));
      }
      case "putTable" -> {
        LargeTable table =
            new LargeTable(
                given.get(2, Table.class).columns(), new FrameRows(python, given.whole(3)));
        Pickled original = new Pickled(given.get(1, byte[].class));
        notebook.pool().put(given.text(0), new Pool.Shared(LANGUAGE, original, () -> table, table));
      }
      case "putReference" -> {
        Object value = engine.resolve(given.text(1));
        LargeTable table = engine.shared(value).orElse(null);
        notebook.pool().put(given.text(0), new Pool.Shared(Pool.JVM, value, () -> value, table));
      }
      case "remove" -> notebook.pool().remove(given.text(0));
      case "runNote" -> notebook.runNote(noteId(given, context));
      case "runParagraph" -> {
        if (given.get(1) instanceof Integer index) {
          notebook.runParagraph(noteId(given, context), index, given.truth(2));
        } else {
          notebook.runParagraph(noteId(given, context), given.text(1), given.truth(2));
        }
      }
      case "bind" -> notebook.bindings().bind(key(given, context), given.get(3));
      case "unbind" -> notebook.bindings().unbind(key(given, context));
      case "watch" ->
          notebook.bindings().watch(key(given, context), watcher(python, given.whole(3)));
      case "unwatch" -> notebook.bindings().unwatch(key(given, context));
      case "hook" ->
          notebook.hook(
              new Notebook.Hook(given.truth(0), given.text(1), given.text(2)), given.text(3));
      case "load" ->
          notebook.load(
              List.of(new Notebook.Library(given.text(0), given.items(1).texts())),
              given.items(2).texts());
      default -> throw new IllegalArgumentException("There is no call named " + name);
    }
  }

  @SuppressWarnings("NullAway") // The pool's plain form of None is null.
  private static Pool.Shared shared(Object original, @Nullable Object plain) {
    return new Pool.Shared(LANGUAGE, original, () -> plain);
  }

  /** The first that there is of: the call's own, the paragraph's, the session's, the setting's. */
  private int limit(Items given, RunContext context) throws RunFailure {
    return given.get(0) != null
        ? TableBuilder.fitted(given.whole(0))
        : TableBuilder.limit(context, Objects.toString(given.get(1), maxRows));
  }

  /** Notes from Databricks tell a missing file by the exception's name in the message. */
  private Object files(Items given, RunContext context) throws InterruptedException, RunFailure {
    try {
      return FileCalls.call(engine.storage(context), given);
    } catch (IOException failure) {
      throw new RunFailure(failure.toString());
    }
  }

  private RunContext whileRunning(RunContext context) {
    if (!context.equals(running)) {
      throw new IllegalStateException("Only a running paragraph can read a form.");
    }
    return context;
  }

  private List<String> ask(Items given, RunContext context) {
    return whileRunning(context)
        .ask(
            new Form(
                given.text(1),
                given.textOr(5, given.text(1)),
                Form.Kind.valueOf(given.text(0)),
                given.truth(2),
                given.items(3).texts(),
                given.items(4).each(option -> new Form.Option(option.text(0), option.text(1)))));
  }

  /** The form that the value comes in, and the value. */
  private List<@Nullable Object> get(String name, boolean original, Pool pool) {
    Object value = pool.get(name, original ? LANGUAGE : Pool.PLAIN).orElse(null);
    if (value instanceof Pickled pickled) {
      return Arrays.asList("pickled", pickled.bytes);
    } else if (value instanceof PythonObject) {
      return Arrays.asList("none", null);
    }
    return value == null || Values.isPlain(value)
        ? Arrays.asList("plain", value)
        : Arrays.asList("reference", engine.reference(value));
  }

  private static List<Object> origin(RunContext context) {
    Notebook.Origin origin = context.notebook().origin();
    return List.of(
        origin.noteId(),
        origin.noteName(),
        origin.paragraphId(),
        origin.paragraphTitle(),
        origin.paragraphText(),
        context.user(),
        context.properties());
  }

  private static String noteId(Items given, RunContext context) {
    return given.textOr(0, context.notebook().origin().noteId());
  }

  /** With no ids it finds the running paragraph's variable, or else the note's. */
  private static @Nullable Object lookUp(Items given, RunContext context) {
    Notebook notebook = context.notebook();
    String own = given.get(0) == null ? notebook.origin().paragraphId() : "";
    Bindings.Key key =
        new Bindings.Key(noteId(given, context), given.textOr(1, own), given.text(2));
    return notebook.bindings().get(key).orElse(null);
  }

  private static Bindings.Key key(Items given, RunContext context) {
    return new Bindings.Key(noteId(given, context), given.textOr(1, ""), given.text(2));
  }

  private Bindings.Watcher watcher(PythonProcess owner, int number) {
    return (before, after, context) -> {
      int watch = owner.runs.add(context);
      try {
        owner.aside("changed", watch, number, before, after).get();
      } finally {
        owner.runs.remove(watch);
      }
    };
  }
}
