package aloft.server.app.cli;

import aloft.server.access.auth.Credentials;
import aloft.server.access.auth.Permissions;
import aloft.server.access.uploads.Uploads;
import aloft.server.execution.launch.Launcher;
import aloft.server.execution.launch.WorkingDirectory;
import aloft.server.execution.run.CallHistory;
import aloft.server.execution.run.Dispatcher;
import aloft.server.execution.run.NoteCalls;
import aloft.server.execution.run.NoteLocator;
import aloft.server.execution.run.RunService;
import aloft.server.execution.setting.Settings;
import aloft.server.execution.worker.RowFetches;
import aloft.server.execution.worker.WorkerFiles;
import aloft.server.execution.worker.WorkerPolicy;
import aloft.server.execution.worker.WorkerPool;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.config.Option;
import aloft.server.platform.store.DataFolder;
import aloft.server.platform.store.Database;
import aloft.server.results.output.FullTextStore;
import aloft.server.results.table.Tables;
import java.io.IOException;
import java.nio.file.Files;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that running notes takes, with or without a server. The workers and tables need closing. */
record ExecutionServices(
    Launcher launcher,
    Settings settings,
    Credentials credentials,
    WorkerPool workers,
    RunService runner,
    NoteCalls calls,
    FullTextStore fullTexts,
    Tables tables) {

  /** Workers get the options' data folder. Logs and results go to the given one. */
  static ExecutionServices of(
      Server.Options options,
      DataFolder own,
      WorkingDirectory directory,
      Database database,
      Notebook notebook,
      Permissions permissions,
      NoteLocator locator)
      throws IOException {
    Launcher launcher =
        new Launcher(
            options.offered(),
            options.installation(),
            options.data().toAbsolutePath().normalize(),
            options.configuration());
    launcher.checkSeparation(own.workerLogs());
    Settings settings = new Settings(launcher.groups(), database);
    launcher = launcher.fetchingFrom(settings.repositories).workingIn(directory);
    Uploads uploads =
        new Uploads(
            directory.managed() || Files.notExists(directory.files())
                ? directory.files()
                : directory.files().toRealPath(),
            own.uploadsInProgress(),
            options.configuration().number(Option.MAX_FILE_GIGABYTES),
            database,
            permissions);
    WorkerFiles files = new WorkerFiles(uploads, directory, permissions, options.configuration());
    FullTextStore fullTexts = new FullTextStore(own.fullTexts());
    WorkerPolicy policy =
        new WorkerPolicy(
            options.configuration(), permissions::isAdmin, permissions::requireVerifiedName);
    // The warm-up shares the real server's log. A logger outside aloft.server shows only warnings.
    Logger log =
        LoggerFactory.getLogger(options.embedded() ? "aloft.embedded" : WorkerPool.class.getName());
    WorkerPool workers =
        new WorkerPool(settings, launcher, policy, files, database, own.workerLogs(), log);
    Tables tables = new Tables(own.tables(), new RowFetches(workers));
    Credentials credentials = new Credentials(database);
    Dispatcher dispatcher = new Dispatcher(notebook, settings, workers, permissions, credentials);
    RunService runner =
        new RunService(
            dispatcher,
            database,
            fullTexts,
            tables,
            locator,
            new CallHistory(own.calls(), notebook));
    NoteCalls calls = new NoteCalls(notebook, permissions, runner);
    return new ExecutionServices(
        launcher, settings, credentials, workers, runner, calls, fullTexts, tables);
  }
}
