package aloft.server.notes.revision;

import aloft.server.notes.model.NoteSummary;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The state of the notes folder's repository.
 *
 * @param branch empty if no branch is checked out
 * @param upstream the remote branch, or empty if there is none
 * @param behind as of the last pull or fetch
 */
public record GitStatus(
    String branch,
    boolean hasRemote,
    String upstream,
    int ahead,
    int behind,
    List<UncommittedFile> changes) {

  /**
   * A file that differs from the last commit.
   *
   * @param file relative to the notes folder
   * @param note null if the file is not a note's, or is gone
   */
  public record UncommittedFile(String file, FileState state, @Nullable NoteSummary note) {}

  public enum FileState {
    NEW,
    CHANGED,
    DELETED
  }

  public GitStatus only(Predicate<UncommittedFile> shown) {
    return new GitStatus(
        branch, hasRemote, upstream, ahead, behind, changes.stream().filter(shown).toList());
  }
}
