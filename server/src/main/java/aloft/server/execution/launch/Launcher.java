package aloft.server.execution.launch;

import static aloft.server.platform.ApiException.Reason.NOT_FOUND;

import aloft.api.Job;
import aloft.server.execution.launch.machine.AccountMachine;
import aloft.server.execution.launch.machine.DryRunMachine;
import aloft.server.execution.launch.machine.Installation;
import aloft.server.execution.launch.machine.LocalMachine;
import aloft.server.execution.launch.machine.OsAccount;
import aloft.server.execution.launch.machine.WorkerLog;
import aloft.server.execution.setting.Dependencies;
import aloft.server.execution.setting.ExtraRepositories;
import aloft.server.execution.setting.Group;
import aloft.server.execution.setting.Placement;
import aloft.server.execution.setting.Repositories;
import aloft.server.execution.setting.Repositories.Repository;
import aloft.server.execution.setting.Setting;
import aloft.server.platform.ApiException;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import aloft.server.platform.config.Separation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Starts a setting's worker where the setting says. A host is one of its SSH hosts, or empty. The
 * user matters only to a setting that impersonates.
 */
public record Launcher(
    List<WorkerCommand> commands,
    Installation installation,
    Path dataFolder,
    Configuration configuration,
    Supplier<List<Repository>> repositories,
    WorkingDirectory workingDirectory) {
  public Launcher(
      List<WorkerCommand> commands,
      Installation installation,
      Path dataFolder,
      Configuration configuration) {
    this(commands, installation, dataFolder, configuration, List::of, WorkingDirectory.INHERITED);
  }

  /** One that looks for dependencies in these, before those of Maven's settings. */
  public Launcher fetchingFrom(Repositories added) {
    return new Launcher(
        commands, installation, dataFolder, configuration, added::all, workingDirectory);
  }

  public Launcher workingIn(WorkingDirectory directory) {
    return new Launcher(commands, installation, dataFolder, configuration, repositories, directory);
  }

  public List<Group> groups() {
    return commands.stream().map(WorkerCommand::group).toList();
  }

  public WorkerCommand command(Setting setting) {
    return commands.stream()
        .filter(command -> command.group().name().equals(setting.group()))
        .findFirst()
        .orElseThrow(() -> NOT_FOUND.because("There is no group named " + setting.group() + "."));
  }

  /** Returns the jars on the server's machine, after downloading those that it lacks. */
  public List<Path> fetch(List<Setting.Dependency> dependencies, ExtraRepositories extra)
      throws IOException {
    return Dependencies.jars(
        dependencies, repositories.get(), extra, dataFolder.resolve("repositories"));
  }

  /**
   * Where else a worker on this host looks for the setting's dependencies. Finding out may run a
   * script that the setting names, so it is done as the account that this user's worker has.
   */
  public ExtraRepositories extraRepositories(Setting setting, String user, String host)
      throws IOException {
    return command(setting).extraRepositories(inspection(setting, user, host));
  }

  /** May take long, since it fetches the setting's dependencies. */
  public Endpoint launch(
      Setting setting, String user, String host, WorkerLog log, Consumer<Job> progress)
      throws IOException {
    if (setting.placement() instanceof Placement.Existing existing) {
      return new ExistingWorker(existing);
    }
    Files.createDirectories(log.file().resolveSibling(""));
    // Hive's embedded metastore is in the working directory without being named anywhere.
    workingDirectory.prepareFor(
        setting.propertyValues().values() + " " + setting.variables().values() + " metastore_db/");
    return start(new Launch(this, setting, user, host, log, progress, false));
  }

  /** Fails as {@link #launch} would, but writes nothing on the machine and starts no worker. */
  public void dryRun(Setting setting, String host) throws IOException {
    try {
      start(inspection(setting, host));
    } catch (DryRunMachine.ReadyToStart passed) {
      // Every check has passed.
    }
  }

  private Endpoint start(Launch launch) throws IOException {
    confinement().check(launch.machine, this);
    try {
      return command(launch.setting).start(launch);
    } catch (IOException | RuntimeException failure) {
      launch.removePrivateFiles();
      throw failure;
    }
  }

  /** A worker that an earlier server left running. */
  public Endpoint find(Setting setting, String user, Endpoint.Address address, WorkerLog log)
      throws IOException {
    if (setting.placement() instanceof Placement.Existing existing) {
      return new ExistingWorker(existing);
    }
    Launch launch = new Launch(this, setting, user, address.host(), log, job -> {}, false);
    return address.application().isEmpty()
        ? LaunchedWorker.find(launch.machine, log, address)
        : command(setting).findInCluster(launch, address);
  }

  /** Whether a worker of this setting can be started before anyone asks for it. */
  public boolean suitsSpare(Setting setting) {
    return configuration.flag(Option.SPARES)
        && setting.lifecycle().spare()
        && setting.placement() instanceof Placement.Local
        && !setting.sharing().impersonate()
        && Separation.of(configuration) != Separation.OWN_ACCOUNT
        && command(setting).suitsSpare(inspection(setting, ""));
  }

  /** For looking at what a launch would do. */
  public Launch inspection(Setting setting, String host) {
    return inspection(setting, "", host);
  }

  private Launch inspection(Setting setting, String user, String host) {
    return new Launch(
        this, setting, user, host, new WorkerLog(Path.of("/dev/null")), job -> {}, true);
  }

  Confinement confinement() {
    return new Confinement(configuration);
  }

  /** Stops a start under which the one account that workers are to run as would not be shut out. */
  public void checkSeparation(Path logs) throws IOException {
    if (Separation.of(configuration) != Separation.ONE_ACCOUNT) {
      return;
    }
    try {
      OsAccount account =
          confinement()
              .accountFor("")
              .orElseThrow(
                  () ->
                      new IOException(
                          "With %s=one-account, set %s to that account's name."
                              .formatted(Option.SEPARATION.key, Option.WORKER_ACCOUNT.key)));
      WorkerLog log = new WorkerLog(Files.createDirectories(logs).resolve("separation.log"));
      Files.deleteIfExists(log.file());
      confinement().check(new AccountMachine(account, configuration, new LocalMachine(log)), this);
    } catch (ApiException unfit) {
      throw new IOException(unfit.getMessage(), unfit);
    }
  }
}
