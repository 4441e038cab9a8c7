package aloft.server.web;

import static aloft.server.common.Refusal.Reason.BAD_REQUEST;

import aloft.server.common.Json;
import aloft.server.common.Refusal;
import aloft.server.common.Version;
import aloft.server.note.Display;
import aloft.server.note.Note;
import aloft.server.note.NoteId;
import aloft.server.note.NotePath;
import aloft.server.note.Paragraph;
import aloft.server.note.ParagraphId;
import aloft.server.notebook.Notebook;
import aloft.server.run.Runner;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Carries out the browser's requests. */
public final class Commands {
  private final Notebook notebook;
  private final Runner runner;

  public Commands(Notebook notebook, Runner runner) {
    this.notebook = notebook;
    this.runner = runner;
  }

  BrowserClient connect(Outbox outbox, String user) {
    outbox.send(
        new Message.Welcome(Version.current(), System.currentTimeMillis(), runner.groups()));
    return new BrowserClient(outbox, user);
  }

  void receive(BrowserClient client, String text) {
    String requestId = "";
    try {
      JsonNode json = Json.MAPPER.readTree(text);
      requestId = Json.text(json, "id");
      Request request = Json.MAPPER.treeToValue(json, Request.class);
      client.outbox.send(new Message.Done(requestId, carryOut(request, client)));
    } catch (RuntimeException failure) {
      Refusal refusal =
          failure instanceof JacksonException invalid
              ? BAD_REQUEST.because("Not a valid request: " + invalid.getOriginalMessage())
              : WebServer.asRefusal(failure);
      client.outbox.send(new Message.Refused(requestId, refusal.reason(), refusal.getMessage()));
    }
  }

  /** Returns the id of the note that the request created, if any. */
  @SuppressWarnings("FutureReturnValueIgnored") // The page learns of a run's end from its note.
  private @Nullable NoteId carryOut(Request request, BrowserClient client) {
    Request.Command command = request.command();
    if (command instanceof Request.EditNote edit) {
      notebook.owner(edit.noteId()).apply(edit.edit(), edit.epoch(), request.id());
    } else if (command instanceof Request.RunParagraph run) {
      runner.run(run.noteId(), run.paragraphId(), client.user);
    } else if (command instanceof Request.RunAll run) {
      runner.runAll(run.noteId(), client.user);
    } else if (command instanceof Request.CancelParagraph cancel) {
      runner.cancel(cancel.noteId(), cancel.paragraphId());
    } else if (command instanceof Request.CancelAll cancel) {
      runner.cancelAll(cancel.noteId());
    } else if (command instanceof Request.RestartInterpreter restart) {
      runner.restart(restart.group());
    } else if (command instanceof Request.OpenNote open) {
      client.follow(notebook.owner(open.noteId()), open.since());
    } else if (command instanceof Request.WatchNotes) {
      client.follow(notebook);
    } else if (command instanceof Request.Leave) {
      client.leave();
    } else if (command instanceof Request.CreateNote create) {
      return create(create);
    } else if (command instanceof Request.MoveNote move) {
      notebook.move(move.noteId(), NotePath.parse(move.path()));
    } else if (command instanceof Request.TrashNote trash) {
      notebook.trash(trash.noteId());
    } else if (command instanceof Request.DeleteNote delete) {
      notebook.delete(delete.noteId());
    } else {
      throw new IllegalArgumentException("Nothing carries out " + command);
    }
    return null;
  }

  private NoteId create(Request.CreateNote request) {
    Note note =
        new Note(
            NoteId.random(),
            NotePath.parse(request.path()),
            request.defaultInterpreter(),
            List.of(Paragraph.of(ParagraphId.random(), "", Display.DEFAULT)),
            Json.object());
    notebook.add(note);
    return note.id();
  }
}
