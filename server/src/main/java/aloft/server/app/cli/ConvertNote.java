package aloft.server.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.app.headless.NoteConverter;
import aloft.server.platform.ApiException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "convert",
    description =
        "Converts a note's file to another format, with no server, and says what that cannot hold.")
final class ConvertNote implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "IN", description = "Any file that can be imported.")
  private Path input = Path.of("");

  @Parameters(
      index = "1",
      paramLabel = "OUT",
      description = "A .md, .zpln or .ipynb file, or a percent script in .py, .scala or .R.")
  private Path output = Path.of("");

  @Mixin private final EngineOption engine = new EngineOption();

  @Override
  public Integer call() {
    PrintWriter errors = new PrintWriter(System.err, true, UTF_8);
    try {
      new NoteConverter(input, output, engine.chosen())
          .convert()
          .forEach(remark -> errors.println("aloft: " + remark));
      return ExitCode.OK;
    } catch (ApiException faulty) {
      errors.println("aloft: " + faulty.getMessage());
      return ExitCode.USAGE;
    }
  }
}
