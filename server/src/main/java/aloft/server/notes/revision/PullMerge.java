package aloft.server.notes.revision;

import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static aloft.server.platform.ApiException.Reason.GIT_UNAVAILABLE;

import aloft.server.notes.files.NoteFile;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NoteSummary;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.ApiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.jgit.lib.Constants;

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

  /** The files that the remote has changed, added or removed. */
  private final Set<Path> incoming = new HashSet<>();

  /** The ids in the names of those of them that this folder lacks. */
  private final Set<NoteId> absentIds = new HashSet<>();

  /** Where each file that the remote has renamed came from. */
  private final Map<Path, Path> origins = new HashMap<>();

  PullMerge(GitCommand git, Notebook notebook, String commit) {
    this.git = git;
    this.notebook = notebook;
    this.commit = commit;
    String base = git.line("merge-base", "HEAD", commit).orElse(Constants.EMPTY_TREE_ID.name());
    Iterator<String> fields =
        git.entries("diff", "--name-status", "--find-renames", "-z", base, commit).iterator();
    while (fields.hasNext()) {
      boolean renamed = fields.next().startsWith("R");
      Path file = git.top().resolve(fields.next());
      incoming.add(file);
      if (renamed) {
        origins.put(git.top().resolve(fields.next()), file);
      }
      if (FileId.isNote(file) && Files.notExists(file)) {
        absentIds.addAll(FileId.candidates(file));
      }
    }
    incoming.addAll(origins.keySet());
  }

  boolean changes(Path file) {
    return incoming.contains(file);
  }

  /** Whether the remote has changed a file from which the note has been moved here. */
  boolean changesFormerFileOf(NoteId id) {
    try {
      return absentIds.contains(id)
          || notebook.locations().formerFiles(Set.of(id)).stream()
              .anyMatch(former -> changes(notebook.root().resolve(former.file())));
    } catch (IOException failure) {
      throw ApiException.cannotStore(failure);
    }
  }

  /** Returns a sentence about each conflict. If it fails, the repository is as it was. */
  List<String> merge(String remote) {
    List<String> remarks = mergeFiles(remote);
    followFilesWithoutIds();
    return remarks;
  }

  /** Only git knows whether a file whose name has no id was renamed or deleted. */
  private void followFilesWithoutIds() {
    Map<Path, Path> targets = new HashMap<>();
    origins.forEach((target, origin) -> targets.put(origin, target));
    for (Path file : incoming) {
      NoteSummary note = notebook.find(file).map(NoteOwner::summary).orElse(null);
      if (note != null && note.id().isMadeUp() && Files.notExists(file)) {
        Path target = targets.get(file);
        if (target != null && target.startsWith(notebook.root())) {
          notebook.locations().follow(new NoteFile(note.id(), note.path(), target));
        } else {
          notebook.locations().release(note.id());
        }
      }
    }
  }

  private List<String> mergeFiles(String remote) {
    GitCommand.Result merged =
        git.attempt(
            "merge",
            "--ff",
            "--no-edit",
            "--no-autostash",
            "--allow-unrelated-histories",
            "--message=Merge the changes from " + remote,
            commit);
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
    String remark =
        "One side deleted or moved %s and the other changed it, so it is kept.".formatted(name);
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
    byte[] version = git.run("cat-file", "blob", blob).output();
    NoteOwner owner =
        notebook.find(origins.getOrDefault(file, file)).or(() -> notebook.find(file)).orElse(null);
    if (owner != null) {
      return "the note " + notebook.addBeside(owner, version, REASON).path();
    }
    String mark = " (%s %s)".formatted(REASON, blob.substring(0, 7));
    String name = String.valueOf(file.getFileName());
    int end = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
    Path copy = file.resolveSibling(name.substring(0, end) + mark + name.substring(end));
    Files.write(copy, version);
    return git.top().relativize(copy).toString();
  }
}
