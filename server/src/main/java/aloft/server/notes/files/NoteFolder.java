package aloft.server.notes.files;

import aloft.server.notes.blob.BlobFolder;
import aloft.server.notes.blob.BlobStore;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteDefaults;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.platform.store.DataFolder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.FileVisitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.LoggerFactory;

/**
 * The folder of note files, which Aloft names {@code <folders>/<name>_<id>.zpln} or {@code .md}.
 *
 * @param newFormat the format of new notes
 */
public record NoteFolder(
    Path root,
    BlobStore blobs,
    Sidecars sidecars,
    NoteFormat newFormat,
    BiConsumer<NoteId, NoteId> onCopy,
    NoteDefaults defaults,
    NoteLocations locations) {

  public NoteStorage storage(NoteFile file) {
    return switch (file.format()) {
      case ZPLN -> new ZplnStorage(file);
      case TEXT -> new TextStorage(file, sidecars);
    };
  }

  public Note read(NoteFile file) {
    return read(file, blobsOf(file));
  }

  public Note read(NoteFile file, BlobFolder itsBlobs) {
    return NoteJson.withDefaults(storage(file).read(itsBlobs), defaults);
  }

  BlobFolder blobsOf(NoteFile file) {
    return blobs.of(file.id(), () -> Files.newInputStream(storage(file).outputsFile()));
  }

  public NoteFile fileFor(NoteId id, NotePath path, NoteFormat format) {
    // A file that someone named keeps a plain name. In the trash, several may have one path.
    boolean plain =
        format == NoteFormat.TEXT
            && id.isMadeUp()
            && !path.isInTrash()
            && !FileNames.endsLikeAnId(path.name());
    String name = path.value().substring(1) + (plain ? "" : "_" + id) + format.extension;
    return new NoteFile(id, path, root.resolve(name));
  }

  /** Returns where the file belongs if its note has this path. */
  public NoteFile fileFor(NoteFile file, NotePath path) {
    return fileFor(file.id(), path, file.format());
  }

  /**
   * Returns the file's counterpart in the other format. Only its extension differs, if possible.
   */
  public NoteFile fileFor(NoteFile file, NoteFormat format) {
    if (FileNames.isOld(file.location())) {
      return fileFor(file.id(), file.path(), format);
    }
    return new NoteFile(file.id(), file.path(), format.siblingOf(file.location()));
  }

  public Map<NoteId, NoteFile> scan() throws IOException {
    return scan(List.of(root), folder -> {}, location -> Optional.empty(), id -> false);
  }

  /**
   * Finds the notes among these files and folders, and tells of each folder before looking in it.
   * It records which file has which id, as {@link IdAssignment} decides.
   */
  public Map<NoteId, NoteFile> scan(
      List<Path> places,
      Consumer<Path> onFolder,
      Function<Path, Optional<NoteId>> known,
      Predicate<NoteId> takenElsewhere)
      throws IOException {
    Map<Path, BasicFileAttributes> files = new TreeMap<>();
    FileVisitor<Path> visitor =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            if ((isHidden(folder) && !folder.equals(root)) || DataFolder.isLinkToUploads(folder)) {
              return FileVisitResult.SKIP_SUBTREE;
            }
            onFolder.accept(folder);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (mayBeNote(file)) {
              files.put(file, attributes);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure) {
            LoggerFactory.getLogger(NoteFolder.class).warn("Skipping {}", failure.toString());
            return FileVisitResult.CONTINUE;
          }
        };
    for (Path place : places) {
      if (Files.exists(place)) {
        Files.walkFileTree(place, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
      }
    }
    List<FileNames.Claim> claims =
        files.entrySet().parallelStream().map(this::claim).flatMap(Optional::stream).toList();
    IdAssignment ids = new IdAssignment(claims, locations, known, takenElsewhere);
    if (ids.hasReassigned() && !places.contains(root)) {
      // The note's own file may have been moved to a place that has not been reported yet.
      return scan(List.of(root), onFolder, known, id -> false);
    }
    ids.logGuesses();
    locations.found(ids.records);
    return ids.files;
  }

  private Optional<FileNames.Claim> claim(Map.Entry<Path, BasicFileAttributes> file) {
    KnownFile seen = KnownFile.of(locations.relative(file.getKey()), file.getValue());
    return FileNames.claim(file.getKey(), seen);
  }

  public static boolean isNote(Path file) {
    return mayBeNote(file)
        && (NoteFormat.of(file) != NoteFormat.TEXT || NoteLabel.ofText(file).isPresent());
  }

  /** Goes by the name alone. A Markdown file is a note only if its front matter says so. */
  public static boolean mayBeNote(Path file) {
    return !isHidden(file)
        && (file.toString().endsWith(NoteFormat.of(file).extension) || FileNames.isOld(file));
  }

  static boolean isHidden(Path file) {
    return String.valueOf(file.getFileName()).startsWith(".");
  }

  public NoteFile move(NoteFile file, NotePath path) throws IOException {
    NoteFile moved = fileFor(file, path);
    // A crash may have left half a save, which must not outlast the note.
    file.discardStaged();
    Files.createDirectories(moved.folder());
    Files.move(file.location(), moved.location());
    removeEmptyFolders(file.location());
    return moved;
  }

  public void delete(NoteFile file) throws IOException {
    file.discardStaged();
    Files.deleteIfExists(file.location());
    removeEmptyFolders(file.location());
  }

  void removeEmptyFolders(Path above) {
    try {
      for (Path folder = above.getParent();
          folder != null && !folder.equals(root) && !Files.isSymbolicLink(folder);
          folder = folder.getParent()) {
        if (Files.isDirectory(folder)) {
          Files.delete(folder);
        }
      }
    } catch (IOException inUse) {
      // The first folder that still holds something, or cannot be removed, ends the clean-up.
    }
  }

  /** Has the disk confirm that these files have been renamed or removed. */
  void syncFoldersOf(Collection<NoteFile> files) throws IOException {
    for (Path folder : files.stream().map(NoteFile::folder).distinct().toList()) {
      Path existing = Files.isDirectory(folder) ? folder : root;
      try (FileChannel channel = FileChannel.open(existing)) {
        channel.force(true);
      }
    }
  }

  /** Saves edits that cannot go into their own file, since someone else changed or removed it. */
  public void saveBeside(Note note, NoteFormat format) throws IOException {
    NoteFile copy = placeForCopy(note.id(), note.path(), format, "unsaved edits");
    storage(copy).write(note.at(copy.id(), copy.path()));
  }

  /** Saves another version of a note's file as a note of its own, with the note's outputs. */
  public NoteFile saveBeside(NoteFile original, byte[] version, String reason) throws IOException {
    NoteFile copy = placeForCopy(original.id(), original.path(), original.format(), reason);
    try (PendingSave save = new PendingSave()) {
      storage(copy).stageCopy(storage(original), version, save);
      save.sync();
      save.commit();
    }
    return copy;
  }

  /** The copy has the note's rights, and the reason in its name. */
  private NoteFile placeForCopy(NoteId original, NotePath path, NoteFormat format, String reason) {
    NoteId id = NoteId.random();
    onCopy.accept(original, id);
    return fileFor(id, path.withSuffix(" (%s %s)".formatted(reason, id)), format);
  }
}
