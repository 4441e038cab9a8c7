package aloft.server.app.cli;

import aloft.server.access.auth.Token;
import aloft.server.api.zeppelin.conf.ZeppelinConf;
import aloft.server.execution.launch.machine.Installation;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import aloft.server.platform.store.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** The options of the commands that start a server. */
final class ServerOptions {
  @Mixin final DataOption data = new DataOption();
  @Mixin final ConfOption conf = new ConfOption();

  @CommandLine.Option(
      names = "--port",
      paramLabel = "N",
      description = "The port to listen on; 0 picks a free one. Default: 8080")
  private @Nullable Integer port;

  @CommandLine.Option(
      names = "--notes",
      paramLabel = "DIR",
      description = "The folder of note files. Default: <data>/notebook")
  private @Nullable Path notes;

  private @Nullable ZeppelinConf files;

  /** Takes from the server that is being replaced whatever is not given or configured anew. */
  void inherit(ServerFile earlier) throws IOException {
    if (!earlier.conf().isEmpty()) {
      conf.chooseIfNone(Path.of(earlier.conf()));
    }
    ServerFile.Configured then = earlier.configured();
    ServerFile.Configured now = ServerFile.Configured.of(files().configuration());
    if (port == null && (now.port().isEmpty() || now.port().equals(then.port()))) {
      port = earlier.port();
    }
    if (notes == null
        && !earlier.notes().isEmpty()
        && (now.notes().isEmpty() || now.notes().equals(then.notes()))) {
      notes = Path.of(earlier.notes());
    }
  }

  /** The notes that belong with the data folder's database, unless others are given. */
  Path notesLastServed() throws IOException {
    if (notes != null) {
      return notes.toAbsolutePath();
    }
    Optional<ServerFile> last = ServerFile.readEvenIfCopied(data.folder());
    Optional<Path> chosen =
        last.isPresent()
            ? last.map(ServerFile::notes).filter(path -> !path.isEmpty()).map(Path::of)
            : files().configuration().path(Option.NOTES_FOLDER);
    return chosen.orElse(data.folder().resolve(DataFolder.NOTES));
  }

  private ZeppelinConf files() throws IOException {
    if (files == null) {
      files = conf.read();
    }
    return files;
  }

  Server.Options resolve() throws IOException {
    Configuration configuration = files().configuration();
    if (port != null) {
      configuration = configuration.with(Option.PORT, port.toString(), "--port");
    }
    if (notes != null) {
      configuration =
          configuration.with(Option.NOTES_FOLDER, notes.toAbsolutePath().toString(), "--notes");
    }
    return new Server.Options(
        data.folder(),
        configuration,
        Token.fromEnvironment(),
        Installation.current(),
        BuiltInGroups.commands(),
        files());
  }

  List<String> asArguments() {
    List<String> arguments = new ArrayList<>();
    arguments.add("--data=" + data.folder());
    conf.chosen().ifPresent(folder -> arguments.add("--conf=" + folder));
    if (port != null) {
      arguments.add("--port=" + port);
    }
    if (notes != null) {
      arguments.add("--notes=" + notes.toAbsolutePath());
    }
    return arguments;
  }
}
