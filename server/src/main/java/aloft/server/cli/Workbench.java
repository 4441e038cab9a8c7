package aloft.server.cli;

import aloft.server.audit.AuditLog;
import aloft.server.auth.Accounts;
import aloft.server.auth.Credentials;
import aloft.server.auth.Permissions;
import aloft.server.auth.Token;
import aloft.server.common.PrivateFiles;
import aloft.server.config.Configuration;
import aloft.server.config.Option;
import aloft.server.launch.BuiltIn;
import aloft.server.launch.Installation;
import aloft.server.note.Note;
import aloft.server.notebook.NoteOwner;
import aloft.server.notebook.Notebook;
import aloft.server.store.DataFolder;
import aloft.server.store.Database;
import aloft.server.store.Journal;
import aloft.server.zeppelin.conf.ZeppelinConf;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/**
 * What one note needs to run without a server, in a temporary folder that goes with it. Of a real
 * data folder it copies the settings and credentials, and lets workers use the saved tables. It
 * takes no lock there.
 */
final class Workbench implements AutoCloseable {
  final RunParts running;
  private final Deque<AutoCloseable> parts;
  private final Notebook notebook;

  private Workbench(
      Optional<Path> shared, ZeppelinConf conf, String user, Deque<AutoCloseable> parts)
      throws IOException {
    this.parts = parts;
    ScratchFolder scratch = own(new ScratchFolder("aloft-run-"));
    DataFolder folder = scratch.data;
    Path data = shared.orElse(folder.root()).toAbsolutePath();
    PrivateFiles.createFolder(data);
    Database database = own(scratch.borrowDatabase(data));
    Accounts accounts =
        own(
            new Accounts(
                new Token(Token.randomSecret()),
                database,
                Policies.adminOnly(),
                own(new AuditLog(folder.auditLog()))));
    Permissions permissions = new Permissions(database, accounts);
    Configuration configuration = conf.configuration().with(Option.SPARES, "false", "aloft run");
    notebook =
        own(
            Notebook.open(
                folder.notes(),
                new Journal(database),
                permissions::copy,
                conf.noteDefaults(configuration)));
    Server.Options options =
        new Server.Options(
            data,
            configuration,
            Optional.empty(),
            Installation.current(),
            BuiltIn.commands(),
            conf);
    running = RunParts.of(options, folder, database, notebook, permissions);
    own(running.tables());
    own(running.workers()).recover(running.calls());
    conf.applyTo(database, running.settings(), running.credentials());
    lendCredentials(running.credentials(), user);
  }

  /** The run is the admin's, with that user's credentials. */
  static Workbench open(Optional<Path> data, ZeppelinConf conf, String user) throws IOException {
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      return new Workbench(data, conf, user, parts);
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

  NoteOwner add(Note note) {
    notebook.add(note);
    return notebook.owner(note.id());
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
