package aloft.server.run;

import static aloft.server.common.Refusal.Reason.BAD_REQUEST;
import static java.util.Objects.requireNonNullElse;

import aloft.api.Completions;
import aloft.api.Notebook.Credential;
import aloft.api.RunFailure;
import aloft.api.Template;
import aloft.protocol.generated.Caller;
import aloft.protocol.generated.RunRequest;
import aloft.protocol.generated.WireAnswer;
import aloft.protocol.generated.WirePiece;
import aloft.server.auth.Credentials;
import aloft.server.auth.Level;
import aloft.server.auth.Permissions;
import aloft.server.common.Refusal;
import aloft.server.markdown.Markdown;
import aloft.server.note.Answer;
import aloft.server.note.Note;
import aloft.server.note.Output;
import aloft.server.note.Paragraph;
import aloft.server.note.ParagraphId;
import aloft.server.note.RunState.Status;
import aloft.server.note.View;
import aloft.server.notebook.Notebook;
import aloft.server.pool.RunListener.Ending;
import aloft.server.pool.Use;
import aloft.server.pool.Workers;
import aloft.server.setting.Settings;
import aloft.server.stale.Account.Manner;
import aloft.server.stale.Digests;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** Reads a paragraph's text, and gives it to whatever runs or completes it. */
public record Dispatcher(
    Notebook notebook,
    Settings settings,
    Workers workers,
    Permissions permissions,
    Credentials credentials) {
  private static final String INJECT = "injectCredentials";

  /** The text is that of the given note, and the bindings are the latest. */
  void start(Run run, Note asked, Use use, Params params, boolean wholeNote) {
    try {
      Note note = asked.withBindings(notebook.owner(asked.id()).note().bindings());
      Paragraph paragraph = note.paragraph(run.progress.paragraphId());
      Manner manner = requireNonNullElse(run.manner, wholeNote ? Manner.IN_TURN : Manner.ALONE);
      Submission submission = new Submission(Digests.ofCode(paragraph.text()), "", "", manner);
      run.describe(Ticket.blank(use, paragraph.id(), submission));
      if (paragraph.text().isBlank()) {
        run.ended(Ending.of(Status.FINISHED));
        return;
      }
      permissions.admitRun(use.user(), note.id(), paragraph.id(), paragraph.text());
      Prefix prefix = Prefix.parse(paragraph.text());
      Target target;
      try {
        target = Target.resolve(prefix.name(), note.interpreters(), settings.outlines());
      } catch (Refusal missing) {
        run.refused(
            paragraph.outputs().stream().filter(output -> !Target.isMiss(output)).toList(),
            Output.Failure.of(missing.getMessage()));
        return;
      }
      boolean byWriter = permissions.level(use.user(), note.id()).includes(Level.WRITE);
      Answers answers = Answers.of(note, paragraph.id(), params, byWriter, wholeNote);
      Filling filling =
          new Filling(
              note,
              paragraph.id(),
              answers,
              injectable(use, prefix, target),
              Settings.isReserved(target.setting()));
      if (target.hasForms(prefix)) {
        filling.addWithForms(prefix.code());
      } else {
        filling.add(prefix.code());
      }
      Ticket ticket =
          new Ticket(
              use,
              paragraph.id(),
              prefix.codeStart(),
              prefix.properties(),
              filling.forms,
              answers,
              filling.secrets,
              prefix.code().isBlank() ? submission : submission.to(target));
      run.describe(ticket);
      Template template = new Template(filling.pieces);
      // With (init=true), having no code still starts the interpreter.
      if (prefix.code().isBlank() && !Boolean.parseBoolean(prefix.properties().get("init"))) {
        run.ended(Ending.of(Status.FINISHED));
      } else if (target.needsWorker()) {
        boolean charted =
            paragraph.views().values().stream().anyMatch(view -> view.mode() != View.Mode.TABLE);
        RunRequest request =
            request(run, ticket, template)
                .setWholeTables(charted)
                .setCaller(caller(note, paragraph, use, target, prefix));
        if (use.crew().isEmpty()) {
          notebook.owner(note.id()).notice("");
        }
        run.handOver(() -> workers.run(target.setting(), use, request, run));
      } else {
        run.started(0);
        run.ended(runHere(target, use, template));
      }
    } catch (RunFailure | RuntimeException | StackOverflowError failure) {
      boolean explained = failure instanceof Refusal || failure instanceof RunFailure;
      String message = explained ? failure.getMessage() : "Cannot run: " + failure;
      run.ended(Ending.of(Status.FAILED, Output.Failure.of(String.valueOf(message))));
    }
  }

  private Map<String, Credential> injectable(Use use, Prefix prefix, Target target) {
    String bySetting =
        settings.find(target.setting()).map(each -> each.propertyValues().get(INJECT)).orElse("");
    return Boolean.parseBoolean(prefix.properties().getOrDefault(INJECT, bySetting))
        ? credentials.of(use.user())
        : Map.of();
  }

  private Ending runHere(Target target, Use use, Template template) throws RunFailure {
    if (target.setting().equals(Settings.MARKDOWN.name())) {
      String markdown =
          template.filled(
              (before, value) -> value.trusted() ? value.text() : Markdown.asText(value.text()));
      return Ending.of(Status.FINISHED, new Output.Markdown(Markdown.toSafeHtml(markdown)));
    }
    String code = template.filled((before, value) -> value.asCodeAfter(before));
    return target.setting().equals(Settings.ANGULAR.name())
        ? Ending.of(Status.FINISHED, new Output.Angular(code))
        : configure(target.setting(), use, code);
  }

  /** It fails while a worker has other values, so that Run all does not go on with those. */
  private Ending configure(String setting, Use use, String code) {
    Properties entries = new Properties();
    try {
      entries.load(new StringReader(code));
    } catch (IOException | IllegalArgumentException malformed) {
      throw BAD_REQUEST.because("Write a key and a value on each line. " + malformed.getMessage());
    }
    Map<String, String> values = new HashMap<>();
    entries.stringPropertyNames().forEach(key -> values.put(key, entries.getProperty(key).strip()));
    String message =
        "The %s interpreter is already running with other values. These apply once its worker"
            + " restarts, which drops the variables of everyone who uses it.";
    return workers
        .override(setting, use, values)
        .map(
            worker ->
                Ending.of(Status.FAILED, new Output.Offer(message.formatted(setting), worker)))
        .orElse(Ending.of(Status.FINISHED));
  }

  private static RunRequest request(Run run, Ticket ticket, Template template) {
    return new RunRequest()
        .setRunId(run.progress.runId().value())
        .setSecrets(ticket.secrets())
        .setCode(template.pieces().stream().map(Dispatcher::encode).toList())
        .setAnswers(encode(ticket.answers().paragraph()))
        .setNoteAnswers(encode(ticket.answers().note()))
        .setTicket(ticket.text());
  }

  private static WirePiece encode(Template.Piece piece) {
    WirePiece encoded = new WirePiece(piece.text());
    return piece instanceof Template.Value value
        ? encoded.setName(value.name()).setTrusted(value.trusted()).setBlankForm(value.blankForm())
        : encoded;
  }

  private static Map<String, WireAnswer> encode(Map<String, Answer> answers) {
    Map<String, WireAnswer> encoded = new HashMap<>();
    answers.forEach(
        (name, each) -> encoded.put(name, new WireAnswer(each.values(), each.trusted())));
    return encoded;
  }

  /** The pool of workers adds the session. */
  Caller caller(Note note, Paragraph paragraph, Use use, Target target, Prefix prefix) {
    Caller caller =
        new Caller()
            .setProperties(prefix.properties())
            .setInterpreter(target.interpreter())
            .setUser(use.user())
            .setNoteId(note.id().value())
            .setNoteName(note.path().name())
            .setParagraphId(paragraph.id().value())
            .setParagraphTitle(paragraph.display().title())
            .setParagraphText(paragraph.text());
    Map<String, Credential> stored = credentials.of(use.user());
    // Zeppelin files the login of the setting named jdbc under "default".
    Credential credential =
        stored.getOrDefault(
            target.setting(), target.setting().equals("jdbc") ? stored.get("default") : null);
    return credential == null
        ? caller
        : caller.setCredentialUser(credential.user()).setCredentialPassword(credential.password());
  }

  /**
   * Waits for the worker. The text is the editor's, which may be ahead of the note's, and offsets
   * count from its start.
   */
  public Completions complete(Use use, ParagraphId paragraphId, String text, int cursor) {
    Note note = notebook.owner(use.noteId()).note();
    Prefix prefix = Prefix.parse(text);
    Target target = Target.resolve(prefix.name(), note.interpreters(), settings.outlines());
    int shift = text.length() - prefix.code().length();
    if (!target.needsWorker() || cursor < shift || cursor > text.length()) {
      return Completions.NONE;
    }
    Caller caller = caller(note, note.paragraph(paragraphId), use, target, prefix);
    Completions found =
        workers
            .forCompletion(target.setting(), use, caller)
            .map(worker -> worker.errands.complete(caller, prefix.code(), cursor - shift))
            .orElse(Completions.NONE);
    return new Completions(found.from() + shift, found.items());
  }
}
