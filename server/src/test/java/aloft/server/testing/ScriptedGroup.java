package aloft.server.testing;

import aloft.api.Bundle;
import aloft.api.Completions;
import aloft.api.Defined;
import aloft.api.Explanation;
import aloft.api.Form;
import aloft.api.Interpreter;
import aloft.api.InterpreterGroup;
import aloft.api.Job;
import aloft.api.Markup;
import aloft.api.Names;
import aloft.api.Page;
import aloft.api.Problem;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Table;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Interpreters that behave, or misbehave, as each line of their code says. */
public final class ScriptedGroup implements InterpreterGroup {
  private final Semaphore gate = new Semaphore(0);
  private final Map<String, String> variables = new ConcurrentHashMap<>();
  private final List<String> closed = new CopyOnWriteArrayList<>();
  private final List<String> jars = new CopyOnWriteArrayList<>();
  private final Object listing = new Object();
  private Map<String, String> properties;

  @Override
  public void start(Path dataFolder, Map<String, String> given) {
    properties = given;
    if (given.containsKey("broken")) {
      throw new IllegalStateException("the engine has no fuel");
    }
  }

  @Override
  public Interpreter open(String name, String sessionId) {
    return new Interpreter() {
      @Override
      public void run(String code, RunContext context) throws Exception {
        for (String line : code.strip().lines().toList()) {
          String[] words = line.split(" ", 2);
          obey(words[0], words.length > 1 ? words[1] : "", context);
        }
      }

      @Override
      public Completions complete(String code, int cursor, RunContext context) {
        int from = code.lastIndexOf(' ', cursor - 1) + 1;
        return new Completions(
            from,
            List.of(
                new Completions.Item(
                    code.substring(from, cursor) + "of", Completions.Kind.VALUE, "")));
      }

      /** Explains the one character at the offset. */
      @Override
      public Explanation explain(String code, int at, List<String> earlier, RunContext context) {
        return new Explanation(at, at + 1, code.substring(at, at + 1), "");
      }

      /** Each "bad" is an error, whose message is all the code that came with it. */
      @Override
      public List<Problem> check(String code, List<String> earlier, RunContext context) {
        String message =
            Stream.concat(earlier.stream(), Stream.of(code)).map(String::strip).toList().toString();
        return Pattern.compile("bad")
            .matcher(code)
            .results()
            .map(bad -> new Problem(bad.start(), bad.end(), Problem.Severity.ERROR, message))
            .toList();
      }

      /** What was set is a list of name=value, with a semicolon after each. */
      @Override
      public List<Defined> list(List<String> path, RunContext context) {
        synchronized (listing) {
          return Pattern.compile("(\\w+)=([^;]*);")
              .matcher(variables.getOrDefault(sessionId, ""))
              .results()
              .map(
                  set ->
                      new Defined(
                          set.group(1), Completions.Kind.VALUE, "", set.group(2), "", false))
              .toList();
        }
      }

      @Override
      public boolean runsConcurrently() {
        return name.equals("side");
      }

      @Override
      public void close() {
        variables.remove(sessionId);
        closed.add(sessionId);
      }
    };
  }

  private void obey(String verb, String rest, RunContext context) throws Exception {
    switch (verb) {
      case "print" -> System.out.println(rest);
      case "thread" -> {
        Thread thread = new Thread(() -> System.err.println(rest));
        thread.start();
        thread.join();
      }
      case "later" -> later(rest, context);
      case "html" -> context.show(new Markup(Markup.Kind.HTML, "x".repeat(Integer.parseInt(rest))));
      case "display" -> context.show(bundle(rest));
      case "update" -> context.update(bundle(rest));
      case "clear" -> context.clear(rest.equals("wait"));
      case "input" -> System.out.println("got " + context.readLine(rest, rest.equals("pin?")));
      case "append" ->
          Files.writeString(
              Path.of(rest), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      case "log" ->
          new FileOutputStream(FileDescriptor.err).write(new byte[Integer.parseInt(rest)]);
      case "flood" -> {
        for (int line = 1; line <= Integer.parseInt(rest); line++) {
          System.out.println("línea 😀 " + line);
        }
      }
      case "table" ->
          context.show(
              new Table(
                  List.of(new Table.Column("word", Table.Kind.TEXT, "string")),
                  List.of(
                      Arrays.asList((String) null), List.of("null"), List.of(""), List.of("a\tb")),
                  false));
      case "job" ->
          context.progress(
              new Job(
                  "1", "a job", rest, Job.State.RUNNING, List.of(new Job.Stage("a", 1, 1, 0, 4))));
      case "define" -> context.report(Names.defining(rest));
      case "use" -> context.report(Names.using(rest));
      case "pid" -> System.out.print(ProcessHandle.current().pid());
      case "child" -> System.out.print(new ProcessBuilder("sleep", "300").start().pid());
      case "variable" -> System.out.print(System.getenv(rest));
      case "property" -> System.out.print(context.properties().get(rest));
      case "setting" -> System.out.print(properties.get(rest));
      case "set" -> variables.merge(context.sessionId(), rest, String::concat);
      case "get" -> System.out.print(variables.get(context.sessionId()));
      case "closed" -> System.out.print(closed.size());
      case "user" -> System.out.print(context.user());
      case "class" -> System.out.print(Class.forName(rest).getSimpleName());
      case "touch" -> Files.writeString(Path.of(rest), "");
      case "until" -> Api.eventually().until(() -> Files.exists(Path.of(rest)));
      case "wait" -> gate.acquire();
      case "release" -> gate.release();
      case "hang" -> new CountDownLatch(1).await();
      case "hog" -> {
        synchronized (listing) {
          System.out.println("hogging");
          gate.acquire();
        }
      }
      case "ignore" -> gate.acquireUninterruptibly();
      case "fail" -> throw new RunFailure(rest, "more", Optional.of(new RunFailure.Position(1, 6)));
      case "die" -> {
        new FileOutputStream(FileDescriptor.err).write(rest.getBytes(StandardCharsets.UTF_8));
        Runtime.getRuntime().halt(43);
      }
      case "numbers", "once" -> ScriptedRows.numbers(rest, verb.equals("once"), context);
      case "rowsIn" -> ScriptedRows.fromFile(rest, context);
      case "readings" -> System.out.print(ScriptedRows.READINGS);
      case "cat" -> System.out.print(Files.readString(Path.of(rest)));
      case "length" -> System.out.print(rest.length());
      case "exit" ->
          context.exit(rest.isEmpty() ? null : context.parameter(rest).orElseThrow().text());
      case "meet" -> {
        obey("touch", context.parameter("mine").orElseThrow().text(), context);
        obey("until", context.parameter("other").orElseThrow().text(), context);
      }
      case "jars" -> System.out.print(jars);
      case "row" ->
          context.show(
              new Table(
                  List.of(new Table.Column("a", Table.Kind.TEXT, "")),
                  List.of(List.of(rest)),
                  false));
      case "ask" -> System.out.print(context.ask(field(rest, Form.Kind.TEXT)));
      case "secret" ->
          System.out.print(String.join("", context.ask(field(rest, Form.Kind.PASSWORD))).length());
      default -> ScriptedCalls.obey(verb, rest, context.notebook());
    }
  }

  /** The words are the id, the text and, optionally, how many times the text is repeated. */
  private static Bundle bundle(String rest) {
    String[] words = (rest + " 1").split(" ", -1);
    String text = words[1].repeat(Integer.parseInt(words[2]));
    return new Bundle(Map.of(Bundle.PLAIN_TEXT, text, "text/x-own", "own"), "{}", words[0]);
  }

  @Override
  public Optional<Page> browse(String method, String base, String path) {
    String html = "<head></head>" + method + " " + base + " " + path;
    return Optional.of(
        new Page(
            path.equals("/") ? 302 : 200,
            "text/html",
            path.equals("/") ? "/jobs/" : "",
            html.getBytes(StandardCharsets.UTF_8)));
  }

  /** Leaves a thread that waits for a file, and then obeys the lines that follow, between bars. */
  private void later(String line, RunContext context) {
    String[] parts = line.split(" \\| ", -1);
    Callable<?> work =
        () -> {
          obey("until", parts[0], context);
          for (String part : Arrays.copyOfRange(parts, 1, parts.length)) {
            String[] words = part.split(" ", 2);
            obey(words[0], words.length > 1 ? words[1] : "", context);
          }
          return null;
        };
    new Thread(new FutureTask<>(work)).start();
  }

  private static Form field(String name, Form.Kind kind) {
    return new Form(name, name, kind, false, List.of(), List.of());
  }

  @Override
  public void addJars(List<Path> added, RunContext context) {
    added.forEach(jar -> jars.add(jar.getFileName().toString()));
  }
}
