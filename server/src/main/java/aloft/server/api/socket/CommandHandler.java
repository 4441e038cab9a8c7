package aloft.server.api.socket;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.INVALID_JSON;

import aloft.api.Completions;
import aloft.server.api.service.Services;
import aloft.server.execution.paragraph.Params;
import aloft.server.execution.run.CodeAssistant;
import aloft.server.execution.run.StaleRuns;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.notes.model.Display;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.platform.ApiException;
import aloft.server.platform.Json;
import aloft.server.platform.Threads;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.JsonNode;

/**
 * Parses each request on the web app's socket, checks the user's access, executes the command, and
 * replies with {@code Done} or {@code Refused}.
 */
record CommandHandler(Services services) {
  void receive(BrowserClient client, String text) {
    String requestId = "";
    try {
      JsonNode json = Json.MAPPER.readTree(text);
      requestId = Json.text(json, "id");
      Request request = Json.MAPPER.treeToValue(json, Request.class);
      // An edit is safe at any time, and a large one may be slow to arrive.
      if (!(request.command() instanceof Request.EditNote) && client.heartbeat.hangUpIfLate()) {
        return;
      }
      services.permissions().admit(client.caller.user(), request.command().access());
      client.send(new Message.Done(requestId, handle(request, client), restoredPaths(request)));
    } catch (RuntimeException failure) {
      ApiException error = toApiException(failure);
      client.send(
          new Message.Refused(
              requestId, error.reason().general(), error.reason(), error.getMessage()));
    }
  }

  private List<NotePath> restoredPaths(Request request) {
    return request.command() instanceof NotebookCommand.RestoreNotes restore
        ? restore.noteIds().stream()
            .map(id -> services.notebook().owner(id).summary().path())
            .toList()
        : List.of();
  }

  private static ApiException toApiException(RuntimeException failure) {
    if (failure instanceof JacksonException invalid) {
      return (invalid instanceof StreamReadException ? INVALID_JSON : BAD_REQUEST)
          .because("Not a valid request: " + invalid.getOriginalMessage());
    }
    return ApiException.from(failure);
  }

  /** Returns the id of the note that the request created, if any. */
  private @Nullable NoteId handle(Request request, BrowserClient client) {
    Request.Command command = request.command();
    String user = client.caller.user();
    if (command instanceof Request.EditNote edit) {
      services.notebook().owner(edit.noteId()).apply(edit.edit(), user, edit.epoch(), request.id());
    } else if (command instanceof Request.OpenNote open) {
      client.followNote(open);
    } else if (command instanceof Request.ShowCursor shown) {
      client.show(shown);
    } else if (command instanceof Request.TrustNote trust) {
      services
          .permissions()
          .trust
          .set(services.notebook().owner(trust.noteId()).summary().id(), user, trust.trusted());
    } else if (command instanceof Request.Complete complete) {
      Threads.BACKGROUND.execute(
          () -> client.send(new Message.Completed(request.id(), complete(complete, user))));
    } else if (command instanceof HelpCommand question) {
      client.help.handle(question, request.id());
    } else if (command instanceof Request.ReportCommand report) {
      client.report.handle(report);
    } else if (command instanceof Request.RunnerCommand run) {
      handle(run, new RunPrincipal(run.noteId(), user));
    } else if (command instanceof Request.OwnerCommand owned) {
      handle(owned, user);
    } else if (command instanceof Request.AdminCommand admin) {
      handle(admin, client);
    } else if (command instanceof Request.WatchNotes) {
      client.followNotes();
    } else if (command instanceof Request.WatchSchedules) {
      client.followSchedules();
    } else if (command instanceof NotebookCommand bulk) {
      return new NotebookCommandHandler(services).handle(bulk, client);
    } else if (command instanceof Request.StopWorker stop) {
      services.stopWorker(stop.workerId(), user);
    } else {
      return services.createNote(newNote((Request.CreateNote) command), user);
    }
    return null;
  }

  private Completions complete(Request.Complete asked, String user) {
    try {
      return new CodeAssistant(services.runner(), new RunPrincipal(asked.noteId(), user))
          .complete(asked.paragraphId(), asked.text(), asked.cursor());
    } catch (RuntimeException failure) {
      // Half-typed text is often at fault, and a run would say what else is.
      LoggerFactory.getLogger(CommandHandler.class).debug("No completions", failure);
      return Completions.NONE;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The page learns of a run's end from its note.
  private void handle(Request.RunnerCommand command, RunPrincipal principal) {
    if (command instanceof Request.RunParagraph run) {
      services.runner().run(principal, run.paragraphId(), Params.fromPage(run.passwords()));
    } else if (command instanceof Request.SetUpAndRun run) {
      services.runner().setUpAndRun(principal, run.paragraphId(), Params.fromPage(run.passwords()));
    } else if (command instanceof Request.RunParagraphs some) {
      services
          .runner()
          .runInOrder(principal, some.paragraphIds(), Params.fromPage(some.passwords()));
    } else if (command instanceof Request.RunAll all) {
      services.runner().runAll(principal, Params.fromPage(all.passwords()));
    } else if (command instanceof Request.RunStale stale) {
      new StaleRuns(services.runner())
          .run(principal, stale.goal(), stale.paragraphId(), Params.fromPage(stale.passwords()));
    } else if (command instanceof Request.AnswerForm answer) {
      services.answer(principal, answer.paragraphId(), answer.name(), answer.values());
    } else if (command instanceof Request.AnswerPrompt answer) {
      services.runner().answerPrompt(principal, answer.promptId(), answer.text());
    } else if (command instanceof Request.Bind bind) {
      services.noteCalls().rebind(principal, bind.paragraphId(), bind.name(), bind.json());
    } else if (command instanceof Request.CancelParagraph cancel) {
      services.runner().cancel(principal.noteId(), cancel.paragraphId());
    } else if (command instanceof Request.CancelAll) {
      services.runner().cancelAll(principal.noteId());
    } else {
      services.restart(((Request.RestartInterpreter) command).setting(), principal);
    }
  }

  private void handle(Request.OwnerCommand command, String user) {
    if (command instanceof Request.MoveNote move) {
      services.notebook().move(command.noteId(), NotePath.parse(move.path()));
    } else {
      NoteId noteId = services.notebook().owner(command.noteId()).summary().id();
      services.permissions().change(noteId, ((Request.ShareNote) command).changes(), user);
    }
  }

  private void handle(Request.AdminCommand command, BrowserClient client) {
    if (command instanceof Request.WatchSettings) {
      client.followSettings();
    } else if (command instanceof Request.CreateSetting create) {
      services.createSetting(create.setting(), client.caller.user());
    } else if (command instanceof Request.UpdateSetting update) {
      services.updateSetting(update.change(), client.caller.user());
    } else if (command instanceof Request.DeleteSetting delete) {
      services.deleteSetting(delete.name(), client.caller.user());
    } else {
      services.workers().restart(((Request.RestartSetting) command).name());
    }
  }

  private static Note newNote(Request.CreateNote request) {
    return Note.of(
        NoteId.random(),
        NotePath.parse(request.path()),
        Interpreters.of(request.defaultInterpreter()),
        List.of(Paragraph.of(ParagraphId.random(), "", Display.DEFAULT)));
  }
}
