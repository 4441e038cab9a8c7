package aloft.server.api.socket;

import aloft.server.access.auth.Caller;
import aloft.server.access.auth.Level;
import aloft.server.api.http.Outbox;
import aloft.server.api.http.SocketClient;
import aloft.server.api.service.Services;
import aloft.server.execution.setting.Setting;
import aloft.server.execution.stale.MarkWatch;
import aloft.server.execution.worker.WorkerInfo;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Revision;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.PresenceRegistry;
import aloft.server.notes.notebook.Viewer;
import aloft.server.notes.notebook.Viewer.Update;
import aloft.server.platform.ApiException;
import aloft.server.platform.Threads;
import aloft.server.platform.Version;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connected page, and what it follows: a note, the list of notes, or the settings. */
public final class BrowserClient implements SocketClient, Viewer {
  final Caller caller;
  final HelpHandler help;
  final Heartbeat heartbeat;
  final ReportHandler report;
  private final Outbox outbox;
  private final Services services;
  private final List<Runnable> undoOnClose = new ArrayList<>();
  private final List<Runnable> undoOnLeave = new ArrayList<>();
  private @Nullable PresenceFeed presenceFeed;
  private boolean closed;

  public BrowserClient(Outbox outbox, Caller caller, Services services) {
    this.outbox = outbox;
    this.caller = caller;
    this.services = services;
    boolean admin = services.permissions().isAdmin(caller.user());
    help = new HelpHandler(services, caller.user(), outbox::send);
    undoOnClose.add(help::close);
    heartbeat = new Heartbeat(outbox::sendBinary, outbox::close, System::nanoTime);
    undoOnClose.add(heartbeat.start());
    report = new ReportHandler(services.runner().reports, caller.user(), this::sendAbout);
    // A socket may close under a note's lock, and a view's lock comes before that.
    undoOnClose.add(() -> Threads.BACKGROUND.execute(report::close));
    undoOnClose.add(services.settings().listeners.add(this::welcome));
    undoOnClose.add(services.accounts().userRegistry.listeners.add(() -> startOverUnless(admin)));
  }

  /** A page that is hung up on connects again, and asks anew for all that it follows. */
  private void startOverUnless(boolean admin) {
    if (services.permissions().isAdmin(caller.user()) != admin) {
      outbox.close();
    }
  }

  private void welcome() {
    send(
        new Message.Welcome(
            Version.current(),
            System.currentTimeMillis(),
            caller.user(),
            services.permissions().isAdmin(caller.user()),
            services.accounts().local(caller.user()).isPresent(),
            services.runner().dispatcher.maySetUp(caller.user()),
            services.settings().outlines(),
            services.notebook().defaultSetting()));
  }

  @Override
  public void receive(String text) {
    heartbeat.whileBusy(() -> new CommandHandler(services).receive(this, text));
  }

  @Override
  public void receiveBinary(ByteBuffer frame) {
    heartbeat.answered(frame);
  }

  void send(Message message) {
    outbox.send(message);
  }

  synchronized void followNote(Request.OpenNote open) {
    NoteId noteId = open.noteId();
    NoteOwner owner = services.notebook().owner(noteId);
    if (leave()) {
      undoOnLeave.add(() -> owner.unfollow(this));
      owner.follow(this, open.since(), caller.user(), open.unanswered());
      undoOnLeave.add(
          MarkWatch.start(
              services.notebook(),
              owner,
              services.runner().includes.seenBy(caller.user()),
              marks -> sendAbout(noteId, new Message.StaleMarks(noteId, marks))));
      undoOnLeave.add(ScheduleFeed.ofNote(services, caller.user(), noteId, this::send));
      PresenceFeed begun = new PresenceFeed(noteId, message -> sendAbout(noteId, message));
      presenceFeed = begun;
      undoOnLeave.add(owner.presence().join(begun));
      undoOnLeave.add(services.permissions().listeners.add(() -> sendRights(owner, begun)));
    }
  }

  synchronized void show(Request.ShowCursor shown) {
    if (presenceFeed == null || !presenceFeed.noteId.equals(shown.noteId())) {
      throw ApiException.Reason.BAD_REQUEST.because("Open the note first.");
    }
    PresenceRegistry.Visitor visitor =
        new PresenceRegistry.Visitor(caller.user(), shown.tab(), shown.cursor());
    services.notebook().owner(shown.noteId()).presence().show(presenceFeed, visitor, shown.seen());
  }

  private void sendRights(NoteOwner owner, PresenceFeed begun) {
    NoteId noteId = begun.noteId;
    Level level = services.permissions().level(caller.user(), noteId);
    if (level == Level.NONE) {
      owner.presence().hide(begun);
    }
    send(
        level == Level.NONE
            ? new Message.NoteGone(noteId)
            : new Message.NoteRights(
                noteId,
                level,
                services.permissions().of(noteId),
                services.permissions().trust.isGiven(noteId, caller.user())));
  }

  synchronized void follow(Feed feed) {
    if (leave()) {
      undoOnLeave.add(feed.start());
    }
  }

  synchronized void followNotes() {
    if (leave()) {
      undoOnLeave.add(new NoteListFeed(this, services).start());
      undoOnLeave.add(ScheduleFeed.ofProblems(services, caller.user(), this::send));
    }
  }

  synchronized void followSchedules() {
    if (leave()) {
      undoOnLeave.add(ScheduleFeed.ofAll(services, caller.user(), this::send));
    }
  }

  synchronized void followSettings() {
    if (leave()) {
      undoOnLeave.add(services.settings().listeners.add(this::sendSettings));
      undoOnLeave.add(services.workers().listeners.add(this::sendWorkers));
      services.workers().measure();
    }
  }

  private void sendSettings() {
    List<Setting> masked = services.settings().all().stream().map(Setting::masked).toList();
    send(new Message.SettingList(masked, services.settings().groups()));
  }

  private void sendWorkers() {
    List<WorkerInfo> workers = services.workers().list();
    Map<String, String> paths = new HashMap<>();
    workers.stream()
        .flatMap(worker -> worker.principals().stream())
        .flatMap(each -> services.notebook().find(each.noteId()).stream())
        .map(NoteOwner::summary)
        .forEach(note -> paths.put(note.id().value(), note.path().value()));
    send(new Message.WorkerList(workers, paths));
  }

  /** Returns whether the page is still connected. */
  private boolean leave() {
    undoOnLeave.forEach(Runnable::run);
    undoOnLeave.clear();
    return !closed;
  }

  @Override
  public synchronized void close() {
    closed = true;
    leave();
    undoOnClose.forEach(Runnable::run);
  }

  /** Checked for each message, so nothing gets through after the right is taken away. */
  private void sendAbout(NoteId noteId, Message message) {
    if (services.permissions().level(caller.user(), noteId).includes(Level.READ)) {
      send(message);
    }
  }

  @Override
  public void snapshot(Note note, Revision revision) {
    sendAbout(note.id(), new Message.Snapshot(note, revision));
  }

  @Override
  public void changed(NoteId noteId, Update update) {
    sendAbout(
        noteId,
        new Message.Changed(noteId, update.version(), update.requestId(), update.changes()));
  }

  @Override
  public void applied(NoteId noteId, List<String> editIds) {
    sendAbout(noteId, new Message.EditsApplied(noteId, editIds));
  }

  @Override
  public void noticed(NoteId noteId, String notice) {
    sendAbout(noteId, new Message.NoteNotice(noteId, notice));
  }

  @Override
  public void revisionSaved(NoteId noteId) {
    sendAbout(noteId, new Message.RevisionSaved(noteId));
  }

  @Override
  public void gone(NoteId noteId) {
    send(new Message.NoteGone(noteId));
  }
}
