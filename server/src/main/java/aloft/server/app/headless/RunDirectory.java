package aloft.server.app.headless;

import aloft.server.access.uploads.UploadPath;
import aloft.server.execution.launch.WorkingDirectory;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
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
          "%run\\s(?!.*\\.py\\b)|\\bz\\.call\\(|\\.notebook\\.run\\(|\\b(?:import|from) +(\\w+)");

  private RunDirectory() {}

  /**
   * The command's own working directory, unless that has no {@code files} and the note uses one
   * that is beside its file or in the data folder.
   */
  public static WorkingDirectory choose(Note note, Path noteFile, Optional<Path> data) {
    WorkingDirectory own = WorkingDirectory.INHERITED;
    if (Files.isDirectory(own.files()) && !own.hasServersLink()) {
      return own;
    }
    return Stream.concat(
            Stream.of(WorkingDirectory.of(noteFile.toAbsolutePath().resolveSibling("")))
                .filter(beside -> data.isEmpty() || !beside.hasServersLink()),
            data.map(WorkingDirectory::borrowedFrom).stream())
        .filter(directory -> directory.hasFiles() && uses(note, directory.files()))
        .findFirst()
        .map(
            found ->
                own.leadsTo(found.files())
                    ? new WorkingDirectory(own.path(), found.files(), found.kind())
                    : found)
        .orElse(own);
  }

  private static boolean uses(Note note, Path files) {
    return note.paragraphs().stream()
        .map(Paragraph::text)
        .anyMatch(text -> UploadPath.isMentionedIn(text) || importsOrIncludes(text, files));
  }

  private static boolean importsOrIncludes(String text, Path files) {
    return USE.matcher(text)
        .results()
        .map(use -> use.group(1))
        .anyMatch(
            module ->
                module == null
                    || module.equals(UploadPath.FOLDER)
                    || Files.exists(files.resolve(module))
                    || Files.exists(files.resolve(module + ".py")));
  }
}
