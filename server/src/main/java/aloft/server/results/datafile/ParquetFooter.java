package aloft.server.results.datafile;

import static aloft.server.platform.ApiException.Reason.UNPROCESSABLE_CONTENT;
import static java.nio.charset.StandardCharsets.US_ASCII;

import aloft.server.results.datafile.FileLayout.ParquetColumn;
import aloft.server.results.datafile.FileLayout.ParquetLayout;
import aloft.server.results.table.DuckDb;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a Parquet file's columns from a copy of its footer, since the file may be large. */
final class ParquetFooter {
  private static final String MAGIC = "PAR1";

  /** The footer's length and the magic word. */
  private static final int TAIL_BYTES = 8;

  private ParquetFooter() {}

  static ParquetLayout layout(DuckDb database, FileChannel content, Path copy) throws IOException {
    ByteBuffer tail = ByteBuffer.allocate(TAIL_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    content.read(tail, Math.max(0, content.size() - TAIL_BYTES));
    long start = content.size() - TAIL_BYTES - Integer.toUnsignedLong(tail.getInt(0));
    if (!new String(tail.array(), US_ASCII).endsWith(MAGIC) || start < 0) {
      throw UNPROCESSABLE_CONTENT.because("It is not a Parquet file, or it has been cut short.");
    }
    try (OutputStream out = Files.newOutputStream(copy)) {
      out.write(MAGIC.getBytes(US_ASCII));
      Channels.newInputStream(content.position(start)).transferTo(out);
    }
    return new ParquetLayout(
        database
            .all(
                """
                SELECT column_name, column_type LIKE 'TIMESTAMP%%' AND column_name IN (
                    SELECT name FROM parquet_schema(%1$s) WHERE logical_type LIKE '%%NanoSeconds%%'),
                  column_type LIKE '%%TIME ZONE'
                FROM (DESCRIBE FROM read_parquet(%1$s, hive_partitioning = false))"""
                    .formatted(DuckDb.pattern(copy)))
            .stream()
            .map(
                row ->
                    new ParquetColumn(
                        row.get(0),
                        Boolean.parseBoolean(row.get(1)),
                        Boolean.parseBoolean(row.get(2))))
            .toList());
  }
}
