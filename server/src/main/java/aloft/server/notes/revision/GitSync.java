package aloft.server.notes.revision;

import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static aloft.server.platform.ApiException.Reason.GIT_UNAVAILABLE;
import static aloft.server.platform.ApiException.Reason.NOTHING_TO_COMMIT;
import static java.util.stream.Collectors.toSet;

import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Shows the state of the notes folder's repository, and exchanges commits with its remote. */
public final class GitSync {
  private static final Pattern AHEAD_BEHIND = Pattern.compile("\\+(\\d+) -(\\d+)");

  /**
   * What a pull or a push did.
   *
   * @param remarks sentences about what was committed first, and about each conflict
   */
  public record SyncResult(int commits, List<String> remarks) {}

  private final Notebook notebook;
  private final Revisions revisions;

  public GitSync(Notebook notebook, Revisions revisions) {
    this.notebook = notebook;
    this.revisions = revisions;
  }

  private GitCommand gitFor(String user) {
    return new GitCommand(
        revisions
            .repositoryOfFolder()
            .orElseThrow(
                () ->
                    GIT_UNAVAILABLE.because(
                        "The notes folder is not in a git repository. Clone one, and give it to the server with --notes.")),
        user);
  }

  /** Returns nothing if the notes are in no repository. */
  public Optional<GitStatus> status() {
    return revisions.repositoryOfFolder().map(top -> status(new GitCommand(top, "")));
  }

  private GitStatus status(GitCommand git) {
    notebook.saveAll();
    Map<String, String> header = new HashMap<>();
    List<GitStatus.UncommittedFile> changes = new ArrayList<>();
    for (String entry :
        git.entries(
            "status",
            "--porcelain=v2",
            "--branch",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--",
            notebook.root().toString())) {
      // The kinds of entry have different numbers of fields before the file's name.
      int fields = Map.of('#', 3, '1', 9, 'u', 11).getOrDefault(entry.charAt(0), 2);
      String[] parts = entry.split(" ", fields);
      Path file = git.top().resolve(parts[fields - 1]);
      if (entry.startsWith("#")) {
        header.put(parts[1], parts[2]);
      } else if (!String.valueOf(file.getFileName()).matches("\\..*\\.tmp")) {
        changes.add(describe(file, entry.startsWith("?") || entry.startsWith("1 A")));
      }
    }
    Matcher counts = AHEAD_BEHIND.matcher(header.getOrDefault("branch.ab", ""));
    return new GitStatus(
        header.getOrDefault("branch.head", "").replace("(detached)", ""),
        header.containsKey("branch.upstream") || !git.run("remote").text().isBlank(),
        header.getOrDefault("branch.upstream", ""),
        counts.matches() ? Integer.parseInt(counts.group(1)) : 0,
        counts.matches() ? Integer.parseInt(counts.group(2)) : 0,
        changes);
  }

  private GitStatus.UncommittedFile describe(Path file, boolean isNew) {
    GitStatus.FileState present = isNew ? GitStatus.FileState.NEW : GitStatus.FileState.CHANGED;
    return new GitStatus.UncommittedFile(
        notebook.root().relativize(file).toString(),
        Files.exists(file, LinkOption.NOFOLLOW_LINKS) ? present : GitStatus.FileState.DELETED,
        notebook.find(file).map(NoteOwner::summary).orElse(null));
  }

  /** Commits these of the uncommitted files. Each note gets a revision of its own. */
  public synchronized void commit(Collection<String> files, String message, String user) {
    Revisions.checkMessage(message);
    GitCommand git = gitFor(user);
    Set<String> chosen = Set.copyOf(files);
    Predicate<GitStatus.UncommittedFile> isChosen = change -> chosen.contains(change.file());
    List<GitStatus.UncommittedFile> changes = status(git).only(isChosen).changes();
    if (changes.isEmpty()) {
      throw NOTHING_TO_COMMIT.because("None of these files has uncommitted changes.");
    }
    for (GitStatus.UncommittedFile change : changes) {
      if (change.note() != null && change.note().damage().isEmpty()) {
        revisions.save(change.note().id(), message, user);
      }
    }
    // A note's revision also removes the file that the note was moved from.
    List<String> others =
        status(git).only(isChosen).changes().stream()
            .map(change -> notebook.root().resolve(change.file()).toString())
            .toList();
    if (!others.isEmpty()) {
      git.run(with(others, "update-index", "--add", "--remove", "--"));
      git.run(with(others, "commit", "--only", "--message=" + message, "--"));
    }
  }

  private static String[] with(List<String> files, String... arguments) {
    return Stream.concat(Arrays.stream(arguments), files.stream()).toArray(String[]::new);
  }

  private record Upstream(String remote, String ref, boolean isSet) {}

  /** A branch that has no upstream yet uses its own name on the only remote, or on origin. */
  private static Upstream upstreamOf(GitCommand git) {
    String branch =
        git.line("symbolic-ref", "--short", "HEAD")
            .orElseThrow(
                () ->
                    GIT_UNAVAILABLE.because(
                        "No branch is checked out. Choose one with git switch."));
    Optional<String> remote = git.line("config", "branch." + branch + ".remote");
    Optional<String> ref = git.line("config", "branch." + branch + ".merge");
    if (remote.isPresent() && ref.isPresent()) {
      return new Upstream(remote.get(), ref.get(), true);
    }
    List<String> remotes = git.run("remote").text().lines().toList();
    if (remotes.size() != 1 && !remotes.contains("origin")) {
      throw GIT_UNAVAILABLE.because(
          "The repository has no remote to use. Run git remote add origin URL in %s."
              .formatted(git.top()));
    }
    return new Upstream(
        remotes.size() == 1 ? remotes.get(0) : "origin", "refs/heads/" + branch, false);
  }

  /** Pushes the branch's commits. It never forces, so it overwrites nobody's. */
  public synchronized SyncResult push(String user) {
    GitCommand git = gitFor(user);
    Upstream upstream = upstreamOf(git);
    int commits =
        Integer.parseInt(
            git.line("rev-list", "--count", "HEAD", "--not", "--remotes=" + upstream.remote)
                .orElseThrow(() -> NOTHING_TO_COMMIT.because("There is no commit to push yet.")));
    GitCommand.Result result =
        git.attempt(
            "push",
            "--porcelain",
            upstream.isSet ? "--no-set-upstream" : "--set-upstream",
            "--",
            upstream.remote,
            "HEAD:" + upstream.ref);
    if (result.text().contains("[rejected]")) {
      throw CONFLICT.because("The remote has commits that this server lacks. Pull first.");
    } else if (!result.succeeded()) {
      throw GIT_UNAVAILABLE.because("git push failed: " + result.message());
    }
    return new SyncResult(commits, List.of());
  }

  /**
   * Merges the remote's commits. Uncommitted changes to the files that they touch are committed
   * first.
   */
  public synchronized SyncResult pull(String user) {
    GitCommand git = gitFor(user);
    if (git.line("rev-parse", "--verify", "--quiet", "MERGE_HEAD").isPresent()) {
      throw GIT_UNAVAILABLE.because(
          "The repository is in the middle of a merge. Finish it, or run git merge --abort in %s."
              .formatted(git.top()));
    }
    Upstream upstream = upstreamOf(git);
    git.run("fetch", "--", upstream.remote, upstream.ref);
    String theirs = git.run("rev-parse", "FETCH_HEAD").text().strip();
    boolean hasCommits = git.line("rev-parse", "--verify", "--quiet", "HEAD").isPresent();
    int commits =
        Integer.parseInt(
            git.run("rev-list", "--count", hasCommits ? "HEAD.." + theirs : theirs).text().strip());
    if (commits == 0) {
      return new SyncResult(0, List.of());
    }
    PullMerge merge = new PullMerge(git, notebook, theirs);
    List<String> remarks = new ArrayList<>(commitWhatIsInTheWay(git, merge));
    // In the order in which saving a revision takes the two locks.
    synchronized (revisions) {
      remarks.addAll(notebook.whileChanging(() -> merge.merge(upstream.remote)));
    }
    return new SyncResult(commits, remarks);
  }

  /** Git merges only if nothing is staged, and no file that it has to change has been changed. */
  private List<String> commitWhatIsInTheWay(GitCommand git, PullMerge merge) {
    Set<Path> staged =
        git.entries("diff", "--cached", "--name-only", "--no-renames", "-z").stream()
            .map(git.top()::resolve)
            .collect(toSet());
    List<String> files = new ArrayList<>();
    for (GitStatus.UncommittedFile change : status(git).changes()) {
      Path file = notebook.root().resolve(change.file());
      if (staged.contains(file)
          || merge.changes(file)
          || (change.note() != null && merge.changesFormerFileOf(change.note().id()))) {
        files.add(change.file());
      }
    }
    if (!files.isEmpty()) {
      commit(files, "Save changes before a pull", git.user());
    }
    return files.stream()
        .map("The changes to %s were committed first, so that they could be merged."::formatted)
        .toList();
  }
}
