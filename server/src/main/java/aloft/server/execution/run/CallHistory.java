package aloft.server.execution.run;

import static aloft.server.platform.ApiException.Reason.RUN_NOT_FOUND;

import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.RunState.Status;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.ApiException;
import aloft.server.platform.Digest;
import aloft.server.platform.Json;
import aloft.server.platform.PrivateFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/**
 * The latest calls of each note. A call has two files in its note's folder: its {@link CallInfo} as
 * JSON, and its outputs as a compressed note.
 */
public final class CallHistory {
  private static final Logger LOG = LoggerFactory.getLogger(CallHistory.class);
  private static final String INFO = ".v1.json";
  private static final String OUTPUTS = ".zpln.gz";
  private static final int MAX_CALLS = 500;

  /** Of one note's compressed outputs. The newest are kept whatever their size. */
  private static final long MAX_BYTES = 64 << 20;

  /**
   * One call of a note.
   *
   * @param endedAt 0 while it runs
   * @param message what went wrong, or empty
   */
  public record CallInfo(
      String id,
      NoteId noteId,
      String user,
      Status status,
      long startedAt,
      long endedAt,
      String message) {
    CallInfo ended(Status outcome, String fault) {
      return new CallInfo(id, noteId, user, outcome, startedAt, System.currentTimeMillis(), fault);
    }
  }

  private final Path folder;
  private final Notebook notebook;

  public CallHistory(Path folder, Notebook notebook) {
    this.folder = folder;
    this.notebook = notebook;
  }

  /** The call matters more than the record of it, so a failure is only logged. */
  synchronized void add(CallInfo call, Note executed) {
    if (notebook.find(call.noteId).isEmpty()) {
      return;
    }
    try {
      PrivateFiles.createFolder(folder);
      PrivateFiles.createFolder(folderOf(call.noteId));
      try (OutputStream file =
          new GZIPOutputStream(Files.newOutputStream(file(call.noteId, call.id, OUTPUTS)))) {
        // As a copy, a truncated table says that its other rows need a new run.
        NoteJson.toFile(NoteJson.copy(executed, executed.path())).writeTo(file);
      }
      PrivateFiles.write(file(call.noteId, call.id, INFO), Json.MAPPER.writeValueAsString(call));
      keepNewest(call.noteId, MAX_CALLS);
    } catch (IOException | ApiException failure) {
      LOG.warn("Cannot keep the outputs of a call of {}: {}", executed.path(), failure.toString());
    }
  }

  private void keepNewest(NoteId noteId, int count) throws IOException {
    List<Path> newestFirst;
    try (Stream<Path> files = Files.list(folderOf(noteId))) {
      newestFirst =
          files
              .filter(file -> file.toString().endsWith(OUTPUTS))
              .sorted(Comparator.comparingLong(file -> -file.toFile().lastModified()))
              .toList();
    }
    long bytes = 0;
    for (int index = 0; index < newestFirst.size(); index++) {
      Path file = newestFirst.get(index);
      bytes += Files.size(file);
      if (index >= count || (index > 0 && bytes > MAX_BYTES)) {
        Files.deleteIfExists(
            file.resolveSibling(file.getFileName().toString().replace(OUTPUTS, INFO)));
        Files.delete(file);
      }
    }
  }

  CallInfo info(NoteId noteId, String callId) {
    try {
      return Json.MAPPER.readValue(Files.readAllBytes(file(noteId, callId, INFO)), CallInfo.class);
    } catch (IOException | JacksonException absentOrDamaged) {
      throw notKept();
    }
  }

  Note outputs(NoteOwner note, String callId) {
    Path file = file(note.summary().id(), info(note.summary().id(), callId).id, OUTPUTS);
    try {
      return note.readEarlier(
          "call-" + callId, () -> new GZIPInputStream(Files.newInputStream(file), 1 << 16));
    } catch (IOException absent) {
      throw notKept();
    }
  }

  /** Removes all calls of notes that have been deleted. */
  public synchronized void forget(List<NoteId> noteIds) {
    try {
      for (NoteId noteId : noteIds) {
        if (Files.isDirectory(folderOf(noteId))) {
          keepNewest(noteId, 0);
          Files.delete(folderOf(noteId));
        }
      }
    } catch (IOException failure) {
      throw ApiException.cannotStore(failure);
    }
  }

  private static ApiException notKept() {
    return RUN_NOT_FOUND.because(
        "The outputs of that call are not kept. A note keeps those of its latest calls.");
  }

  private Path folderOf(NoteId noteId) {
    return folder.resolve(Digest.of(noteId.value()));
  }

  private Path file(NoteId noteId, String callId, String extension) {
    if (!callId.matches("[0-9a-f-]{36}")) {
      throw notKept();
    }
    return folderOf(noteId).resolve(callId + extension);
  }
}
