package aloft.server.execution.worker;

import aloft.api.Bindings;
import aloft.protocol.TableReference;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.ParagraphId;
import aloft.server.results.table.SharedTable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What workers need of the notes. Each call that names a user checks that user's rights. */
public interface NoteAccess {
  /**
   * One note's call of another.
   *
   * @param params the plain values for the called note's forms, by name
   * @param trusted false if they may hold text from someone who may not edit the calling note
   * @param secrets those among the values, which the called note has to mask too
   * @param timeout zero for no limit
   */
  record CallRequest(
      RunPrincipal caller,
      String path,
      Map<?, ?> params,
      boolean trusted,
      List<String> secrets,
      Duration timeout) {}

  /**
   * A call that is under way.
   *
   * @param address where the app shows its outputs
   * @param result fails with the called note's error
   */
  record StartedCall(
      NotePath path, String address, CompletableFuture<RunListener.Exit> result, Runnable cancel) {}

  /** Sets what the note's viewers are told about its variables. */
  void tell(NoteId noteId, String notice);

  /** Records that the rows which the note's tables have not fetched from a worker are gone. */
  void loseRows(NoteId noteId, String workerId);

  /**
   * Appends output that came after its run had ended. Returns false, and changes nothing, unless
   * the paragraph's latest run is the one that started at that time in that worker. With no output,
   * it removes the paragraph's outputs.
   */
  boolean appendLate(
      String workerId,
      NoteId noteId,
      ParagraphId paragraphId,
      long startedAt,
      @Nullable Output output);

  /** Replaces the outputs with this one's display id that the worker's ended runs have shown. */
  void updateDisplay(String workerId, NoteId noteId, Output output);

  /** Opens a large table that a worker holds in the pool. The caller has checked the rights. */
  SharedTable openTable(String workerId, RunPrincipal owner, TableReference table);

  List<String> paragraphIds(String user, String noteId);

  void queue(RunPrincipal principal, List<String> paragraphIds);

  /** Returns the id of the note that has this id, or this path as the principal's note sees it. */
  NoteId find(RunPrincipal principal, String idOrPath);

  /** Starts a run of another note, in workers of its own. */
  StartedCall call(CallRequest request);

  void bind(String user, Bindings.Key key, @Nullable Object value);

  void unbind(String user, Bindings.Key key);

  Optional<Object> lookUp(String user, Bindings.Key key);
}
