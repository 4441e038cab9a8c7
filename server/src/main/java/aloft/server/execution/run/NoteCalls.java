package aloft.server.execution.run;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.api.Bindings;
import aloft.protocol.TableReference;
import aloft.server.access.auth.Access;
import aloft.server.access.auth.Level;
import aloft.server.access.auth.Permissions;
import aloft.server.execution.stale.Digests;
import aloft.server.execution.worker.NoteAccess;
import aloft.server.execution.worker.NoteAccess.StartedCall;
import aloft.server.execution.worker.RunPrincipal;
import aloft.server.notes.model.AppendLateOutput;
import aloft.server.notes.model.Binding;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.SetBinding;
import aloft.server.notes.model.UpdateDisplay;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.ApiException;
import aloft.server.platform.Json;
import aloft.server.results.table.SharedTable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What workers, their code and templates may do to notes, with the rights of whoever set it off.
 */
public record NoteCalls(Notebook notebook, Permissions permissions, RunService runner)
    implements NoteAccess {
  @Override
  public void tell(NoteId noteId, String notice) {
    notebook.find(noteId).ifPresent(owner -> owner.notice(notice));
  }

  @Override
  public void loseRows(NoteId noteId, String workerId) {
    try {
      runner.context.tables().loseRows(notebook.owner(noteId), workerId);
    } catch (ApiException gone) {
      // It has no tables left.
    }
  }

  @Override
  public boolean appendLate(
      String workerId,
      NoteId noteId,
      ParagraphId paragraphId,
      long startedAt,
      @Nullable Output output) {
    AppendLateOutput append =
        new AppendLateOutput(paragraphId, Digests.of(workerId), startedAt, output);
    try {
      NoteOwner owner = notebook.owner(noteId);
      boolean wanted = append.appliesTo(owner.note());
      owner.size().check();
      owner.report(append);
      return wanted;
    } catch (ApiException goneOrFull) {
      return false;
    }
  }

  @Override
  public void updateDisplay(String workerId, NoteId noteId, Output output) {
    try {
      NoteOwner owner = notebook.owner(noteId);
      owner.size().check();
      owner.report(new UpdateDisplay(Digests.of(workerId), output));
    } catch (ApiException goneOrFull) {
      // The output stays as it is.
    }
  }

  @Override
  public SharedTable openTable(String workerId, RunPrincipal owner, TableReference table) {
    return runner.context.tables().openShared(workerId, owner.noteId(), owner.user(), table);
  }

  private NoteOwner owner(String user, String noteId, Level needed) {
    permissions.check(user, new Access.OnNote(new NoteId(noteId), needed));
    return notebook.owner(new NoteId(noteId));
  }

  @Override
  public List<String> paragraphIds(String user, String noteId) {
    return owner(user, noteId, Level.READ).note().paragraphs().stream()
        .map(paragraph -> paragraph.id().value())
        .toList();
  }

  @Override
  public void queue(RunPrincipal principal, List<String> paragraphIds) {
    permissions.check(principal.user(), new Access.OnNote(principal.noteId(), Level.RUN));
    runner.queue(principal, paragraphIds.stream().map(ParagraphId::new).toList());
  }

  @Override
  public NoteId find(RunPrincipal principal, String idOrPath) {
    return runner.includes.findByIdOrPath(principal.user(), principal.noteId(), idOrPath);
  }

  @Override
  public StartedCall call(NoteAccess.CallRequest request) {
    return runner.calls.start(request);
  }

  /**
   * It may be a runner's own code, from another note or in a shared worker, so the value is trusted
   * only as far as they are.
   */
  @Override
  public void bind(String user, Bindings.Key key, @Nullable Object value) {
    set(user, key, Json.MAPPER.writeValueAsString(value));
  }

  @Override
  public void unbind(String user, Bindings.Key key) {
    set(user, key, null);
  }

  private void set(String user, Bindings.Key key, @Nullable String json) {
    NoteOwner owner = owner(user, key.noteId(), Level.RUN);
    boolean trusted = permissions.level(user, owner.summary().id()).includes(Level.WRITE);
    Binding binding =
        json == null ? null : new Binding(key.paragraphId(), key.name(), json, trusted);
    owner.apply(new SetBinding(key.paragraphId(), key.name(), binding), user);
  }

  @Override
  public Optional<Object> lookUp(String user, Bindings.Key key) {
    return owner(user, key.noteId(), Level.READ)
        .note()
        .binding(key.paragraphId(), key.name())
        .map(binding -> Json.MAPPER.readValue(binding.json(), Object.class));
  }

  /** A change that a person made in a template, which watchers hear of. No JSON unbinds. */
  public void rebind(
      RunPrincipal principal, String paragraphId, String name, @Nullable String json) {
    Bindings.Key key = new Bindings.Key(principal.noteId().value(), paragraphId, name);
    if (!paragraphId.isEmpty()) {
      notebook.owner(principal.noteId()).note().indexOf(new ParagraphId(paragraphId));
    }
    if (json != null && json.isBlank()) {
      throw BAD_REQUEST.because("A variable's value has to be JSON.");
    }
    Object before = lookUp(principal.user(), key).orElse(null);
    Object after = json == null ? null : Json.MAPPER.readValue(json, Object.class);
    set(principal.user(), key, json == null ? null : Json.MAPPER.readTree(json).toString());
    if (!Objects.equals(before, after)) {
      runner.context.workers().tellWatchers(principal, key, before, after);
    }
  }
}
