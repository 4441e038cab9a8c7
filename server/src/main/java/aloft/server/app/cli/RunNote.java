package aloft.server.app.cli;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import aloft.server.access.auth.Accounts;
import aloft.server.api.zeppelin.conf.ZeppelinConf;
import aloft.server.app.headless.JUnitReport;
import aloft.server.app.headless.NoteFiles;
import aloft.server.app.headless.RunDirectory;
import aloft.server.app.headless.Terminal;
import aloft.server.execution.launch.WorkingDirectory;
import aloft.server.execution.launch.machine.Installation;
import aloft.server.execution.paragraph.Parameters;
import aloft.server.execution.run.IsolatedRun;
import aloft.server.notes.model.Note;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.platform.ApiException;
import aloft.server.platform.Tracebacks;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Runs a note's file from top to bottom, with no server.",
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {
      "0:Every paragraph finished",
      "1:One did not, or the output could not be written",
      "2:Nothing was run, since an argument or the file is faulty",
      "130, 143:Cancelled by SIGINT or SIGTERM"
    })
final class RunNote implements Callable<Integer> {
  private static final int STOP_TIMEOUT_SECONDS = 60;

  @CommandLine.Parameters(
      paramLabel = "NOTE_FILE",
      description = "A note in any format that can be imported. It is never changed.")
  private Path input = Path.of("");

  @Option(
      names = "--param",
      paramLabel = "NAME=VALUE",
      description = "The value of the forms of that name. Repeat a name for several checkboxes.")
  private List<String> pairs = new ArrayList<>();

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "Writes the executed note as .zpln, .ipynb or .html, even if the run fails.")
  private @Nullable Path output;

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description =
          "Writes a JUnit XML report with a test case for each paragraph, even if the run fails.")
  private @Nullable Path junit;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "A data folder whose settings, credentials and saved tables the run uses, whether or not"
              + " its server is running. Default: an empty one, which is thrown away")
  private @Nullable Path data;

  @Option(
      names = "--credentials",
      paramLabel = "USER",
      description = "Whose stored credentials the run uses. Default: ${DEFAULT-VALUE}")
  private String credentialsOf = Accounts.ADMIN;

  @Mixin private final EngineOption engine = new EngineOption();
  @Mixin private final ConfOption conf = new ConfOption();

  private final PrintWriter out = new PrintWriter(System.out, false, UTF_8);
  private final PrintWriter errors = new PrintWriter(System.err, true, UTF_8);
  private final CompletableFuture<Boolean> signalled = new CompletableFuture<>();
  private final CompletableFuture<Boolean> cleanedUp = new CompletableFuture<>();

  @Override
  public Integer call() throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::cancelAndWait));
    try {
      return prepareAndRun();
    } finally {
      cleanedUp.complete(true);
    }
  }

  private void cancelAndWait() {
    signalled.complete(true);
    cleanedUp.completeOnTimeout(false, STOP_TIMEOUT_SECONDS, SECONDS).join();
  }

  private int prepareAndRun() throws IOException {
    NoteFiles files = new NoteFiles(input, Optional.ofNullable(output), engine.chosen());
    Parameters parameters;
    Note note;
    HeadlessServices services;
    try {
      parameters = Parameters.parse(pairs);
      note = parameters.filledInto(files.read(each -> errors.println("aloft: warning: " + each)));
      files.checkOutput();
      if (junit != null) {
        new JUnitReport(junit).check(files);
      }
      if (data != null && Files.isRegularFile(data)) {
        throw BAD_REQUEST.because("--data names " + data + ", which is not a folder.");
      }
      ZeppelinConf configured = conf.read();
      Optional<Path> shared = Optional.ofNullable(data);
      WorkingDirectory directory = RunDirectory.choose(note, input, shared);
      if (!directory.path().equals(WorkingDirectory.INHERITED.path())) {
        errors.println(
            "aloft: The note uses files/, so its relative paths start in "
                + directory.path()
                + ".");
      }
      services =
          HeadlessServices.open(
              shared,
              directory,
              configured,
              credentialsOf,
              file ->
                  new NoteFiles(file, Optional.empty(), files.engine())
                      .read(warning -> errors.println("aloft: warning: " + file + ": " + warning)));
      configured.messages().forEach(out::println);
    } catch (ApiException | IOException faulty) {
      errors.println("aloft: " + faulty.getMessage());
      return ExitCode.USAGE;
    }
    try (services) {
      return run(services, services.add(note, input), parameters, files);
    } catch (ApiException failure) {
      throw new IOException(failure.getMessage(), failure);
    }
  }

  private int run(
      HeadlessServices services, NoteOwner owner, Parameters parameters, NoteFiles files)
      throws IOException {
    // Again, since a file joins the values of a checkbox that it does not know of yet.
    Note note = parameters.filledInto(owner.note());
    Terminal terminal = new Terminal(note, services.running.fullTexts(), out, errors);
    owner.follow(terminal, null);
    IsolatedRun run =
        services.running.runner().runIsolated(Accounts.ADMIN, note, parameters.asPasswords());
    Object unused = signalled.thenRun(run::cancel);
    Optional<IsolatedRun.Fault> fault = run.ended.join().fault();
    Note executed = parameters.tidied(owner.note());
    try {
      if (junit != null) {
        new JUnitReport(junit).write(executed, fault.map(each -> each.describe(note)));
      }
      files.write(executed, services.running.tables(), Installation.current());
    } finally {
      // A reader that has stopped reading must not keep a signal from cleaning up.
      CompletableFuture.anyOf(
              terminal.printed(),
              signalled.thenRunAsync(() -> {}, CompletableFuture.delayedExecutor(2, SECONDS)))
          .join();
      verdict(fault, note, parameters.warnings(executed)).forEach(errors::println);
    }
    return fault.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private List<String> verdict(
      Optional<IsolatedRun.Fault> fault, Note note, List<String> warnings) {
    if (fault.isEmpty()) {
      return warnings.stream().map(each -> "aloft: warning: " + each).toList();
    }
    // Ctrl+C reaches the workers too, so their runs may seem to have failed.
    return signalled.isDone()
        ? List.of("aloft: The run was cancelled by a signal.")
        : Tracebacks.removedFrom(fault.get().describe(note))
            .lines()
            .limit(1)
            .map(line -> "aloft: " + line)
            .toList();
  }
}
