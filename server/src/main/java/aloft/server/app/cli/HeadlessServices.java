package aloft.server.app.cli;

import aloft.server.access.audit.AuditLog;
import aloft.server.access.auth.Accounts;
import aloft.server.access.auth.Credentials;
import aloft.server.access.auth.Permissions;
import aloft.server.access.auth.Token;
import aloft.server.api.zeppelin.conf.ZeppelinConf;
import aloft.server.app.headless.NotesBeside;
import aloft.server.execution.launch.WorkingDirectory;
import aloft.server.execution.launch.machine.Installation;
import aloft.server.notes.blob.BlobStore;
import aloft.server.notes.files.Journal;
import aloft.server.notes.files.Sidecars;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.PrivateFiles;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import aloft.server.platform.store.DataFolder;
import aloft.server.platform.store.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Function;

/**
 * What one note needs to run without a server, in a temporary folder that goes with it. Of a real
 * data folder it copies the settings and credentials, and lets workers use the saved tables. It
 * takes no lock there.
 */
final class HeadlessServices implements AutoCloseable {
  final ExecutionServices running;
  private final Deque<AutoCloseable> parts;
  private final NotesBeside notes;

  private HeadlessServices(
      Optional<Path> shared,
      WorkingDirectory directory,
      ZeppelinConf conf,
      String user,
      Function<Path, Note> reader,
      Deque<AutoCloseable> parts)
      throws IOException {
    this.parts = parts;
    ScratchFolder scratch = own(new ScratchFolder("aloft-run-"));
    DataFolder folder = scratch.data;
    Path data = shared.orElse(folder.root()).toAbsolutePath();
    PrivateFiles.createFolder(data);
    Database database = own(scratch.borrowDatabase(data, data));
    Accounts accounts =
        own(
            new Accounts(
                new Token(Token.randomSecret()),
                database,
                Policies.adminOnly(),
                own(new AuditLog(folder.auditLog())),
                InstantSource.system()));
    Permissions permissions = new Permissions(database, accounts);
    Configuration configuration = conf.configuration().with(Option.SPARES, "false", "aloft run");
    Notebook notebook =
        own(
            Notebook.open(
                folder.notes(),
                new BlobStore(folder.blobs()),
                new Sidecars(folder.sidecars()),
                NoteFormat.ZPLN,
                new Journal(database),
                permissions::copy,
                conf.noteDefaults(configuration)));
    Server.Options options =
        new Server.Options(
            data,
            configuration,
            Optional.empty(),
            Installation.current(),
            BuiltInGroups.commands(),
            conf);
    notes = new NotesBeside(notebook, reader);
    running =
        ExecutionServices.of(options, folder, directory, database, notebook, permissions, notes);
    own(running.tables());
    own(running.workers());
    running.runner().recover(running.calls());
    conf.applyTo(database, running.settings(), running.credentials());
    lendCredentials(running.credentials(), user);
  }

  /**
   * The run is the admin's, with that user's credentials. The reader reads the files that the note
   * includes or calls.
   */
  static HeadlessServices open(
      Optional<Path> data,
      WorkingDirectory directory,
      ZeppelinConf conf,
      String user,
      Function<Path, Note> reader)
      throws IOException {
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      return new HeadlessServices(data, directory, conf, user, reader, parts);
    } catch (IOException | RuntimeException failure) {
      Server.closeAll(parts);
      throw failure;
    }
  }

  private static void lendCredentials(Credentials credentials, String user) throws IOException {
    if (user.equals(Accounts.ADMIN)) {
      return;
    } else if (credentials.of(user).isEmpty()) {
      throw new IOException(user + " has no stored credentials in what --data or --conf names.");
    }
    credentials.removeAll(Accounts.ADMIN);
    credentials.of(user).forEach((name, each) -> credentials.put(Accounts.ADMIN, name, each));
  }

  NoteOwner add(Note note, Path file) throws IOException {
    return notes.add(note, file);
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  @Override
  public void close() {
    Server.closeAll(parts);
  }
}
