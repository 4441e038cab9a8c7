package aloft.server.app.headless;

import aloft.server.execution.launch.WorkingDirectory;
import aloft.server.notes.model.Note;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses which folder {@code files/} is for a note that runs without a server. */
public final class RunDirectory {
  /** A note that includes or calls others may use the files through those. */
  private static final Pattern USE =
      Pattern.compile(
          "%run\\s|\\bz\\.call\\(|\\.notebook\\.run\\(|\\bfiles[/\"']|\\b(?:import|from) +(\\w+)");

  private RunDirectory() {}

  /**
   * The command's own working directory, unless that has no {@code files} and the note uses one
   * that is beside its file or in the data folder.
   */
  public static WorkingDirectory choose(Note note, Path noteFile, Optional<Path> data) {
    if (Files.isDirectory(WorkingDirectory.INHERITED.files())) {
      return WorkingDirectory.INHERITED;
    }
    return Stream.concat(
            Stream.of(new WorkingDirectory(noteFile.toAbsolutePath().resolveSibling(""), false)),
            data.map(WorkingDirectory::in).stream())
        .filter(directory -> Files.isDirectory(directory.files()) && uses(note, directory.files()))
        .findFirst()
        .orElse(WorkingDirectory.INHERITED);
  }

  private static boolean uses(Note note, Path files) {
    return note.paragraphs().stream()
        .flatMap(paragraph -> USE.matcher(paragraph.text()).results())
        .map(use -> use.group(1))
        .anyMatch(
            module ->
                module == null
                    || module.equals("files")
                    || Files.exists(files.resolve(module))
                    || Files.exists(files.resolve(module + ".py")));
  }
}
