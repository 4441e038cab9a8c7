package aloft.server.app.cli;

import aloft.server.access.audit.AuditLog;
import aloft.server.access.auth.Accounts;
import aloft.server.access.auth.Permissions;
import aloft.server.access.auth.Policy;
import aloft.server.access.auth.Token;
import aloft.server.api.http.ListenAddress;
import aloft.server.api.service.NoteEraser;
import aloft.server.api.service.Services;
import aloft.server.api.service.UserBelongings;
import aloft.server.execution.launch.Launcher;
import aloft.server.execution.launch.NotePackages;
import aloft.server.execution.launch.WorkingDirectory;
import aloft.server.execution.run.NoteLocator;
import aloft.server.execution.schedule.AlarmClock;
import aloft.server.execution.schedule.Schedules;
import aloft.server.notes.blob.BlobStore;
import aloft.server.notes.files.Journal;
import aloft.server.notes.files.Sidecars;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.notebook.Notebook;
import aloft.server.notes.revision.Revisions;
import aloft.server.notes.search.Search;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import aloft.server.platform.store.DataFolder;
import aloft.server.platform.store.Database;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * The steps of a server's start that come before it listens, each of which may refuse to go on. A
 * {@link DryRun} takes the same steps, so a check that belongs to the start is added here.
 */
final class Startup {
  final List<String> startupMessages = new ArrayList<>();

  private final Server.Options options;
  private final Configuration configuration;

  /** Gets each part that needs closing, the newest first. */
  private final Deque<AutoCloseable> parts;

  record Assembled(Services services, Launcher launcher) {}

  Startup(Server.Options options, Deque<AutoCloseable> parts) {
    this.options = options;
    this.parts = parts;
    configuration = options.configuration();
  }

  ListenAddress readAddress() throws IOException {
    return new ListenAddress(configuration, startupMessages::add);
  }

  Policy readPolicy(boolean encrypted) throws IOException {
    return Policies.of(configuration, encrypted, startupMessages::add);
  }

  /** The notes may be in a folder that cannot be written, as long as it exists. */
  void checkFolders() throws IOException {
    checkFolder(options.data(), true, "--data");
    if (configuration.path(Option.NOTES_FOLDER).isPresent()) {
      checkFolder(configuration.path(Option.NOTES_FOLDER).get(), false, "--notes");
    }
  }

  static void checkFolder(Path folder, boolean written, String option) throws IOException {
    Path existing = folder.toAbsolutePath();
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    boolean needsWriting = written || !Files.exists(folder);
    if (!Files.isDirectory(existing) || (needsWriting && !Files.isWritable(existing))) {
      throw new IOException(
          "Cannot use %s, because %s is not a folder that this account can write to. Choose another with %s."
              .formatted(folder, existing, option));
    }
  }

  /** Builds the services, with their files in the given folders. No worker is started or found. */
  Assembled assemble(
      DataFolder data, Path notes, Database database, Token token, Policy policy, AlarmClock alarm)
      throws IOException {
    Accounts accounts =
        own(
            new Accounts(
                token,
                database,
                policy,
                own(new AuditLog(data.auditLog())),
                () -> Instant.ofEpochMilli(alarm.now())));
    Permissions permissions = new Permissions(database, accounts);
    Notebook notebook =
        own(
            Notebook.open(
                notes,
                new BlobStore(data.blobs()),
                new Sidecars(data.sidecars()),
                NoteFormat.named(configuration.text(Option.NOTES_FORMAT)),
                new Journal(database),
                permissions::copy,
                options.zeppelin().noteDefaults(configuration)));
    permissions.listeners.add(notebook.listeners::tell);
    Search search = own(new Search(data.searchIndex(), notebook));
    notebook.onReplaced(permissions.trust::withdraw);
    ExecutionServices running =
        ExecutionServices.of(
            options,
            data,
            WorkingDirectory.ofServer(data.root(), configuration, database),
            database,
            notebook,
            permissions,
            new NoteLocator.InNotebook(notebook));
    own(running.tables());
    Schedules schedules =
        new Schedules(database, data.scheduledRuns(), configuration, running.runner(), alarm);
    search.onRead(schedules::notice);
    Revisions revisions =
        new Revisions(notebook, configuration.path(Option.NOTES_FOLDER).isPresent());
    Consumer<List<NoteId>> forget =
        ids -> {
          schedules.forget(ids);
          running.runner().calls.history.forget(ids);
          for (NoteId id : ids) {
            running.workers().release(id);
            notebook.sidecars().delete(id);
            running.fullTexts().delete(id);
            running.tables().delete(id);
            new NotePackages(running.launcher().dataFolder()).delete(id);
          }
          permissions.forget(ids);
        };
    Services services =
        new Services(
            accounts,
            permissions,
            notebook,
            search,
            revisions,
            running.settings(),
            running.workers(),
            running.runner(),
            running.calls(),
            running.credentials(),
            running.fullTexts(),
            running.tables(),
            schedules,
            own(new NoteEraser(database, notebook, revisions, search, forget)));
    accounts.admissions.setBelongings(new UserBelongings(services));
    return new Assembled(services, running.launcher());
  }

  /** Applies what has changed in Zeppelin's files. */
  void importZeppelinFiles(Database database, Services services) throws IOException {
    try (Closeable unused = database.syncOnce()) {
      options.zeppelin().applyTo(database, services.settings(), services.credentials());
      options.zeppelin().applyTo(database, services.permissions(), services.notebook());
    }
    startupMessages.addAll(0, options.zeppelin().messages());
  }

  <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }
}
