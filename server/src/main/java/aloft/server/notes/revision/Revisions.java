package aloft.server.notes.revision;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.GIT_UNAVAILABLE;
import static aloft.server.platform.ApiException.Reason.NOTE_UNREADABLE;
import static aloft.server.platform.ApiException.Reason.REVISION_NOT_FOUND;

import aloft.server.notes.blob.BlobFolder;
import aloft.server.notes.files.NoteFile;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.notes.notebook.SavedContent;
import aloft.server.notes.revision.RevisionLog.FileVersion;
import aloft.server.notes.text.TextDocument;
import aloft.server.notes.text.TextReader;
import aloft.server.platform.ApiException;
import aloft.server.platform.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;

/**
 * The notes' named revisions, kept in git. A revision is only ever looked up among its own note's,
 * so its id leads to no other file. JGit is loaded on first use.
 */
public final class Revisions {
  private static final int MAX_MESSAGE_LENGTH = 10_000;

  private interface GitWork<T> {
    T run() throws IOException;
  }

  private final Notebook notebook;
  private final boolean chosenFolder;
  private final Map<Path, RevisionLog> logs = new ConcurrentHashMap<>();

  /** A purge removes objects, so nothing else reads the repository meanwhile. */
  private final ReadWriteLock purging = new ReentrantReadWriteLock();

  /** Only a notes folder that someone chose may belong to a larger repository. */
  public Revisions(Notebook notebook, boolean chosenFolder) {
    this.notebook = notebook;
    this.chosenFolder = chosenFolder;
  }

  /** Newest first. */
  public List<Checkpoint> list(NoteId noteId) {
    NoteOwner owner = notebook.owner(noteId);
    return withGit(
        () -> {
          try (WorkTree tree = find(owner).orElse(null)) {
            return tree == null
                ? List.<Checkpoint>of()
                : versions(owner, tree).stream().map(FileVersion::checkpoint).toList();
          }
        });
  }

  /** The note as it was, under its present id and path. */
  public Note read(NoteId noteId, String revisionId) {
    return read(noteId, revisionId, TextReader.idsOf(notebook.owner(noteId).note()));
  }

  /**
   * The same, but a commit of a text note that was made outside this server takes its outputs and
   * its paragraphs' ids from the given state, since it has none of its own.
   */
  public Note read(NoteId noteId, String revisionId, Note like) {
    NoteOwner owner = notebook.owner(noteId);
    ApiException unknown =
        REVISION_NOT_FOUND.because("No such revision of this note: " + revisionId);
    return withGit(
        () -> {
          FileVersion version;
          try (WorkTree tree = find(owner).orElseThrow(() -> unknown)) {
            version =
                versions(owner, tree).stream()
                    .filter(each -> each.checkpoint().id().equals(revisionId))
                    .findFirst()
                    .orElseThrow(() -> unknown);
          }
          return parse(owner, version, like);
        });
  }

  /** Returns how the revision differs from the one before it, or from an empty note. */
  public List<Difference> changesIn(NoteId noteId, String revisionId) {
    Note revision = read(noteId, revisionId);
    return list(noteId).stream()
        .dropWhile(checkpoint -> !checkpoint.id().equals(revisionId))
        .skip(1)
        .findFirst()
        .map(earlier -> read(noteId, earlier.id(), revision))
        .map(before -> Difference.between(before, read(noteId, revisionId, before)))
        .orElseGet(() -> Difference.between(revision.withParagraphs(List.of()), revision));
  }

  /** Returns how the note as it is differs from the revision. */
  public List<Difference> changesSince(NoteId noteId, String revisionId) {
    Note present = notebook.owner(noteId).note();
    Note copy = NoteJson.copy(present, present.path()).at(noteId, present.path());
    return Difference.between(read(noteId, revisionId, copy), copy);
  }

  private Note parse(NoteOwner owner, FileVersion version, Note like) throws IOException {
    BlobFolder.Source file =
        () -> find(owner).orElseThrow(() -> new NoSuchFileException(".git")).open(version.blob());
    try {
      if (NoteFormat.of(version.file()) != NoteFormat.TEXT) {
        return owner.readEarlier(version.blob().name(), file);
      }
      String id = version.checkpoint().id();
      Path sidecar = outputsOf(owner).of(version.checkpoint(), version.blob().name()).orElse(null);
      Note known =
          sidecar == null ? like : owner.readEarlier(id, () -> Files.newInputStream(sidecar));
      try (InputStream markdown = file.open()) {
        return TextReader.merge(TextDocument.read(markdown), known, sidecar != null);
      }
    } catch (ApiException damaged) {
      throw NOTE_UNREADABLE.because("That revision cannot be read. " + damaged.getMessage());
    }
  }

  private RevisionOutputs outputsOf(NoteOwner owner) {
    return new RevisionOutputs(notebook.sidecars().revisionsOf(owner.summary().id()));
  }

  /**
   * Commits the note's file and no other, with every edit that has been acknowledged. Returns the
   * revision's id, or nothing if the note is as it was in the last.
   */
  public synchronized Optional<String> save(NoteId noteId, String message, String user) {
    checkMessage(message);
    NoteOwner owner = notebook.owner(noteId);
    if (!FileId.carries(owner.location(), noteId)
        && notebook
            .find(new NoteId(FileId.keyOf(owner.location())))
            .filter(other -> !other.equals(owner))
            .isPresent()) {
      // It would be taken for a revision of the note that it was copied from.
      notebook.nameFileAfterId(noteId);
    }
    return withGit(
        () -> {
          try (SavedContent content = owner.savedContent()) {
            Optional<String> saved = commit(owner, content, message, user);
            saved.ifPresent(id -> owner.revisionSaved());
            return saved;
          }
        });
  }

  static void checkMessage(String message) {
    if (message.isBlank() || message.length() > MAX_MESSAGE_LENGTH || message.contains("\0")) {
      throw BAD_REQUEST.because("A revision needs a name, of at most 10,000 characters.");
    }
  }

  /** Returns the top of the repository that the notes folder is in. */
  Optional<Path> repositoryOfFolder() {
    Path root = notebook.root();
    // The usual cases are answered without loading JGit.
    if (Files.exists(root.resolve(".git"))) {
      return Optional.of(root);
    } else if (!chosenFolder
        || Stream.iterate(root, Objects::nonNull, Path::getParent)
            .noneMatch(folder -> Files.exists(folder.resolve(".git")))) {
      return Optional.empty();
    }
    return withGit(
        () -> {
          try (WorkTree tree = WorkTree.around(root.resolve("any"), root, true).orElse(null)) {
            return Optional.ofNullable(tree).map(WorkTree::top);
          }
        });
  }

  /**
   * Removes all revisions of these deleted notes, if the repository is Aloft's alone. It waits for
   * a save that is under way, which may be of one of them.
   *
   * @param repeated whether an earlier attempt may have been interrupted
   */
  public synchronized void purge(List<NoteFile> notes, boolean repeated) {
    Path root = notebook.root();
    withGit(
        purging.writeLock(),
        () -> {
          if (!RepositoryOwnership.mayBeAlofts(root)) {
            return false;
          }
          try (WorkTree tree = WorkTree.around(root.resolve("any"), root, false).orElseThrow()) {
            if (RepositoryOwnership.isAlofts(tree, root)) {
              new RevisionPurge(tree, new DeletedFiles(notes, notebook, tree))
                  .run(logOf(tree).all(tree), repeated);
            }
            return true;
          }
        });
  }

  /** Whether any of the notes is, or was before it was trashed, in someone else's repository. */
  public boolean wouldOutlast(List<NoteId> noteIds) {
    Path root = notebook.root();
    Set<Path> folders = new HashSet<>();
    for (NoteId noteId : noteIds) {
      NoteOwner owner = notebook.owner(noteId);
      String origin = owner.summary().path().outOfTrash().value().substring(1);
      folders.add(owner.location().resolveSibling("any"));
      folders.add(root.resolve(origin).resolveSibling("any"));
    }
    return withGit(
        () -> {
          Set<Path> examined = new HashSet<>();
          for (Path inFolder : folders) {
            try (WorkTree tree = WorkTree.around(inFolder, root, chosenFolder).orElse(null)) {
              if (tree != null
                  && examined.add(tree.top())
                  && !RepositoryOwnership.isAlofts(tree, root)) {
                return true;
              }
            }
          }
          return false;
        });
  }

  private RevisionLog logOf(WorkTree tree) {
    return logs.computeIfAbsent(tree.top(), top -> new RevisionLog(notebook.root()));
  }

  private Optional<String> commit(
      NoteOwner owner, SavedContent content, String message, String user) throws IOException {
    Optional<WorkTree> found = WorkTree.around(content.location(), notebook.root(), chosenFolder);
    try (WorkTree tree = found.isPresent() ? found.get() : WorkTree.create(notebook.root())) {
      List<FileVersion> versions = versions(owner, tree);
      List<Path> oldPaths =
          versions.stream()
              .map(FileVersion::file)
              .distinct()
              .filter(file -> !file.equals(content.location()) && Files.notExists(file))
              .toList();
      WorkTree.FileUpdate update = new WorkTree.FileUpdate(content, oldPaths);
      Optional<String> commit = tree.commit(update, message.strip(), user);
      FileChannel sidecar = content.sidecar().orElse(null);
      if (sidecar != null && commit.isPresent()) {
        for (FileVersion version : versions(owner, tree)) {
          if (version.checkpoint().id().equals(commit.get())) {
            outputsOf(owner).put(version, sidecar);
          }
        }
      } else if (sidecar != null && !versions.isEmpty()) {
        String id = Digest.of(UUID.randomUUID().toString()).substring(0, 40);
        Checkpoint checkpoint =
            new Checkpoint(id, message.strip(), user, System.currentTimeMillis());
        if (outputsOf(owner).putIfChanged(checkpoint, sidecar, versions.get(0))) {
          return Optional.of(id);
        }
      }
      return commit;
    }
  }

  private Optional<WorkTree> find(NoteOwner owner) throws IOException {
    return WorkTree.around(owner.location(), notebook.root(), chosenFolder);
  }

  private List<FileVersion> versions(NoteOwner owner, WorkTree tree) throws IOException {
    return new NoteVersions(notebook, logOf(tree), tree).of(owner, outputsOf(owner));
  }

  private <T> T withGit(GitWork<T> work) {
    return withGit(purging.readLock(), work);
  }

  private static <T> T withGit(Lock lock, GitWork<T> work) {
    lock.lock();
    try {
      return work.run();
    } catch (ApiException error) {
      throw error;
    } catch (IOException | RuntimeException failure) {
      // JGit reports much of what can be wrong with a repository by unchecked exceptions.
      throw GIT_UNAVAILABLE.because(
          "Cannot use the git repository of the notes (%s). Check it with git status."
              .formatted(failure));
    } finally {
      lock.unlock();
    }
  }
}
