package aloft.server.notes.revision;

import static aloft.server.platform.ApiException.Reason.GIT_UNAVAILABLE;

import aloft.server.notes.notebook.SavedContent;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEditor;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.errors.LockFailedException;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryState;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.treewalk.FileTreeIterator;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.PathFilter;
import org.jspecify.annotations.Nullable;

/**
 * An open git repository and the folder that it keeps. A commit is put together from objects, so no
 * hook, filter or signing runs, and what someone has staged stays staged and out of it.
 */
record WorkTree(Path top, Repository repository) implements AutoCloseable {
  static {
    GitEnvironment.install();
  }

  /**
   * The nearest repository above a note's file. One that is above the notes folder too counts
   * unless it ignores that folder, or the folder is one that the server made for itself.
   */
  static Optional<WorkTree> around(Path file, Path notes, boolean mayBeAbove) throws IOException {
    for (Path top = file.getParent(); top != null; top = top.getParent()) {
      boolean above = !top.startsWith(notes);
      if (Files.exists(top.resolve(Constants.DOT_GIT)) && (mayBeAbove || !above)) {
        WorkTree tree = new WorkTree(top, builder(top).setMustExist(true).build());
        if (!above || !tree.ignores(notes)) {
          return Optional.of(tree);
        }
        tree.close();
        break;
      }
    }
    return Optional.empty();
  }

  static WorkTree create(Path top) throws IOException {
    Repository repository = builder(top).build();
    repository.create();
    return new WorkTree(top, repository);
  }

  private static FileRepositoryBuilder builder(Path top) {
    return new FileRepositoryBuilder().setWorkTree(top.toFile());
  }

  private boolean ignores(Path folder) throws IOException {
    String path = nameOf(folder);
    try (TreeWalk walk = new TreeWalk(repository)) {
      walk.addTree(new FileTreeIterator(repository));
      walk.setFilter(PathFilter.create(path));
      while (walk.next()) {
        if (walk.getTree(0, FileTreeIterator.class).isEntryIgnored()) {
          return true;
        } else if (!walk.isSubtree() || walk.getPathString().equals(path)) {
          break;
        }
        walk.enterSubtree();
      }
      return false;
    }
  }

  String nameOf(Path file) {
    return top.relativize(file).toString();
  }

  /** Null before the first commit. */
  @Nullable ObjectId head() throws IOException {
    return repository.resolve(Constants.HEAD);
  }

  /** Closing the stream closes this repository too. */
  InputStream open(ObjectId blob) throws IOException {
    return new FilterInputStream(repository.open(blob, Constants.OBJ_BLOB).openStream()) {
      @Override
      public void close() throws IOException {
        try (repository) {
          super.close();
        }
      }
    };
  }

  /** One file's new content, and the places that it has left. */
  record FileUpdate(SavedContent content, List<Path> oldPaths) {}

  /** Returns the commit's id, or nothing if there is nothing new. */
  Optional<String> commit(FileUpdate update, String message, String user) throws IOException {
    if (repository.getRepositoryState() != RepositoryState.SAFE) {
      throw GIT_UNAVAILABLE.because(
          "The git repository of the notes is in the middle of a merge, a rebase or the like."
              + " Finish that first.");
    }
    DirCache staged = lockStaged();
    try (ObjectInserter inserter = repository.newObjectInserter();
        RevWalk walk = new RevWalk(repository)) {
      ObjectId head = head();
      ObjectId before = head == null ? null : walk.parseCommit(head).getTree();
      DirCache files =
          before == null ? DirCache.newInCore() : DirCache.read(walk.getObjectReader(), before);
      FileChannel file = update.content.file();
      ObjectId blob =
          inserter.insert(Constants.OBJ_BLOB, file.size(), Channels.newInputStream(file));
      edit(files, update, blob);
      ObjectId after = files.writeTree(inserter);
      if (after.equals(before)) {
        return Optional.empty();
      }
      PersonIdent author = new PersonIdent(user, "");
      CommitBuilder commit = new CommitBuilder();
      commit.setTreeId(after);
      commit.setParentIds(head == null ? List.of() : List.of(head));
      commit.setAuthor(author);
      commit.setCommitter(author);
      commit.setMessage(message + "\n");
      ObjectId id = inserter.insert(commit);
      inserter.flush();
      // Or else git would take the old content for a staged change.
      edit(staged, update, blob);
      staged.write();
      advance(head, id, author, walk.parseCommit(id).getShortMessage());
      if (!staged.commit()) {
        throw new IOException("The revision is saved, but git's index cannot be written.");
      }
      return Optional.of(id.name());
    } finally {
      staged.unlock();
    }
  }

  DirCache lockStaged() throws IOException {
    try {
      return repository.lockDirCache();
    } catch (LockFailedException busy) {
      throw GIT_UNAVAILABLE.because(
          "Another git is at work on the notes. Try again, or if none is, remove %s.lock."
              .formatted(repository.getIndexFile()));
    }
  }

  private void edit(DirCache files, FileUpdate update, ObjectId blob) {
    DirCacheEditor editor = files.editor();
    update.oldPaths.forEach(file -> editor.add(new DirCacheEditor.DeletePath(nameOf(file))));
    editor.add(
        new DirCacheEditor.PathEdit(nameOf(update.content.location())) {
          @Override
          public void apply(DirCacheEntry entry) {
            entry.setFileMode(
                Files.isExecutable(update.content.location())
                    ? FileMode.EXECUTABLE_FILE
                    : FileMode.REGULAR_FILE);
            entry.setObjectId(blob);
            entry.smudgeRacilyClean();
          }
        }.setReplace(false));
    editor.finish();
  }

  private void advance(@Nullable ObjectId from, ObjectId to, PersonIdent author, String subject)
      throws IOException {
    RefUpdate branch = repository.updateRef(Constants.HEAD);
    branch.setExpectedOldObjectId(from == null ? ObjectId.zeroId() : from);
    branch.setNewObjectId(to);
    branch.setRefLogIdent(author);
    branch.setRefLogMessage("commit: " + subject, false);
    RefUpdate.Result result = branch.update();
    if (result != RefUpdate.Result.NEW && result != RefUpdate.Result.FAST_FORWARD) {
      throw GIT_UNAVAILABLE.because("Git could not move the branch (" + result + "). Try again.");
    }
  }

  @Override
  public void close() {
    repository.close();
  }
}
