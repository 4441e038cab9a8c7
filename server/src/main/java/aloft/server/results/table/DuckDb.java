package aloft.server.results.table;

import static aloft.server.platform.ApiException.Reason.TABLE_QUERY_FAILED;

import aloft.server.platform.ApiException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/**
 * An embedded DuckDB that answers table queries. It is loaded on first use, can read only one
 * folder, and cannot load extensions.
 */
public final class DuckDb implements AutoCloseable {
  static final String SPILL = "spill";

  private final Path folder;
  private final int megabytes;
  private final int threads;
  private final UUID id = UUID.randomUUID();
  private final String url = "jdbc:duckdb:memory:" + id;
  private final Properties options = new Properties();

  /** Keeps the database and its settings alive. */
  private @Nullable Connection first;

  public DuckDb(Path folder, int megabytes, int threads) {
    this.threads = threads;
    this.megabytes = megabytes;
    this.folder = folder;
    options.setProperty("jdbc_stream_results", "true");
  }

  private synchronized Connection connect() throws SQLException {
    if (first == null) {
      Connection opened = DriverManager.getConnection(url, options);
      try (Statement statement = opened.createStatement()) {
        statement.execute(
            """
            SET memory_limit = '%dMB'; SET threads = %d; SET GLOBAL TimeZone = 'UTC';
            SET temp_directory = %s; SET max_temp_directory_size = '20GB';
            SET enable_external_file_cache = false; SET allocator_background_threads = true;
            SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;
            SET allowed_directories = [%s, %s]; SET enable_external_access = false;
            SET lock_configuration = true
            """
                .formatted(
                    megabytes,
                    threads,
                    text(folder.resolve(SPILL).resolve(id.toString()).toString()),
                    text(folder + "/"),
                    pattern(folder)));
      }
      first = opened;
    }
    return DriverManager.getConnection(url, options);
  }

  /** As an SQL literal, in which a backslash means nothing. A NUL needs an expression instead. */
  public static String text(String value) {
    String literal = "'" + value.replace("'", "''") + "'";
    return value.indexOf('\0') < 0
        ? literal
        : "(" + literal.replace("\0", "' || chr(0) || '") + ")";
  }

  /** For reading, where DuckDB takes a path for a pattern. */
  public static String pattern(Path file) {
    return text(file.toString().replaceAll("[\\[*?]", "[$0]"));
  }

  /**
   * Streams the rows, each cell as text, and returns their number. The driver ends the rows of a
   * query that fails late as if they were all, but the failure spoils its transaction, so the next
   * query in it fails.
   */
  long each(String sql, Consumer<List<String>> receiver) {
    long count = 0;
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        int width = rows.getMetaData().getColumnCount();
        for (; rows.next(); count++) {
          String[] cells = new String[width];
          for (int index = 0; index < width; index++) {
            cells[index] = rows.getString(index + 1);
          }
          receiver.accept(Arrays.asList(cells));
        }
        statement.execute("SELECT 1");
      }
      connection.commit();
      return count;
    } catch (SQLException failure) {
      throw describe(failure);
    }
  }

  /** Runs a COPY that reads the batches as the table {@code arrow}, and returns its row count. */
  long copyFrom(ArrowArrayStream batches, String copy) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      connection.unwrap(DuckDBConnection.class).registerArrowStream("arrow", batches);
      return statement.executeLargeUpdate(copy);
    } catch (SQLException failure) {
      throw describe(failure);
    }
  }

  /** Returns all the rows of a query, whose number is known, as part of an Arrow IPC stream. */
  byte[] arrow(String sql, int rows, boolean withSchema) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (BufferAllocator memory = new RootAllocator();
        Connection connection = connect();
        Statement statement = connection.createStatement();
        ArrowReader reader =
            (ArrowReader)
                ((DuckDBResultSet) statement.executeQuery(sql)).arrowExportStream(memory, rows)) {
      ArrowStreamWriter writer = new ArrowStreamWriter(reader.getVectorSchemaRoot(), reader, bytes);
      writer.start();
      if (!withSchema) {
        bytes.reset();
      }
      if (!reader.loadNextBatch() || reader.getVectorSchemaRoot().getRowCount() != rows) {
        throw new IOException("It stopped before its last row.");
      }
      writer.writeBatch();
      return bytes.toByteArray();
    } catch (SQLException | IOException failure) {
      throw describe(failure);
    }
  }

  private static ApiException describe(Exception failure) {
    return TABLE_QUERY_FAILED.because(
        "The query on this table failed: "
            + String.valueOf(failure.getMessage())
                .replaceFirst("(?s).*?pending query result\\s+Error: ", "")
                .replaceFirst("TransactionContext Error: .*", "It stopped before its last row.")
                .lines()
                .findFirst()
                .orElse(""));
  }

  public List<List<String>> all(String sql) {
    List<List<String>> rows = new ArrayList<>();
    each(sql, rows::add);
    return rows;
  }

  public List<String> one(String sql) {
    return all(sql).get(0);
  }

  long count(String sql) {
    return Long.parseLong(one(sql).get(0));
  }

  @Override
  public synchronized void close() {
    try {
      if (first != null) {
        first.close();
      }
    } catch (SQLException failure) {
      throw describe(failure);
    }
  }
}
