package aloft.server.api.socket;

import aloft.api.Defined;
import aloft.api.Explanation;
import aloft.server.access.auth.Level;
import aloft.server.api.service.Services;
import aloft.server.execution.run.CodeAssistant;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.platform.Threads;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/**
 * Answers one page's {@link HelpCommand}s, which ask a worker about the code that is being edited.
 * The answers are computed in the background.
 */
final class HelpHandler {
  private final Services services;
  private final String user;
  private final Consumer<Message> page;
  private Runnable stopWatching = () -> {};
  private boolean closed;

  HelpHandler(Services services, String user, Consumer<Message> page) {
    this.services = services;
    this.user = user;
    this.page = page;
  }

  void handle(HelpCommand command, String id) {
    RunPrincipal principal = new RunPrincipal(command.noteId(), user);
    if (command instanceof HelpCommand.Explain asked) {
      answer(
          principal,
          assistant ->
              new Message.Explained(
                  id, assistant.explain(asked.paragraphId(), asked.text(), asked.offset())),
          failure -> new Message.Explained(id, Explanation.NONE));
    } else if (command instanceof HelpCommand.Check asked) {
      answer(
          principal,
          assistant -> new Message.Checked(id, assistant.check(asked.paragraphId(), asked.text())),
          failure -> new Message.Checked(id, null));
    } else if (command instanceof HelpCommand.ListDefined asked) {
      answer(
          principal,
          assistant ->
              listed(id, assistant.list(asked.setting(), asked.interpreter(), asked.path())),
          failure -> new Message.Listed(id, List.of(), false, failure));
    } else if (command instanceof HelpCommand.TellWidget told) {
      answer(
          principal,
          assistant ->
              new Message.WidgetAnswered(
                  id, assistant.tellWidget(told.paragraphId(), told.message()), ""),
          failure -> new Message.WidgetAnswered(id, "[]", failure));
    } else {
      watch(principal);
    }
  }

  private static Message listed(String id, List<Defined> all) {
    int shown = Math.min(all.size(), Defined.MAX_LISTED);
    return new Message.Listed(id, all.subList(0, shown), shown < all.size(), "");
  }

  private void answer(
      RunPrincipal principal,
      Function<CodeAssistant, Message> question,
      Function<String, Message> otherwise) {
    CodeAssistant assistant = new CodeAssistant(services.runner(), principal);
    Threads.BACKGROUND.execute(
        () -> {
          Message answer;
          try {
            answer = question.apply(assistant);
          } catch (RuntimeException failure) {
            LoggerFactory.getLogger(HelpHandler.class).debug("No answer for the editor", failure);
            answer = otherwise.apply(String.valueOf(failure.getMessage()));
          }
          page.accept(
              mayRun(principal) ? answer : otherwise.apply("You may no longer run this note."));
        });
  }

  private boolean mayRun(RunPrincipal principal) {
    return services.permissions().level(user, principal.noteId()).includes(Level.RUN);
  }

  private synchronized void watch(RunPrincipal principal) {
    stopWatching.run();
    AtomicReference<List<String>> lastSent = new AtomicReference<>();
    Runnable notifyIfChanged =
        () -> {
          List<String> version = services.workers().versionOfSessions(principal);
          if (!version.equals(lastSent.getAndSet(version)) && mayRun(principal)) {
            page.accept(new Message.DefinedChanged(principal.noteId()));
          }
        };
    if (!closed) {
      stopWatching = services.workers().listeners.add(notifyIfChanged);
    }
  }

  synchronized void close() {
    closed = true;
    stopWatching.run();
  }
}
