package aloft.server.testing;

import aloft.api.Bindings;
import aloft.api.Notebook;
import aloft.api.Pool;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The lines of {@link ScriptedGroup} that do what {@code z} would. */
final class ScriptedCalls {
  private ScriptedCalls() {}

  @SuppressWarnings("UnnecessaryStringBuilder") // An original that differs from its plain form.
  static void obey(String verb, String rest, Notebook notebook) {
    String[] words = rest.split(" ", 2);
    String noteId = notebook.origin().noteId();
    Bindings.Key key = new Bindings.Key(noteId, "", words[0]);
    switch (verb) {
      case "put" ->
          notebook
              .pool()
              .put(
                  words[0], new Pool.Shared(Pool.JVM, new StringBuilder(words[1]), () -> words[1]));
      case "hold" ->
          notebook.pool().put(rest, new Pool.Shared(Pool.JVM, new Object(), Object::new));
      case "take" ->
          System.out.print(
              notebook
                      .pool()
                      .get(rest, Pool.JVM)
                      .map(value -> value.getClass().getSimpleName() + " " + value)
                      .orElse(null)
                  + " ");
      case "unput" -> notebook.pool().remove(rest);
      case "queue" -> notebook.runNote(rest);
      case "call" -> System.out.print(call(rest, notebook));
      case "calls" -> {
        List<CompletableFuture<Object>> calls =
            Arrays.stream(rest.split(" \\| "))
                .map(
                    each ->
                        CompletableFuture.supplyAsync(
                            () -> call(each, notebook), work -> new Thread(work).start()))
                .toList();
        System.out.print(calls.stream().map(CompletableFuture::join).toList());
      }
      case "runAt" -> notebook.runParagraph(noteId, Integer.parseInt(rest), true);
      case "before", "after" ->
          notebook.hook(new Notebook.Hook(verb.equals("before"), "", ""), rest);
      case "load" ->
          notebook.load(List.of(new Notebook.Library(words[0], List.of())), List.of(words[1]));
      case "bind" -> notebook.bindings().bind(key, words[1]);
      case "bound" -> System.out.print(notebook.bindings().get(key).orElse(null));
      case "watch" ->
          notebook
              .bindings()
              .watch(
                  key,
                  (before, after, context) ->
                      context
                          .notebook()
                          .bindings()
                          .bind(
                              new Bindings.Key(noteId, "", "heard"),
                              List.of(context.user(), before, after)));
      default -> throw new UnsupportedOperationException(verb);
    }
  }

  /** The words are the path, and then parameters as name=value, of which one may be the timeout. */
  private static Object call(String line, Notebook notebook) {
    List<String> words = List.of(line.split(" "));
    Map<String, String> params = new HashMap<>();
    words.stream()
        .skip(1)
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> params.put(pair[0], pair[1]));
    return notebook.call(
        words.get(0), params, Double.parseDouble(params.getOrDefault("timeout", "0")));
  }
}
