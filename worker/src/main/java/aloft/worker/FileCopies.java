package aloft.worker;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.protocol.generated.WireFile;
import aloft.protocol.generated.WireFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps copies of the uploaded files in {@code files/}, for a worker that cannot read the server's.
 * Several workers may share the folder. A copy has the original's modification time, and so has an
 * empty marker file, which tells it from a file that code has written.
 */
final class FileCopies {
  private static final Path FILES = Path.of("files");
  private static final Path STATE = Path.of(".aloft-files-v1");
  private static final Path MARKERS = STATE.resolve("copied");

  private final ServerClient client;
  private final RunContext run;

  FileCopies(ServerClient client, RunContext run) {
    this.client = client;
    this.run = run;
  }

  void update() throws IOException, RunFailure {
    List<String> held = held();
    WireFiles plan =
        client.call((server, id) -> server.listFiles(id, run.runId(), held)).getFiles();
    for (String path : plan.obsolete) {
      remove(path);
    }
    for (WireFile file : plan.wanted) {
      try {
        if (!isCurrent(file)) {
          copy(file);
        }
      } catch (IOException | IllegalStateException | InvalidPathException failure) {
        String message =
            "Cannot copy files/%s to the worker's folder %s. %s"
                .formatted(file.path, FILES.toAbsolutePath(), failure);
        if (file.named) {
          throw new RunFailure(message);
        }
        run.print(message + "\n");
      }
    }
  }

  private static List<String> held() throws IOException {
    if (!Files.isDirectory(MARKERS)) {
      return List.of();
    }
    try (Stream<Path> markers = Files.walk(MARKERS)) {
      return markers
          .filter(Files::isRegularFile)
          .map(marker -> MARKERS.relativize(marker).toString())
          .toList();
    } catch (UncheckedIOException removedByAnotherWorker) {
      return List.of();
    }
  }

  private static boolean isCurrent(WireFile file) {
    Path copy = FILES.resolve(file.path);
    return copy.toFile().lastModified() == file.modified && copy.toFile().length() == file.size;
  }

  private static boolean isUntouchedCopy(String path) {
    return FILES.resolve(path).toFile().lastModified()
        == MARKERS.resolve(path).toFile().lastModified();
  }

  private static void remove(String path) {
    for (Path root : isUntouchedCopy(path) ? List.of(FILES, MARKERS) : List.of(MARKERS)) {
      // The folders that this leaves empty go too.
      Path next = root.resolve(path);
      while (next != null && !next.equals(root) && next.toFile().delete()) {
        next = next.getParent();
      }
    }
  }

  private void copy(WireFile file) throws IOException {
    Path copy = FILES.resolve(file.path);
    Path marker = MARKERS.resolve(file.path);
    FileTime time = FileTime.fromMillis(file.modified);
    Path staged = Files.createTempFile(Files.createDirectories(STATE), "copy", "");
    run.step("Copying files/" + file.path);
    try {
      download(file, staged);
      Files.createDirectories(copy.resolveSibling(""));
      Files.createDirectories(marker.resolveSibling(""));
      if (Files.exists(copy) && !isUntouchedCopy(file.path) && !isCurrent(file)) {
        Path kept = Path.of(copy + ".local-" + System.currentTimeMillis());
        Files.move(copy, kept);
        run.print("Code had written %s on this worker. That is now %s.\n".formatted(copy, kept));
      }
      Files.move(Files.setLastModifiedTime(staged, time), copy, ATOMIC_MOVE);
      Files.setLastModifiedTime(Files.write(marker, new byte[0]), time);
    } finally {
      run.step("");
      Files.deleteIfExists(staged);
    }
  }

  private void download(WireFile file, Path target) throws IOException {
    try (OutputStream out = Files.newOutputStream(target)) {
      byte[] part;
      do {
        long offset = Files.size(target);
        part =
            client
                .call(
                    (server, id) ->
                        server.readFile(id, run.runId(), file.path, file.modified, offset))
                .getValue()
                .getBytes();
        out.write(part);
      } while (part.length > 0 && Files.size(target) < file.size);
    }
  }
}
