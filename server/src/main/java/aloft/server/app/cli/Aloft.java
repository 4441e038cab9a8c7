package aloft.server.app.cli;

import aloft.server.platform.ApiException;
import aloft.server.platform.Version;
import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

@Command(
    name = "aloft",
    description = "A notebook server for Spark.",
    subcommands = {
      Serve.class,
      DaemonCommands.StartCommand.class,
      DaemonCommands.StopCommand.class,
      DaemonCommands.RestartCommand.class,
      DaemonCommands.StatusCommand.class,
      BackupCommands.BackupCommand.class,
      BackupCommands.RestoreCommand.class,
      RunNote.class,
      ConvertNote.class,
      Install.class,
      OfferWorker.class,
      Doctor.class,
      TrainArchives.class,
      AutoComplete.GenerateCompletion.class
    },
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Aloft.class)
public final class Aloft implements CommandLine.IVersionProvider {
  public static void main(String[] arguments) {
    int status =
        new CommandLine(new Aloft())
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  if (!(failure instanceof IOException)) {
                    throw failure;
                  }
                  command.getErr().println("aloft: " + describe(failure));
                  return 1;
                })
            .execute(arguments);
    System.exit(status);
  }

  /** The JDK's own kinds of failure name only the file, and leave the cause to their type. */
  static String describe(Exception failure) {
    boolean plain = failure.getClass() == IOException.class || failure instanceof ApiException;
    return plain ? String.valueOf(failure.getMessage()) : failure.toString();
  }

  @Override
  public String[] getVersion() {
    return new String[] {"Aloft " + Version.current()};
  }
}
