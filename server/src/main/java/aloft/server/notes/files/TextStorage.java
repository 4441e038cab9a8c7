package aloft.server.notes.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.notes.blob.BlobFolder;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.text.TextDocument;
import aloft.server.notes.text.TextLabel;
import aloft.server.notes.text.TextReader;
import aloft.server.notes.text.TextWriter;
import aloft.server.platform.ApiException;
import aloft.server.platform.Digest;
import aloft.server.platform.HeapGuard;
import aloft.server.platform.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * Stores a note as a Markdown file and a sidecar. The sidecar is the whole note as JSON, in the
 * data folder, and is named after a digest of the Markdown that it was saved with. A save puts the
 * new sidecar in place first and removes the old one last, so a crash always leaves a pair that
 * agrees. If none agrees, another program has changed the Markdown, and the two are merged.
 */
final class TextStorage extends NoteStorage {
  private static final String JSON = ".json";

  /** The name of a sidecar that was saved after its Markdown had been replaced. */
  private static final String UNPAIRED = "unpaired" + JSON;

  private static final String NEXT = ".next.tmp";

  /** The Markdown that a note had before it became a .zpln, with what other tools wrote in it. */
  private static final String FORMER = "former.md";

  private final Sidecars sidecars;
  private final Path folder;

  TextStorage(NoteFile file, Sidecars sidecars) {
    super(file);
    this.sidecars = sidecars;
    folder = sidecars.folderOf(file.id());
  }

  private Path sidecarOf(String markdown) {
    return folder.resolve(Digest.of(markdown) + JSON);
  }

  private List<Path> sidecars() {
    File[] files = folder.toFile().listFiles((parent, name) -> name.endsWith(JSON));
    return files == null ? List.of() : Arrays.stream(files).map(File::toPath).toList();
  }

  @Override
  public Path outputsFile() {
    List<Path> all = sidecars();
    Optional<Path> paired =
        all.size() < 2
            ? Optional.empty()
            : readIfPossible(file.location()).map(text -> sidecarOf(text.source));
    return paired
        .filter(all::contains)
        .or(
            () ->
                all.stream().max(Comparator.comparing(each -> FileStamp.of(each).modifiedNanos())))
        .orElse(folder.resolve(UNPAIRED));
  }

  private static TextDocument readMarkdown(Path markdown) throws IOException {
    try (InputStream content = Files.newInputStream(markdown)) {
      return TextDocument.read(content);
    }
  }

  private static Optional<TextDocument> readIfPossible(Path markdown) {
    try {
      return Optional.of(readMarkdown(markdown));
    } catch (IOException | ApiException goneOrDamaged) {
      return Optional.empty();
    }
  }

  @Override
  Note parse(BlobFolder blobs) throws IOException {
    TextDocument document = readMarkdown(file.location());
    Path sidecar = outputsFile();
    try {
      if (Files.exists(sidecar)) {
        boolean paired = sidecar.equals(sidecarOf(document.source));
        return TextReader.merge(document, parseJson(sidecar, blobs), paired);
      }
    } catch (ApiException damaged) {
      if (HeapGuard.isShortage(damaged)) {
        throw damaged;
      }
      LoggerFactory.getLogger(TextStorage.class)
          .warn("{} opens without its outputs. {}: {}", file.path(), sidecar, damaged.getMessage());
    }
    return TextReader.read(document, file.id(), file.path());
  }

  @Override
  public void stage(Note note, PendingSave save) throws IOException {
    FileStamp present = FileStamp.of(file.location());
    Optional<TextDocument> inFile = readIfPossible(file.location());
    TextDocument earlier =
        inFile.or(() -> readIfPossible(folder.resolve(FORMER))).orElse(TextDocument.EMPTY);
    save.deleteAfterwards(folder.resolve(FORMER));
    String markdown = TextWriter.update(earlier, note);
    stageSidecar(note, sidecarOf(markdown), save);
    if (inFile.isPresent() && markdown.equals(earlier.source)) {
      save.keepNoteFile(present);
      return;
    }
    byte[] bytes = markdown.getBytes(UTF_8);
    if (bytes.length > TextDocument.MAX_BYTES) {
      throw new IOException("a note that is text can be at most 64 MiB");
    }
    save.addNoteFile(file, out -> out.write(bytes));
  }

  private void stageSidecar(Note note, Path target, PendingSave save) throws IOException {
    PrivateFiles.createFolder(sidecars.root());
    save.add(folder.resolve(NEXT), target, NoteJson.toFile(note));
    sidecars().stream().filter(other -> !other.equals(target)).forEach(save::deleteAfterwards);
  }

  @Override
  void stageCopy(NoteStorage original, byte[] version, PendingSave save) throws IOException {
    Path outputs = original.outputsFile();
    if (Files.exists(outputs)) {
      save.add(folder.resolve(NEXT), folder.resolve(UNPAIRED), out -> Files.copy(outputs, out));
    }
    String markdown = TextLabel.withId(new String(version, UTF_8), file.id().value());
    save.addNoteFile(file, out -> out.write(markdown.getBytes(UTF_8)));
  }

  @Override
  public void keepOutputs(Note note) throws IOException {
    try (PendingSave save = new PendingSave()) {
      stageSidecar(note, folder.resolve(UNPAIRED), save);
      save.sync();
      save.commit();
      save.cleanUp();
    }
  }

  @Override
  public boolean differInFile(Note one, Note other) {
    return !TextWriter.haveSameFile(one, other);
  }

  @Override
  public Optional<Note> carryOver(Note running) {
    return readIfPossible(file.location())
        .map(document -> TextReader.merge(document, running, false));
  }

  /** Keeps the file's spelling, in case the note becomes text again. */
  void keepSpelling() throws IOException {
    PrivateFiles.createFolder(sidecars.root());
    Files.copy(
        file.location(),
        Files.createDirectories(folder).resolve(FORMER),
        StandardCopyOption.REPLACE_EXISTING);
  }

  /** Deletes the sidecars of a note that is no longer text. Those of its revisions stay. */
  void deleteSidecars() throws IOException {
    for (Path sidecar : sidecars()) {
      Files.deleteIfExists(sidecar);
    }
  }
}
