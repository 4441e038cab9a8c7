package aloft.server.execution.launch;

import aloft.api.Job;
import aloft.protocol.ProtocolConstants;
import aloft.server.execution.launch.machine.AccountMachine;
import aloft.server.execution.launch.machine.DryRunMachine;
import aloft.server.execution.launch.machine.Installation;
import aloft.server.execution.launch.machine.Jdk;
import aloft.server.execution.launch.machine.LocalMachine;
import aloft.server.execution.launch.machine.Machine;
import aloft.server.execution.launch.machine.SshMachine;
import aloft.server.execution.launch.machine.WordLists;
import aloft.server.execution.launch.machine.WorkerLog;
import aloft.server.execution.setting.ExtraRepositories;
import aloft.server.execution.setting.Placement;
import aloft.server.execution.setting.Setting;
import aloft.server.platform.Digest;
import aloft.server.platform.config.Separation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** What a command has to hand as it starts one worker. Paths are those on the worker's machine. */
public final class Launch {
  public static final String PROXY_USER_VARIABLE = "ALOFT_PROXY_USER";
  public static final String UTF_8_OPTION = "-Dfile.encoding=UTF-8";

  public final Setting setting;

  /** Whom the worker impersonates, or empty. */
  public final String proxyUser;

  public final Machine machine;
  public final Installation installation;
  public final WorkerLog log;

  /** Hears what the worker waits for before it can answer. */
  public final Consumer<Job> progress;

  public final ArchiveRecorder archiveRecorder;

  private final Path dataFolder;
  private final String usualJava;
  private final Launcher server;
  private volatile boolean hasPrivateFiles;

  Launch(
      Launcher server,
      Setting setting,
      String user,
      String host,
      WorkerLog log,
      Consumer<Job> progress,
      boolean dryRun) {
    this.setting = setting;
    this.log = log;
    this.progress = progress;
    this.server = server;
    proxyUser = setting.sharing().impersonate() ? user : "";
    LocalMachine local = new LocalMachine(log, server.configuration().variables());
    Machine real;
    if (setting.placement() instanceof Placement.Ssh ssh) {
      usualJava = ssh.java().isBlank() ? LocalMachine.java() : ssh.java();
      installation = new Installation(either(ssh.installation(), server.installation().root()));
      dataFolder = either(ssh.dataFolder(), server.dataFolder());
      boolean perUser = Separation.of(server.configuration()) == Separation.OWN_ACCOUNT;
      // It is not the server's own folder, which a host may have mounted at the same path.
      Path directory =
          server.workingDirectory().kind() == WorkingDirectory.Kind.SERVERS
              ? Path.of(".")
              : dataFolder.resolve("ssh-work/" + (perUser ? Digest.of(user) : "shared"));
      real = new SshMachine(host, ssh.sshConfig(), dataFolder, directory, local);
    } else {
      usualJava = LocalMachine.java();
      installation = server.installation();
      real =
          server
              .confinement()
              .accountFor(user)
              .<Machine>map(account -> new AccountMachine(account, server.configuration(), local))
              .orElse(new LocalMachine(log, local.variables(), server.workingDirectory().path()));
      dataFolder = real instanceof AccountMachine own ? own.dataFolder : server.dataFolder();
    }
    machine = dryRun ? new DryRunMachine(real, log.mark()) : real;
    archiveRecorder =
        new ArchiveRecorder(
            this,
            real instanceof LocalMachine ? installation.archives() : dataFolder.resolve("archives"),
            dataFolder.resolve("launches/" + log.mark() + "-classes"));
  }

  private static Path either(String given, Path otherwise) {
    return given.isBlank() ? otherwise : Path.of(given);
  }

  /** Where Python's workers keep the environment that they make. It may not exist yet. */
  public Path managedPython() {
    return dataFolder.resolve("python/managed-v1");
  }

  /** The one that the setting names, if it names one. */
  public Optional<Jdk> jdk() throws IOException {
    String home = setting.variables().getOrDefault("JAVA_HOME", "");
    return home.isBlank() ? Optional.empty() : Optional.of(Jdk.at(machine, Path.of(home)));
  }

  public String javaProgram() throws IOException {
    return jdk().map(jdk -> jdk.home().resolve("bin/java").toString()).orElse(usualJava);
  }

  public List<String> java(List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(javaProgram(), UTF_8_OPTION));
    String classPath = arguments.get(arguments.indexOf("-cp") + 1);
    command.addAll(archiveRecorder.options(classPath, List.of(installation.root())));
    command.addAll(arguments);
    return command;
  }

  public List<Path> provide(List<Setting.Dependency> dependencies) throws IOException {
    return provide(dependencies, ExtraRepositories.NONE);
  }

  public List<Path> provide(List<Setting.Dependency> dependencies, ExtraRepositories extra)
      throws IOException {
    return machine.provide(server.fetch(dependencies, extra));
  }

  /** The setting's variables over the given ones, and who the worker is over both. */
  public Map<String, String> variables(Map<String, String> given, Map<String, String> properties)
      throws IOException {
    Map<String, String> variables = new HashMap<>(given);
    variables.put(ProtocolConstants.DATA_VARIABLE, dataFolder.toString());
    variables.putAll(setting.variables());
    variables.put(Machine.MARK, log.mark());
    Kerberos.among(properties).ifPresent(login -> variables.putAll(login.variables()));
    if (variables.containsKey("KRB5_CONFIG")) {
      // The JDK reads only its own property.
      String option = "-Djava.security.krb5.conf=" + variables.get("KRB5_CONFIG");
      variables.merge("JDK_JAVA_OPTIONS", WordLists.quote(option), (old, more) -> old + " " + more);
    }
    if (!proxyUser.isEmpty()) {
      variables.put(PROXY_USER_VARIABLE, proxyUser);
    }
    return variables;
  }

  /** For what must not be on a command line. It is removed once the process has read it. */
  public Path writePrivately(String name, String content) throws IOException {
    Path file = privateFolder().resolve(name);
    hasPrivateFiles = true;
    machine.writePrivately(file, content);
    return file;
  }

  public void removePrivateFiles() {
    if (hasPrivateFiles) {
      hasPrivateFiles = false;
      machine.remove(privateFolder());
    }
  }

  private Path privateFolder() {
    return dataFolder.resolve("launches").resolve(log.mark());
  }
}
