package aloft.server.app.headless;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static java.util.Objects.requireNonNull;

import aloft.server.execution.run.NoteLocator;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the notes that a note's file includes or calls, which are files too. Each is read when it
 * is first named, and added to the run's temporary notebook.
 */
public final class NotesBeside implements NoteLocator {
  /** Where several files have the name, the first of these is taken. */
  private static final List<String> EXTENSIONS =
      List.of("zpln", "ipynb", "md", "py", "scala", "sql");

  private final Notebook notebook;
  private final Map<Path, NoteId> ids = new HashMap<>();
  private final Map<NoteId, Path> files = new HashMap<>();

  private final Function<Path, Note> reader;

  public NotesBeside(Notebook notebook, Function<Path, Note> reader) {
    this.reader = reader;
    this.notebook = notebook;
  }

  public synchronized NoteOwner add(Note note, Path file) throws IOException {
    NoteId id = notebook.find(note.id()).isEmpty() ? note.id() : NoteId.random();
    notebook.atFreePath(
        note.path(),
        path -> {
          notebook.add(note.at(id, path));
          return id;
        });
    // A pipe has no real path.
    ids.put(Files.isRegularFile(file) ? file.toRealPath() : file, id);
    files.put(id, file.toAbsolutePath().normalize());
    return notebook.owner(id);
  }

  @Override
  public synchronized Optional<NoteId> locate(NoteId from, String path) {
    try {
      for (Path place : places(from, path)) {
        Path file = fileAt(place).orElse(null);
        if (file != null) {
          NoteId known = ids.get(file.toRealPath());
          return Optional.of(known != null ? known : add(reader.apply(file), file).summary().id());
        }
      }
      return Optional.empty();
    } catch (IOException | InvalidPathException unreadable) {
      throw BAD_REQUEST.because("Cannot read " + path + ": " + unreadable.getMessage());
    }
  }

  @Override
  public synchronized String describeMiss(NoteId from, String path) {
    return "No such note: %s. There is no .zpln, .ipynb or .md file for %s."
        .formatted(path, places(from, path).get(0));
  }

  /**
   * On a server an absolute path starts at the notes' folder, which may be any folder above the
   * file. The nearest comes first, and the file system's root last.
   */
  private List<Path> places(NoteId from, String path) {
    Path file = requireNonNull(files.get(from));
    return path.startsWith("/")
        ? Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
            .map(folder -> Path.of(folder.toString(), path).normalize())
            .toList()
        : List.of(file.resolveSibling(path).normalize());
  }

  private static Optional<Path> fileAt(Path place) throws IOException {
    Path folder = place.getParent();
    if (folder == null || !Files.isDirectory(folder)) {
      return Optional.empty();
    }
    List<Path> all;
    try (Stream<Path> listed = Files.list(folder)) {
      all = listed.filter(Files::isRegularFile).sorted().toList();
    }
    String name = Pattern.quote(String.valueOf(place.getFileName()));
    List<String> patterns = new ArrayList<>();
    patterns.add(name + "(?<=\\.(?i:json|" + String.join("|", EXTENSIONS) + "))");
    for (String extension : EXTENSIONS) {
      patterns.add(name + "\\.(?i:" + extension + ")");
      // A server puts the note's id in its file's name.
      patterns.add(name + "_(?:[A-Z0-9]{9}|F[0-9a-f]{1,8})\\.(?i:" + extension + ")");
    }
    patterns.add(name + "_[A-Z0-9][A-Z0-9-]*\\.(?i:zpln)");
    for (String pattern : patterns) {
      List<Path> found =
          all.stream().filter(file -> String.valueOf(file.getFileName()).matches(pattern)).toList();
      if (found.size() > 1) {
        throw BAD_REQUEST.because(
            "%s could be any of %s. Name the file in full.".formatted(place, found));
      } else if (found.size() == 1) {
        return Optional.of(found.get(0));
      }
    }
    return Optional.empty();
  }
}
