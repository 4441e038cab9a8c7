package aloft.server.execution.run;

import static aloft.api.RunContext.SET_UP_PROPERTY;
import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static java.util.stream.Collectors.joining;

import aloft.api.Notebook.Credential;
import aloft.api.Notebook.Origin;
import aloft.api.RunFailure;
import aloft.api.Template;
import aloft.server.access.auth.Credentials;
import aloft.server.access.auth.Permissions;
import aloft.server.execution.paragraph.Include;
import aloft.server.execution.paragraph.Prefix;
import aloft.server.execution.paragraph.Target;
import aloft.server.execution.paragraph.TemplateBuilder;
import aloft.server.execution.setting.Placement;
import aloft.server.execution.setting.Settings;
import aloft.server.execution.worker.CodeOrigin;
import aloft.server.execution.worker.RunListener;
import aloft.server.execution.worker.RunListener.Ending;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.execution.worker.RunRequest;
import aloft.server.execution.worker.WorkerPolicy;
import aloft.server.execution.worker.WorkerPool;
import aloft.server.notes.markdown.Markdown;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.RunState.Status;
import aloft.server.notes.model.View;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.ApiException;
import aloft.server.platform.config.Separation;
import aloft.server.results.output.ResultOptions;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a run's text into code for an interpreter, and gives it to whatever runs that: a worker, or
 * for Markdown, templates and conf paragraphs the server itself.
 */
public record Dispatcher(
    Notebook notebook,
    Settings settings,
    WorkerPool workers,
    Permissions permissions,
    Credentials credentials) {
  private static final String INJECT = "injectCredentials";

  interface Start {
    void run() throws RunFailure;
  }

  /** Ends the run with the reason if it cannot be started. */
  static void orFail(RunListener run, Start start) {
    try {
      start.run();
    } catch (RunFailure | ApiException explained) {
      run.ended(Ending.failed(explained.getMessage()));
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
      run.ended(Ending.failed("Cannot run: " + failure));
    }
  }

  /**
   * Does nothing if the run has been cancelled or adopted.
   *
   * @param included gives the paragraphs that the run includes, or nothing if it is no {@code %run}
   */
  void start(Run run, Supplier<Optional<List<Includes.Part>>> included) {
    if (run.isQueued()) {
      orFail(run, () -> startQueued(run, included));
    }
  }

  private void startQueued(Run run, Supplier<Optional<List<Includes.Part>>> included)
      throws RunFailure {
    RunSpec spec = run.spec;
    if (spec.text().isBlank()) {
      run.ended(Ending.of(Status.FINISHED));
      return;
    }
    admit(spec);
    Optional<List<Includes.Part>> parts = included.get();
    if (parts.isPresent()) {
      if (hasRoom(run)) {
        new IncludeRun(run, this, parts.get()).start();
      }
      return;
    }
    Prefix prefix = Prefix.parse(spec.text(), spec.interpreters(), settings.outlines());
    Target target;
    try {
      target = Target.resolve(prefix.name(), spec.interpreters(), settings.outlines());
    } catch (ApiException missing) {
      run.refuse(output -> !Target.isMiss(output), Output.Failure.of(missing.getMessage()));
      return;
    }
    if (hasRoom(run)) {
      start(
          run,
          run.owner.note(),
          run.setsUp ? prefix.with(SET_UP_PROPERTY, "true") : prefix,
          target);
    }
  }

  /** Checks the user's right to run the note, and records the code in the audit log. */
  void admit(RunSpec spec) {
    permissions.admitRun(
        spec.principal().user(), spec.principal().noteId(), spec.paragraphId(), spec.text());
  }

  /** Refuses the run if its note has no room for outputs. */
  private static boolean hasRoom(Run run) {
    try {
      run.owner.size().check();
      return true;
    } catch (ApiException full) {
      Output reason = Output.Failure.of(full.getMessage());
      run.refuse(output -> !output.equals(reason), reason);
      return false;
    }
  }

  /** Starts an included paragraph as part of a run of this note. */
  void start(Dispatched step, Note note) throws RunFailure {
    RunSpec spec = step.spec();
    Prefix prefix = Prefix.parse(spec.text(), spec.interpreters(), settings.outlines());
    start(
        step,
        note,
        prefix,
        Target.resolve(prefix.name(), spec.interpreters(), settings.outlines()));
  }

  private void start(Dispatched run, Note note, Prefix prefix, Target target) throws RunFailure {
    RunSpec spec = run.spec();
    TemplateBuilder code = describe(run, note, prefix, target);
    if (!code.objections.isEmpty()) {
      throw new RunFailure(code.objections.stream().distinct().collect(joining(" ")));
    }
    Template template = new Template(code.pieces);
    if (prefix.isOn(SET_UP_PROPERTY) && !maySetUp(spec.principal().user(), target)) {
      throw new RunFailure(
          "Only an admin may set up this interpreter, since that changes what everybody runs on."
              + " Ask one to run this paragraph.");
    }
    // With (init=true), having no code still starts the interpreter.
    if (prefix.code().isBlank() && !prefix.isOn("init") && !prefix.isOn(SET_UP_PROPERTY)) {
      run.ended(Ending.of(Status.FINISHED));
    } else if (target.needsWorker()) {
      Paragraph paragraph = run.paragraph(note);
      boolean charted =
          paragraph.views().values().stream().anyMatch(view -> view.mode() != View.Mode.TABLE);
      if (spec.principal().scope().isEmpty()) {
        notebook.owner(note.id()).notice("");
      }
      run.submit(
          new RunRequest(
              spec.id(),
              origin(note, paragraph, spec.text(), spec.principal(), target, prefix),
              template,
              spec.answers().paragraph(),
              spec.answers().note(),
              Stream.concat(code.forms.stream(), note.forms().fields().stream()).toList(),
              spec.answers().given(),
              charted || new ResultOptions(prefix.properties()).poolName().isPresent(),
              Stream.concat(code.secrets.stream(), run.secrets().stream()).toList(),
              spec.calledByCode()));
    } else {
      run.started(0);
      run.ended(runHere(target, spec.principal(), template));
    }
  }

  /** Whoever has an OS account of their own changes only what they themselves run on. */
  public boolean maySetUp(String user) {
    return permissions.isAdmin(user) || workers.separation() == Separation.OWN_ACCOUNT;
  }

  /** On another machine all users have the same data folder, whatever the separation. */
  private boolean maySetUp(String user, Target target) {
    boolean isLocal =
        settings.find(target.setting()).stream()
            .allMatch(setting -> setting.placement() instanceof Placement.Local);
    return isLocal ? maySetUp(user) : permissions.isAdmin(user);
  }

  /** Tells a run that an earlier server started what its text says. */
  void describe(Run run) {
    try {
      Prefix prefix = Prefix.parse(run.spec.text(), run.spec.interpreters(), settings.outlines());
      Target target = Target.resolve(prefix.name(), run.spec.interpreters(), settings.outlines());
      describe(run, notebook.owner(run.spec.principal().noteId()).note(), prefix, target);
    } catch (ApiException settingIsGone) {
      // Its worker is about to be stopped, which ends the run.
    }
  }

  /** The note gives the latest values of its templates' variables. All else is the spec's. */
  private TemplateBuilder describe(Dispatched run, Note note, Prefix prefix, Target target) {
    RunSpec spec = run.spec();
    TemplateBuilder code =
        new TemplateBuilder(
            note,
            spec.paragraphId(),
            spec.answers(),
            injectable(spec.principal(), prefix, target),
            Settings.isReserved(target.setting()));
    if (target.hasForms(prefix)) {
      code.addWithForms(prefix.code(), target.setting().equals(Settings.MARKDOWN.name()));
    } else {
      code.add(prefix.code());
    }
    run.describe(
        new Run.Parsed(prefix, prefix.code().isBlank() ? null : target, code.forms, code.queries));
    return code;
  }

  private Map<String, Credential> injectable(RunPrincipal principal, Prefix prefix, Target target) {
    String bySetting =
        settings.find(target.setting()).map(each -> each.propertyValues().get(INJECT)).orElse("");
    return Boolean.parseBoolean(prefix.properties().getOrDefault(INJECT, bySetting))
        ? credentials.of(principal.user())
        : Map.of();
  }

  /** Whether the same text and values may give another user other results. */
  boolean dependsOnUser(RunPrincipal principal, Note note, String text) {
    // What is included depends on the user's rights, and may use their credentials.
    if (Include.starts(text) || text.contains("dbutils.secrets")) {
      return true;
    }
    try {
      Prefix prefix = Prefix.parse(text, note.interpreters(), settings.outlines());
      Target target = Target.resolve(prefix.name(), note.interpreters(), settings.outlines());
      return text.contains("getAuthenticationInfo")
          || !injectable(principal, prefix, target).isEmpty()
          || credentialFor(principal, target) != null
          || settings.find(target.setting()).filter(WorkerPolicy::usesProxyUser).isPresent();
    } catch (ApiException cannotRun) {
      return false;
    }
  }

  private @Nullable Credential credentialFor(RunPrincipal principal, Target target) {
    Map<String, Credential> stored = credentials.of(principal.user());
    // Zeppelin files the login of the setting named jdbc under "default".
    return stored.getOrDefault(
        target.setting(), target.setting().equals("jdbc") ? stored.get("default") : null);
  }

  private Ending runHere(Target target, RunPrincipal principal, Template template)
      throws RunFailure {
    if (target.setting().equals(Settings.MARKDOWN.name())) {
      String markdown =
          template.filled(
              (before, value) -> value.trusted() ? value.text() : Markdown.asText(value.text()));
      return Ending.of(Status.FINISHED, new Output.Markdown(Markdown.toSafeHtml(markdown)));
    }
    String code = template.filled((before, value) -> value.asCodeAfter(before));
    return target.setting().equals(Settings.ANGULAR.name())
        ? Ending.of(Status.FINISHED, new Output.Angular(code))
        : configure(target.setting(), principal, code);
  }

  /** It fails while a worker has other values, so that Run all does not go on with those. */
  private Ending configure(String setting, RunPrincipal principal, String code) {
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
        .override(setting, principal, values)
        .map(
            worker ->
                Ending.of(Status.FAILED, new Output.Offer(message.formatted(setting), worker)))
        .orElse(Ending.of(Status.FINISHED));
  }

  CodeOrigin origin(
      Note note,
      Paragraph paragraph,
      String text,
      RunPrincipal principal,
      Target target,
      Prefix prefix) {
    Credential credential = credentialFor(principal, target);
    Origin source =
        new Origin(
            note.id().value(),
            note.path().name(),
            paragraph.id().value(),
            paragraph.display().title(),
            text);
    return new CodeOrigin(
        principal, target.setting(), target.interpreter(), source, prefix.properties(), credential);
  }
}
