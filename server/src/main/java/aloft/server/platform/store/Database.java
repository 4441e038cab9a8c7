package aloft.server.platform.store;

import aloft.server.platform.PrivateFiles;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sqlite.SQLiteConfig;

/**
 * The server's SQLite file. Every commit is with the operating system before it returns, so it
 * outlives this process. Only {@link #updateAndSync} also waits for the disk, and so outlives a
 * power cut.
 */
public final class Database implements AutoCloseable {
  /**
   * The version of the first schema. Only builds from before the first release wrote lower ones.
   */
  private static final int OLDEST_VERSION = 5;

  /**
   * The first entry is the first schema, and each later one raises the version by one. Add to the
   * end; never edit one. In one, {@code $FIRST_VERSION} is the version that the upgrade started
   * from, which is 0 if the database is new.
   */
  private static final List<String> MIGRATIONS =
      List.of(
          """
          CREATE TABLE journal (
            note TEXT NOT NULL, part TEXT NOT NULL, sequence INTEGER NOT NULL, json BLOB NOT NULL,
            PRIMARY KEY (note, part));
          CREATE TABLE journal_base (
            note TEXT NOT NULL, modified INTEGER NOT NULL, size INTEGER NOT NULL,
            path TEXT NOT NULL, PRIMARY KEY (note, modified, size)) WITHOUT ROWID;
          CREATE TABLE document (
            collection TEXT NOT NULL, key TEXT NOT NULL, json TEXT NOT NULL,
            PRIMARY KEY (collection, key))
          """,
          """
          INSERT OR IGNORE INTO document SELECT 'setting-default', 'sharing',
              json_object('perNote', 'SHARED', 'perUser', 'SHARED', 'impersonate', json('false'))
            WHERE $FIRST_VERSION > 0
          """,
          // People keep their names. Those of a directory get their ids when they are next looked
          // up, and those of Google have to log in again, since their hd claim was not stored.
          """
          UPDATE document SET json = json_set(json,
              '$.person.entry', json_object('id', '', 'createdBy',
                iif(json ->> '$.person.source' = 'DIRECTORY', unixepoch() * 1000, 0)),
              '$.person.domain',
                substr(json ->> '$.person.email', instr(json ->> '$.person.email', '@') + 1),
              '$.person.nameVerified', json('true'),
              '$.confirmedAt', iif(json ->> '$.person.source' = 'PROVIDER'
                AND json ->> '$.person.subject' NOT LIKE 'https://accounts.google.com%',
                unixepoch() * 1000, 0))
            WHERE collection = 'person'
          """,
          """
          CREATE TABLE edit_receipt (
            note TEXT NOT NULL, user TEXT NOT NULL, sender TEXT NOT NULL, queue TEXT NOT NULL,
            number INTEGER NOT NULL, PRIMARY KEY (note, user, sender, queue))
          """,
          // Schedules get parameters, retries and a note to follow, and their runs record these.
          """
          UPDATE document SET json = json_insert(json,
              '$.timing.after', '', '$.timing.params', json_object(), '$.timing.retries', 0,
              '$.timing.retryDelaySeconds', 10, '$.paramsTrusted', json('false'))
            WHERE collection = 'schedule';
          UPDATE document SET json = json_object('runs', json((
              SELECT json_group_array(json_insert(run.value,
                  '$.input', json_object('scheduledAt', run.value ->> 'startedAt', 'zone', '',
                    'params', json_object(), 'trusted', json('false')),
                  '$.attempt', json_object('number', 1, 'repeats', '', 'retryAt', 0,
                    'retried', json('false'))) ORDER BY run.key)
                FROM json_each(document.json, '$.runs') AS run)))
            WHERE collection = 'scheduledRuns'
          """,
          // The relative paths of existing notes keep their meaning.
          """
          INSERT OR IGNORE INTO document
            SELECT 'working-directory.v1', 'default', json_object('directory', 'server')
            WHERE $FIRST_VERSION > 0
          """);

  /** The version that this Aloft writes. */
  public static final int VERSION = OLDEST_VERSION + MIGRATIONS.size() - 1;

  /** Selects the documents that describe one server's workers and their runs. */
  static final String OF_WORKERS = "(collection LIKE 'worker%' OR collection LIKE 'run.%')";

  private static final String KEY = DataFolder.KEY;

  public record Sql(String text, List<Object> arguments) {
    public static Sql of(String text, Object... arguments) {
      return new Sql(text, List.of(arguments));
    }
  }

  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  final Vault vault;

  private final Connection connection;
  private final Path log;

  /** True on a thread that will sync once, after many changes. */
  private final ThreadLocal<Boolean> syncsLater = ThreadLocal.withInitial(() -> false);

  /** By their text, which holds no values, so there are few. Each keystroke needs five. */
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  public Database(Path file) throws IOException {
    this(file, Optional.empty());
  }

  /**
   * A new one that starts with another's documents, apart from those of its workers and runs. The
   * other is only read, so its server may be running.
   */
  public static Database borrowing(Path other, Path file) throws IOException {
    if (Files.exists(other.resolveSibling(KEY))) {
      Files.createSymbolicLink(file.resolveSibling(KEY), other.resolveSibling(KEY));
    }
    return new Database(file, Optional.of(other));
  }

  private Database(Path file, Optional<Path> source) throws IOException {
    if (Files.notExists(file)) {
      // It holds secrets, and SQLite gives its other files the same mode.
      PrivateFiles.createFile(file);
    }
    vault = new Vault(file.resolveSibling(KEY));
    SQLiteConfig config = new SQLiteConfig();
    log = Sqlite.logOf(file.toRealPath());
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    config.setGetGeneratedKeys(false);
    try {
      connection = Sqlite.connect(file, config);
    } catch (SQLException failure) {
      throw new IOException("Cannot open " + file + ": " + failure.getMessage(), failure);
    }
    if (source.isPresent()) {
      copyDocuments(source.get());
    }
    migrate(file, VERSION);
  }

  /** They come at the other's version, so that the later migrations apply to them. */
  private void copyDocuments(Path other) throws IOException {
    try {
      execute(Sql.of("ATTACH ? AS other", other.toUri() + "?mode=ro"));
      migrate(other, version("other"));
      if (version("main") > 0) {
        execute(
            Sql.of(
                "INSERT INTO main.document SELECT * FROM other.document WHERE NOT " + OF_WORKERS));
      }
      execute(Sql.of("DETACH other"));
    } catch (SQLException failure) {
      throw new IOException("Cannot read " + other + ": " + failure.getMessage(), failure);
    }
  }

  private int version(String schema) throws IOException {
    return query(Sql.of("PRAGMA " + schema + ".user_version"), row -> row.getInt(1)).get(0);
  }

  private void migrate(Path file, int wanted) throws IOException {
    int first = version("main");
    checkVersion(file, first);
    checkVersion(file, wanted);
    try (Statement statement = connection.createStatement()) {
      for (int next = Math.max(first + 1, OLDEST_VERSION); next <= wanted; next++) {
        String migration =
            MIGRATIONS
                .get(next - OLDEST_VERSION)
                .replace("$FIRST_VERSION", Integer.toString(first));
        statement.executeUpdate(
            "BEGIN; %s; PRAGMA user_version = %d; COMMIT".formatted(migration, next));
      }
    } catch (SQLException failure) {
      throw new IOException("Cannot upgrade " + file + ": " + failure.getMessage(), failure);
    }
  }

  /** Version 0 is that of a new file. */
  static void checkVersion(Path file, int version) throws IOException {
    if (version > VERSION) {
      throw new IOException("A newer Aloft wrote " + file + ". Upgrade to use this data folder.");
    } else if (version != 0 && version < OLDEST_VERSION) {
      throw new IOException(
          ("A build from before Aloft's first release wrote %s (version %d), and this one cannot"
                  + " upgrade it. Start the first release on this data folder once, or choose a new"
                  + " folder with --data and give this one's notes with --notes.")
              .formatted(file, version));
    }
  }

  /** Leaves no trace in the files of what has been deleted or replaced. */
  public synchronized void scrub() throws IOException {
    try {
      execute(Sql.of("VACUUM"));
      execute(Sql.of("PRAGMA wal_checkpoint(TRUNCATE)"));
    } catch (SQLException failure) {
      throw new IOException(failure.getMessage(), failure);
    }
  }

  /**
   * The same as {@link #update}, for a change that a power cut must not undo. Other threads can use
   * the database while this one waits for the disk.
   */
  public void updateAndSync(List<Sql> statements) throws IOException {
    update(statements);
    if (!syncsLater.get()) {
      sync();
    }
  }

  /**
   * Lets this thread make many changes for the price of one sync, which happens when the result is
   * closed. None of them may be acknowledged before that.
   */
  public Closeable syncOnce() {
    boolean nested = syncsLater.get();
    syncsLater.set(true);
    return () -> {
      if (!nested) {
        syncsLater.remove();
        sync();
      }
    };
  }

  /** A commit is in the log, unless a checkpoint has moved it, and a checkpoint syncs by itself. */
  private void sync() throws IOException {
    if (Files.exists(log)) {
      // Unlike a channel, a stream is not closed by an interrupt. SQLite has no lock on this file.
      try (FileInputStream file = new FileInputStream(log.toFile())) {
        file.getFD().sync();
      }
    }
  }

  /** Carries out all of the statements or none. */
  public synchronized void update(List<Sql> statements) throws IOException {
    try {
      execute(Sql.of("BEGIN IMMEDIATE"));
      for (Sql statement : statements) {
        execute(statement);
      }
      execute(Sql.of("COMMIT"));
    } catch (SQLException failure) {
      try {
        execute(Sql.of("ROLLBACK"));
      } catch (SQLException alreadyRolledBack) {
        failure.addSuppressed(alreadyRolledBack);
      }
      throw new IOException(failure.getMessage(), failure);
    }
  }

  public synchronized <T> List<T> query(Sql sql, RowReader<T> reader) throws IOException {
    try (PreparedStatement statement = connection.prepareStatement(sql.text());
        ResultSet rows = bind(statement, sql).executeQuery()) {
      List<T> values = new ArrayList<>();
      while (rows.next()) {
        values.add(reader.read(rows));
      }
      return values;
    } catch (SQLException failure) {
      throw new IOException(failure.getMessage(), failure);
    }
  }

  private void execute(Sql sql) throws SQLException {
    PreparedStatement kept = prepared.remove(sql.text());
    PreparedStatement statement = kept == null ? connection.prepareStatement(sql.text()) : kept;
    boolean reusable = false;
    try {
      // One that has failed, or has rows to give, is in no state to be used again.
      reusable = !bind(statement, sql).execute();
    } finally {
      if (reusable) {
        statement.clearParameters();
        prepared.put(sql.text(), statement);
      } else {
        statement.close();
      }
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, Sql sql) throws SQLException {
    for (int index = 0; index < sql.arguments().size(); index++) {
      statement.setObject(index + 1, sql.arguments().get(index));
    }
    return statement;
  }

  @Override
  public synchronized void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException failure) {
      throw new IOException(failure);
    }
  }
}
