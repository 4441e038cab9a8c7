package aloft.server.notes.revision;

import aloft.server.platform.Json;
import aloft.server.platform.PrivateFiles;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
/**
 * Keeps the outputs of one text note's revisions in the data folder, and so out of git. A revision
 * in which only the outputs differ has no commit, and is recorded here too.
 */
record RevisionOutputs(Path folder) {
  private static final String UNCOMMITTED = ".revision-v1";

  /** A revision without a commit. Its Markdown is that of the blob, which an earlier commit has. */
  record Uncommitted(Checkpoint checkpoint, String blob) {}

  Optional<Path> of(String revisionId) {
    return Optional.of(fileOf(revisionId)).filter(Files::exists);
  }

  private Path fileOf(String revisionId) {
    return folder.resolve(revisionId + ".json");
  }

  void put(String revisionId, FileChannel sidecar) throws IOException {
    Files.move(stage(sidecar), fileOf(revisionId), ATOMIC_MOVE);
    PrivateFiles.sync(folder);
  }

  private Path stage(FileChannel sidecar) throws IOException {
    Path staged = Files.createDirectories(folder).resolve(".next.tmp");
    Files.copy(Channels.newInputStream(sidecar), staged, StandardCopyOption.REPLACE_EXISTING);
    PrivateFiles.sync(staged);
    return staged;
  }

  /** Returns false, and keeps nothing, if the sidecar is the same as that of the last revision. */
  boolean putIfChanged(Uncommitted revision, FileChannel sidecar, String lastId)
      throws IOException {
    Path staged = stage(sidecar);
    if (of(lastId).isPresent() && Files.mismatch(staged, fileOf(lastId)) < 0) {
      Files.delete(staged);
      return false;
    }
    String id = revision.checkpoint.id();
    Files.move(staged, fileOf(id), ATOMIC_MOVE);
    PrivateFiles.write(folder.resolve(id + UNCOMMITTED), Json.MAPPER.writeValueAsString(revision));
    return true;
  }

  /** Oldest first. */
  List<Uncommitted> uncommitted() throws IOException {
    if (Files.notExists(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(UNCOMMITTED))
          .map(file -> Json.MAPPER.readValue(file, Uncommitted.class))
          .sorted(Comparator.comparing(each -> each.checkpoint.time()))
          .toList();
    }
  }
}
