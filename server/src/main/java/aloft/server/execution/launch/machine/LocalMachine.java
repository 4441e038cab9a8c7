package aloft.server.execution.launch.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.protocol.Link;
import aloft.server.execution.setting.Secrets;
import aloft.server.platform.PrivateFiles;
import aloft.server.platform.config.Option;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The variables are laid over the server's own environment. */
public record LocalMachine(WorkerLog log, Map<String, String> variables, Path directory)
    implements Machine {
  public LocalMachine(WorkerLog log, Map<String, String> variables) {
    this(log, variables, Path.of("").toAbsolutePath());
  }

  public LocalMachine(WorkerLog log) {
    this(log, Map.of());
  }

  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  @Override
  public String host() {
    return "";
  }

  @Override
  public Map<String, String> environment() {
    Map<String, String> inherited = new HashMap<>(System.getenv());
    inherited.putAll(variables);
    inherited.keySet().removeIf(LocalMachine::isTheServers);
    return inherited;
  }

  @Override
  public Optional<String> read(Path file) throws IOException {
    return Files.isRegularFile(file)
        ? Optional.of(new String(Files.readAllBytes(file), UTF_8))
        : Optional.empty();
  }

  @Override
  public List<String> list(Path folder) {
    return Stream.ofNullable(folder.toFile().list()).flatMap(Stream::of).sorted().toList();
  }

  @Override
  public String describe(List<Path> paths) {
    StringBuilder text = new StringBuilder();
    for (Path path : paths) {
      Stream.concat(Stream.of(path), list(path).stream().map(path::resolve))
          .map(Path::toFile)
          .filter(File::isFile)
          .forEach(
              file ->
                  text.append(file)
                      .append(' ')
                      .append(file.length())
                      .append(' ')
                      .append(file.lastModified()));
    }
    return text.toString();
  }

  @Override
  public void writePrivately(Path file, String content) throws IOException {
    PrivateFiles.createFolder(file.resolveSibling(""));
    Files.writeString(file, content);
  }

  @Override
  public void remove(Path folder) {
    list(folder).forEach(name -> folder.resolve(name).toFile().delete());
    folder.toFile().delete();
  }

  @Override
  public List<Path> provide(List<Path> jars) {
    return jars;
  }

  @Override
  public Process start(List<String> command, Map<String, String> environment) throws IOException {
    ProcessBuilder builder = builder(command);
    // A dry run makes no directory.
    if (Files.isDirectory(directory)) {
      builder.directory(directory.toFile()).environment().put("PWD", directory.toString());
    }
    builder.environment().putAll(environment);
    return builder.start();
  }

  ProcessBuilder builder(List<String> command) {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectError(ProcessBuilder.Redirect.appendTo(log.file().toFile()));
    builder.environment().putAll(variables);
    builder.environment().keySet().removeIf(LocalMachine::isTheServers);
    return builder;
  }

  /** Other secrets, such as a cloud's keys, are in the environment so that workers get them. */
  private static boolean isTheServers(String variable) {
    return (variable.matches("(ALOFT|ZEPPELIN)_.*") && Secrets.isSecretName(variable))
        || Arrays.stream(Option.values())
            .anyMatch(
                option -> option.kind == Option.Kind.SECRET && option.variable().equals(variable));
  }

  @Override
  public Link connect(int port) throws IOException {
    return Link.over(new Socket(InetAddress.getLoopbackAddress(), port));
  }

  @Override
  public List<Long> findMarked(String mark) {
    return marked(mark).map(ProcessHandle::pid).toList();
  }

  @Override
  public void killMarked(String mark) {
    marked(mark).forEach(ProcessHandle::destroyForcibly);
  }

  private static Stream<ProcessHandle> marked(String mark) {
    return ProcessHandle.allProcesses()
        .filter(process -> environmentOf(process).contains("\0" + MARK + "=" + mark + "\0"));
  }

  private static String environmentOf(ProcessHandle process) {
    try {
      Path file = Path.of("/proc", Long.toString(process.pid()), "environ");
      return "\0" + new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException goneOrAnotherUsers) {
      return "";
    }
  }
}
