package aloft.server.execution.worker;

import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static java.util.stream.Collectors.joining;

import aloft.api.RunContext;
import aloft.api.Template;
import aloft.server.access.auth.Accounts;
import aloft.server.access.auth.Level;
import aloft.server.access.auth.Permissions;
import aloft.server.access.uploads.StoredFile;
import aloft.server.access.uploads.UploadPath;
import aloft.server.access.uploads.Uploads;
import aloft.server.execution.launch.WorkingDirectory;
import aloft.server.execution.setting.Placement;
import aloft.server.execution.worker.RunListener.Ending;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.RunId;
import aloft.server.platform.ApiException;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import aloft.server.platform.config.Separation;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * Lets runs use the uploaded files. A worker that runs as the server has them in its working
 * directory. Any other asks before each run which copies to fetch, and is given only what the run's
 * user may read.
 */
public final class WorkerFiles {
  /** So much is copied without being named in the code, smallest files first. */
  private static final long UNNAMED_BYTES = 64 << 20;

  private static final int PART_BYTES = 4 << 20;

  /** A file system's clock may lag behind the server's. */
  private static final long CLOCK_SLACK_MILLIS = 2000;

  /** The start of a path in code, up to where a pattern or a variable could follow. */
  private static final Pattern MENTION = Pattern.compile("\\bfiles/([\\p{L}\\p{N}._/-]*)");

  private static final String UNLINKED =
      """
      Warning: code has replaced or removed only the link to %s in the data folder's work/. The \
      original in the server's working directory is unchanged. To change that, use its absolute \
      path, or ask an admin to set %s=server.
      """;

  /** A file that a worker has to have. It is named if the run is likely to fail without it. */
  record Wanted(StoredFile file, boolean named) {}

  record CopyPlan(List<Wanted> wanted, List<String> obsolete) {}

  private record FileUse(String user, String code, long since, List<String> links) {}

  public final Uploads uploads;
  private final WorkingDirectory directory;
  private final Permissions permissions;
  private final Configuration configuration;
  private final Map<RunId, FileUse> runs = new ConcurrentHashMap<>();

  public WorkerFiles(
      Uploads uploads,
      WorkingDirectory directory,
      Permissions permissions,
      Configuration configuration) {
    this.uploads = uploads;
    this.directory = directory;
    this.permissions = permissions;
    this.configuration = configuration;
  }

  /** It comes before a run is submitted, and returns the request to submit. */
  public RunRequest begin(RunRequest request) {
    RunPrincipal principal = request.origin().principal();
    String code = request.code().pieces().stream().map(Template.Piece::text).collect(joining());
    List<String> links = directory.prepareFor(code);
    checkFilesAreFound(principal.user(), code);
    runs.put(request.id(), new FileUse(principal.user(), code, System.currentTimeMillis(), links));
    if (!directory.managed()
        || Separation.of(configuration) == Separation.TRUSTED
        || !uploads.isOpenToOthersThanAdmins()) {
      return request;
    }
    // Otherwise anyone could have code run as this user, by uploading a module under a name that
    // some library tries to import.
    Set<String> modules =
        uploads.modulesOf(
            owner ->
                owner.equals(principal.user())
                    || permissions.level(owner, principal.noteId()).includes(Level.WRITE));
    return request.withProperties(Map.of(RunContext.MODULES_PROPERTY, String.join("/", modules)));
  }

  /** The server's own directory may have another {@code files}, which code would read instead. */
  private void checkFilesAreFound(String user, String code) {
    if (directory.kind() != WorkingDirectory.Kind.SERVERS
        || !UploadPath.isMentionedIn(code)
        || hasOtherAccount(user)
        || directory.leadsTo(directory.files())) {
      return;
    }
    for (StoredFile file : uploads.readableBy(user)) {
      if (uploads.rights.isGranted(user, file.path()) && code.contains(file.path().toString())) {
        throw CONFLICT.because(
            ("This code would not get the uploaded %s, because workers start in %s, where the name"
                    + " files is taken or cannot be made. Ask an admin to rename what has that name,"
                    + " or to set %s=data.")
                .formatted(file.path(), directory.path(), Option.WORKING_DIRECTORY.key));
      }
    }
  }

  /** Gives the files that the run has made to its user, and explains a file that it missed. */
  public Ending end(RunId runId, Ending ending) {
    FileUse run = runs.remove(runId);
    if (run == null) {
      return ending;
    }
    try {
      uploads.claim(run.user, file -> wasMadeBy(run, file));
      if (ending.last().orElse(null) instanceof Output.Failure failure) {
        return new MissingFileAdvice(uploads, run.user)
            .addedTo(failure)
            .map(advised -> endingWith(ending, advised))
            .orElse(ending);
      }
      List<String> unlinked = directory.unlinked(run.links);
      if (!unlinked.isEmpty() && ending.last().isEmpty()) {
        String warning =
            UNLINKED.formatted(String.join(", ", unlinked), Option.WORKING_DIRECTORY.key);
        return endingWith(ending, new Output.Text(warning));
      }
    } catch (ApiException failure) {
      LoggerFactory.getLogger(WorkerFiles.class)
          .warn("Cannot look at the files after a run. {}", failure.getMessage());
    }
    return ending;
  }

  private static Ending endingWith(Ending ending, Output last) {
    return new Ending(
        ending.status(), Optional.of(last), ending.names(), ending.elapsedMillis(), ending.exit());
  }

  /** While several users' code runs, a file goes to the one whose code names it, or to none. */
  private boolean wasMadeBy(FileUse run, StoredFile file) {
    boolean named = run.code.contains(file.path().value());
    List<FileUse> others =
        runs.values().stream().filter(other -> !other.user.equals(run.user)).toList();
    return file.modified() >= run.since - CLOCK_SLACK_MILLIS
        && others.stream().allMatch(other -> named && !other.code.contains(file.path().value()));
  }

  boolean needsCopies(WorkerHandle worker, String user) {
    return !(worker.setting.placement() instanceof Placement.Local)
        || worker.isInCluster()
        || hasOtherAccount(user);
  }

  private boolean hasOtherAccount(String user) {
    Separation separation = Separation.of(configuration);
    return separation == Separation.ONE_ACCOUNT
        || (separation == Separation.OWN_ACCOUNT
            && (!user.equals(Accounts.ADMIN)
                || configuration.find(Option.WORKER_ACCOUNT).isPresent()));
  }

  private FileUse runIn(WorkerHandle worker, String runId) {
    FileUse run = runs.get(new RunId(runId));
    if (run == null || !worker.hasRun(new RunId(runId))) {
      throw CONFLICT.because("The run has ended, or the server has restarted. Run it again.");
    }
    return run;
  }

  /** The held paths are those of the copies that the worker has. */
  CopyPlan plan(WorkerHandle worker, String runId, List<String> held) {
    FileUse run = runIn(worker, runId);
    List<String> starts = MENTION.matcher(run.code).results().map(each -> each.group(1)).toList();
    Set<String> copied = Set.copyOf(held);
    Map<String, StoredFile> readable = new HashMap<>();
    uploads.readableBy(run.user).forEach(file -> readable.put(file.path().value(), file));
    List<Wanted> wanted = new ArrayList<>();
    long budget = UNNAMED_BYTES;
    for (StoredFile file :
        readable.values().stream().sorted(Comparator.comparing(StoredFile::size)).toList()) {
      UploadPath path = file.path();
      // An admin's run takes another user's private file only by its whole path.
      boolean granted = uploads.rights.isGranted(run.user, path);
      boolean named =
          run.code.contains(path.toString())
              || (granted
                  && (starts.stream().anyMatch(path.value()::startsWith)
                      || run.code.contains(path.name())));
      budget -= granted ? file.size() : 0;
      if (named
          || copied.contains(path.value())
          || (granted && budget >= 0 && mayCopyUnnamed(path, run.code))) {
        wanted.add(new Wanted(file, named));
      }
    }
    // Where users share a folder of copies, one's run must not take away another's files.
    Placement placement = worker.setting.placement();
    boolean ownFolder =
        Separation.of(configuration) == Separation.OWN_ACCOUNT
            && !(placement instanceof Placement.Existing)
            && !(placement instanceof Placement.Ssh
                && directory.kind() == WorkingDirectory.Kind.SERVERS);
    List<String> obsolete =
        held.stream()
            .filter(path -> !readable.containsKey(path))
            .filter(path -> ownFolder || !uploads.exists(UploadPath.parse(path)))
            .toList();
    return new CopyPlan(wanted, obsolete);
  }

  /** Where all users have one account, any of them can read a copy, so none is made needlessly. */
  private boolean mayCopyUnnamed(UploadPath path, String code) {
    String top = Pattern.quote(path.top().moduleName());
    return Separation.of(configuration) != Separation.ONE_ACCOUNT
        || Pattern.compile("[\"']files[\"']|\\b(import|from) .*\\b" + top + "\\b")
            .matcher(code)
            .find()
        || (path.extension().equals("py") && code.contains("import "));
  }

  /** Empty at the end. */
  byte[] read(WorkerHandle worker, String runId, String path, long modified, long offset)
      throws IOException {
    try (Uploads.OpenFile open = uploads.open(runIn(worker, runId).user, UploadPath.parse(path))) {
      if (open.file().modified() != modified) {
        throw CONFLICT.because("It was replaced meanwhile. Run the paragraph again.");
      }
      return Channels.newInputStream(open.channel().position(offset)).readNBytes(PART_BYTES);
    }
  }
}
