package aloft.server.notes.revision;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import aloft.server.notes.revision.RevisionLog.FileVersion;
import aloft.server.platform.Digest;
import aloft.server.platform.Json;
import aloft.server.platform.PrivateFiles;
import java.io.File;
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

/**
 * Keeps the outputs of one text note's revisions in the data folder, and so out of git. A revision
 * in which only the outputs differ has no commit, and is recorded here too.
 */
record RevisionOutputs(Path folder) {
  private static final String UNCOMMITTED = ".revision-v1";

  /** A revision without a commit. Its Markdown is that of the blob, which an earlier commit has. */
  record Uncommitted(Checkpoint checkpoint, String blob) {}

  /** A rebase gives a commit a new id, so its outputs are also found by what a rebase keeps. */
  Optional<Path> of(Checkpoint revision, String blob) {
    Path own = fileOf(revision, blob);
    String ending = endingOf(revision, blob);
    File[] alike = folder.toFile().listFiles((parent, name) -> name.endsWith(ending));
    return Files.exists(own)
        ? Optional.of(own)
        : Stream.ofNullable(alike)
            .flatMap(Stream::of)
            .max(Comparator.comparing(File::lastModified))
            .map(File::toPath);
  }

  private Path fileOf(Checkpoint revision, String blob) {
    return folder.resolve(revision.id() + endingOf(revision, blob));
  }

  private static String endingOf(Checkpoint revision, String blob) {
    return "-"
        + Digest.of(blob + revision.author() + "\n" + revision.message()).substring(0, 16)
        + ".json";
  }

  void put(FileVersion version, FileChannel sidecar) throws IOException {
    Files.move(stage(sidecar), fileOf(version.checkpoint(), version.blob().name()), ATOMIC_MOVE);
    PrivateFiles.sync(folder);
  }

  private Path stage(FileChannel sidecar) throws IOException {
    Path staged = Files.createDirectories(folder).resolve(".next.tmp");
    Files.copy(Channels.newInputStream(sidecar), staged, StandardCopyOption.REPLACE_EXISTING);
    PrivateFiles.sync(staged);
    return staged;
  }

  /** Returns false, and keeps nothing, if the sidecar is the same as that of the last revision. */
  boolean putIfChanged(Checkpoint revision, FileChannel sidecar, FileVersion last)
      throws IOException {
    Path staged = stage(sidecar);
    String blob = last.blob().name();
    Path earlier = of(last.checkpoint(), blob).orElse(null);
    if (earlier != null && Files.mismatch(staged, earlier) < 0) {
      Files.delete(staged);
      return false;
    }
    Files.move(staged, fileOf(revision, blob), ATOMIC_MOVE);
    PrivateFiles.write(
        folder.resolve(revision.id() + UNCOMMITTED),
        Json.MAPPER.writeValueAsString(new Uncommitted(revision, blob)));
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
