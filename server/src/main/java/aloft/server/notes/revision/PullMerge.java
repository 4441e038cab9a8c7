package aloft.server.notes.revision;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.ApiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static aloft.server.platform.ApiException.Reason.GIT_UNAVAILABLE;
import static java.util.stream.Collectors.toSet;
/**
 * Merges a fetched commit, and leaves no conflict in the notes folder. Where both sides changed the
 * same lines, the file gets the remote's version, and this server's becomes a copy beside it. Where
 * one side deleted a file that the other changed, the file stays.
 */
final class PullMerge {
  private static final String OURS = "2";
  private static final String THEIRS = "3";
  private static final String REASON = "local version";

  private final GitCommand git;
  private final Notebook notebook;
  private final String commit;

  /** The notes that the merge may change, as they are before it. */
  private final Map<Path, Note> notesBefore = new HashMap<>();

  PullMerge(GitCommand git, Notebook notebook, String commit, Set<Path> incoming) {
 this.commit = commit;
    this.git = git;
    this.notebook = notebook;
    // Without a common ancestor, every file that both sides have is in conflict.
    Set<Path> ours = new HashSet<>(incoming);
    if (git.line("merge-base", "HEAD", commit).isPresent()) {
      ours.retainAll(
          git.entries("diff", "--name-only", "--no-renames", "-z", commit + "...HEAD").stream()
              .map(git.top()::resolve)
              .collect(toSet()));
    }
    ours.forEach(this::remember);
  }

  private void remember(Path file) {
    try {
      notebook.find(file).ifPresent(owner -> notesBefore.put(file, owner.note()));
    } catch (ApiException damaged) {
      // It is kept as any other file is.
    }
  }

  /** Returns a sentence about each conflict. If it fails, the repository is as it was. */
  List<String> merge(String remote) {
    GitCommand.Result merged =
        git.attempt(
            "merge", "--ff", "--no-edit", "--no-autostash", "--allow-unrelated-histories", "--message=Merge the changes from " + remote, commit);
    if (merged.succeeded()) {
      return List.of();
    }
    boolean resolved = false;
    try {
      Map<String, Map<String, String>> conflicts = conflicts();
      if (conflicts.isEmpty()) {
        throw GIT_UNAVAILABLE.because("git merge failed: " + merged.message());
      }
      checkInNotesFolder(conflicts.keySet());
      List<String> remarks = new ArrayList<>();
      for (Map.Entry<String, Map<String, String>> conflict : conflicts.entrySet()) {
        resolve(conflict.getKey(), conflict.getValue()).ifPresent(remarks::add);
      }
      git.run("commit", "--no-edit", "--cleanup=strip");
      resolved = true;
      return remarks;
    } catch (IOException failure) {
      throw ApiException.cannotStore(failure);
    } finally {
      if (!resolved) {
        git.attempt("merge", "--abort");
      }
    }
  }

  /** Returns the blobs of each unmerged file, by their stage. */
  private Map<String, Map<String, String>> conflicts() {
    Map<String, Map<String, String>> conflicts = new TreeMap<>();
    for (String entry : git.entries("ls-files", "--unmerged", "-z")) {
      String[] parts = entry.split("[ \t]", 4);
      conflicts.computeIfAbsent(parts[3], file -> new HashMap<>()).put(parts[2], parts[1]);
    }
    return conflicts;
  }

  private void checkInNotesFolder(Set<String> names) {
    for (String name : names) {
      if (!git.top().resolve(name).startsWith(notebook.root())) {
        throw CONFLICT.because(
            "Nothing was merged, since both sides changed %s, which is outside the notes folder. Run git pull in %s."
                .formatted(name, git.top()));
      }
    }
  }

  private Optional<String> resolve(String name, Map<String, String> stages) throws IOException {
    String ours = stages.get(OURS);
    if (ours == null && !stages.containsKey(THEIRS)) {
      git.run("rm", "--cached", "--", name);
      return Optional.empty();
    }
    String remark = "One side deleted or moved %s and the other changed it, so it is kept.".formatted(name);
    if (ours != null && stages.containsKey(THEIRS)) {
      remark =
          "Both sides changed %s. It now has the remote's version, and this server's is in %s."
              .formatted(name, keepCopy(git.top().resolve(name), ours));
    }
    git.run("checkout", stages.containsKey(THEIRS) ? "--theirs" : "--ours", "--", name);
    git.run("add", "--", name);
    return Optional.of(remark);
  }

  /** Returns the copy's name. */
  private String keepCopy(Path file, String blob) throws IOException {
    Note note = notesBefore.get(file);
    if (note != null) {
      return "the note " + notebook.addBeside(note, NoteFormat.of(file), REASON).path();
    }
    String mark = " (%s %s)".formatted(REASON, blob.substring(0, 7));
    String name = String.valueOf(file.getFileName());
    int end = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
    Path copy = file.resolveSibling(name.substring(0, end) + mark + name.substring(end));
    Files.write(copy, git.run("cat-file", "blob", blob).output());
    return git.top().relativize(copy).toString();
  }
}
