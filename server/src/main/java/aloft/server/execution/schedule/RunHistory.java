package aloft.server.execution.schedule;

import static aloft.server.platform.ApiException.Reason.NOT_FOUND;
import static aloft.server.platform.ApiException.Reason.OUTPUT_NOT_FOUND;
import static aloft.server.platform.ApiException.Reason.RUN_NOT_FOUND;

import aloft.server.execution.schedule.ScheduledRun.Verdict;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.platform.ApiException;
import aloft.server.platform.Listeners;
import aloft.server.platform.PrivateFiles;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Documents;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.LoggerFactory;

/** Each note's scheduled runs, newest first. A run's outputs are a note file of its own. */
public final class RunHistory {
  static final int MAX_ENTRIES = 100;

  /** Of one note's compressed outputs. The newest are kept whatever their size. */
  private static final long MAX_BYTES = 64 << 20;

  private record Entries(List<ScheduledRun> runs) {}

  private final Documents<Entries> entries;
  private final Path folder;
  private final Listeners listeners;
  private final ScheduleLog log;
  private final Map<Verdict, Long> counts = new ConcurrentHashMap<>();

  RunHistory(Database database, Path folder, Listeners listeners, ScheduleLog log)
      throws IOException {
    entries = new Documents<>(database, "scheduledRuns", Entries.class);
    this.folder = folder;
    this.listeners = listeners;
    this.log = log;
  }

  List<NoteId> noteIds() {
    return entries.all().keySet().stream().map(NoteId::new).toList();
  }

  /** How many runs and firings have come to that status since the server started. */
  public long count(Verdict status) {
    return counts.getOrDefault(status, 0L);
  }

  public List<ScheduledRun> of(NoteId noteId) {
    return entries.find(noteId.value()).map(Entries::runs).orElse(List.of());
  }

  /** The firings that have failed for good since a run last finished, newest first. */
  List<ScheduledRun> failures(NoteId noteId) {
    return of(noteId).stream()
        .takeWhile(run -> run.status() != Verdict.FINISHED)
        .filter(ScheduledRun::failedForGood)
        .toList();
  }

  /**
   * The newest entry. A firing that did not run gives way to the run before it, if that run was
   * what kept it from running or has failed.
   */
  Optional<ScheduledRun> last(NoteId noteId) {
    List<ScheduledRun> runs = of(noteId);
    return runs.stream()
        .filter(ScheduledRun::ran)
        .findFirst()
        .filter(
            run ->
                run.status() == Verdict.RUNNING
                    || run.failed()
                    || runs.get(0).startedAt() <= run.endedAt())
        .or(() -> runs.stream().findFirst());
  }

  /**
   * Firings that came to nothing for one reason share an entry, and so push out no runs. Returns
   * whether this one got an entry of its own.
   */
  synchronized boolean add(NoteId noteId, ScheduledRun run) {
    List<ScheduledRun> runs = new ArrayList<>(of(noteId));
    ScheduledRun last = runs.isEmpty() ? null : runs.get(0);
    boolean isNew = true;
    if (last != null
        && run.status() == Verdict.SKIPPED
        && last.status() == Verdict.SKIPPED
        && last.message().equals(run.message())) {
      runs.set(
          0,
          last.ended(last.status(), run.endedAt(), run.message()).withFirings(last.firings() + 1));
      isNew = false;
    } else {
      // In the same write, so that a crash neither loses a retry nor starts it twice.
      runs.replaceAll(
          each ->
              each.awaitsRetry() && each.id().equals(run.attempt().repeats())
                  ? each.withRetry(0, true)
                  : each);
      runs.add(0, run);
    }
    report(noteId, run);
    store(noteId, runs);
    return isNew;
  }

  private void report(NoteId noteId, ScheduledRun run) {
    counts.merge(run.status(), (long) run.firings(), Long::sum);
    log.warnIfUnsuccessful(noteId, run);
  }

  /** Records the end of a run. */
  synchronized void end(NoteId noteId, ScheduledRun run) {
    report(noteId, run);
    update(noteId, run);
  }

  /** Does nothing if the note has been deleted meanwhile. */
  synchronized void update(NoteId noteId, ScheduledRun run) {
    if (of(noteId).stream().anyMatch(each -> each.id().equals(run.id()))) {
      store(
          noteId,
          of(noteId).stream().map(each -> each.id().equals(run.id()) ? run : each).toList());
    } else {
      deleteOutputs(run);
    }
  }

  private void store(NoteId noteId, List<ScheduledRun> runs) {
    List<ScheduledRun> kept = new ArrayList<>();
    long bytes = 0;
    for (ScheduledRun run : runs) {
      boolean newest = bytes == 0;
      bytes += run.hasOutputs() ? file(run).toFile().length() : 0;
      boolean listed =
          kept.size() < MAX_ENTRIES || run.status() == Verdict.RUNNING || run.awaitsRetry();
      boolean keepOutputs = listed && (newest || bytes <= MAX_BYTES);
      if (run.hasOutputs() && !keepOutputs) {
        deleteOutputs(run);
      }
      if (listed) {
        kept.add(run.withOutputs(run.hasOutputs() && keepOutputs));
      }
    }
    try {
      entries.putUnsynced(noteId.value(), new Entries(List.copyOf(kept)));
    } catch (ApiException full) {
      // The run matters more than the record of it.
      LoggerFactory.getLogger(RunHistory.class).warn(full.getMessage());
    }
    listeners.tell();
  }

  /** Returns whether they could be stored. */
  boolean writeOutputs(ScheduledRun run, Note executed) {
    try {
      PrivateFiles.createFolder(folder);
      try (OutputStream file = new GZIPOutputStream(Files.newOutputStream(file(run)))) {
        NoteJson.toFile(executed).writeTo(file);
      }
      return true;
    } catch (IOException failure) {
      LoggerFactory.getLogger(RunHistory.class)
          .warn("Cannot keep the outputs of a run of {}: {}", executed.path(), failure.toString());
      deleteOutputs(run);
      return false;
    }
  }

  public ScheduledRun get(NoteId noteId, String runId) {
    Optional<ScheduledRun> run =
        of(noteId).stream().filter(each -> each.id().equals(runId)).findFirst();
    return run.orElseThrow(() -> RUN_NOT_FOUND.because("That run is not in the note's history."));
  }

  /** The note as that run left it. */
  public Note outputs(NoteOwner note, String runId) {
    ScheduledRun run = get(note.summary().id(), runId);
    if (run.status() == Verdict.RUNNING) {
      throw NOT_FOUND.because("That run has not ended. The note shows its outputs so far.");
    }
    try {
      if (!run.hasOutputs()) {
        throw new NoSuchFileException(file(run).toString());
      }
      return note.readEarlier(
          "run-" + run.id(), () -> new GZIPInputStream(Files.newInputStream(file(run)), 1 << 16));
    } catch (IOException absent) {
      throw OUTPUT_NOT_FOUND.because("No outputs of that run are kept.");
    }
  }

  synchronized void delete(List<NoteId> noteIds) {
    noteIds.forEach(noteId -> of(noteId).forEach(this::deleteOutputs));
    entries.removeAll(noteIds.stream().map(NoteId::value).toList());
  }

  private void deleteOutputs(ScheduledRun run) {
    boolean unused = file(run).toFile().delete();
  }

  private Path file(ScheduledRun run) {
    return folder.resolve(run.id() + ".zpln.gz");
  }
}
