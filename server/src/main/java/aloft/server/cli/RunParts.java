package aloft.server.cli;

import aloft.server.auth.Credentials;
import aloft.server.auth.Permissions;
import aloft.server.launch.Launcher;
import aloft.server.notebook.Notebook;
import aloft.server.pool.Admission;
import aloft.server.pool.Exchange;
import aloft.server.pool.Fleet;
import aloft.server.pool.WorkerRecords;
import aloft.server.pool.Workers;
import aloft.server.run.ActiveRuns;
import aloft.server.run.Dispatcher;
import aloft.server.run.NoteCalls;
import aloft.server.run.Runner;
import aloft.server.run.WholeTexts;
import aloft.server.setting.Settings;
import aloft.server.store.DataFolder;
import aloft.server.store.Database;
import aloft.server.table.Tables;
import java.io.IOException;

/** All that running notes takes, with or without a server. The workers and tables need closing. */
record RunParts(
    Launcher launcher,
    Settings settings,
    Credentials credentials,
    Workers workers,
    Runner runner,
    NoteCalls calls,
    WholeTexts wholeTexts,
    Tables tables) {

  /** Workers get the options' data folder. Logs and results go to the given one. */
  static RunParts of(
      Server.Options options,
      DataFolder own,
      Database database,
      Notebook notebook,
      Permissions permissions)
      throws IOException {
    Launcher launcher =
        new Launcher(
            options.offered(),
            options.installation(),
            options.data().toAbsolutePath().normalize(),
            options.configuration());
    launcher.checkSeparation(own.workerLogs());
    Settings settings = new Settings(launcher.groups(), database);
    launcher = launcher.fetchingFrom(settings.repositories);
    WholeTexts wholeTexts = new WholeTexts(own.wholeTexts());
    Fleet fleet = new Fleet(launcher, own.workerLogs());
    Tables tables = new Tables(own.tables(), fleet);
    ActiveRuns active = new ActiveRuns(notebook, wholeTexts, tables, fleet);
    Workers workers =
        new Workers(
            settings,
            fleet,
            new WorkerRecords(database),
            active,
            new Exchange(launcher),
            new Admission(options.configuration(), permissions::isAdmin));
    Credentials credentials = new Credentials(database);
    Runner runner =
        new Runner(
            notebook,
            new Dispatcher(notebook, settings, workers, permissions, credentials),
            active);
    NoteCalls calls = new NoteCalls(notebook, permissions, runner, fleet);
    return new RunParts(
        launcher, settings, credentials, workers, runner, calls, wholeTexts, tables);
  }
}
