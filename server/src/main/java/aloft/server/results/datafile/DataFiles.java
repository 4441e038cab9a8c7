package aloft.server.results.datafile;

import static aloft.server.platform.ApiException.Reason.TABLE_QUERY_FAILED;
import static aloft.server.platform.ApiException.Reason.UNPROCESSABLE_CONTENT;

import aloft.server.platform.ApiException;
import aloft.server.platform.Json;
import aloft.server.results.datafile.FileLayout.JsonLayout;
import aloft.server.results.datafile.FileLayout.TextEncoding;
import aloft.server.results.table.DuckDb;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.util.IO;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Finds the layout of a data file. A file that cannot be read is refused with the cause. */
public final class DataFiles {
  public static final List<String> EXTENSIONS =
      List.of("csv", "tsv", "parquet", "json", "jsonl", "ndjson", "xlsx");

  private static final int MEGABYTES = 512;

  /** Each sniffer has a DuckDB of its own, so they take turns. */
  private static final Semaphore SNIFFING = new Semaphore(1, true);

  private DataFiles() {}

  /** A workbook has to be converted first. The scratch folder is made, and removed afterwards. */
  public static FileLayout layoutOf(String extension, FileChannel content, Path scratch)
      throws IOException {
    return switch (extension) {
      case "csv", "tsv", "parquet" -> askDuckDb(extension.equals("parquet"), content, scratch);
      case "json", "jsonl", "ndjson" -> json(content);
      default ->
          throw UNPROCESSABLE_CONTENT.because(
              "Its name has to end in one of ." + String.join(", .", EXTENSIONS) + ".");
    };
  }

  private static FileLayout askDuckDb(boolean parquet, FileChannel content, Path scratch)
      throws IOException {
    SNIFFING.acquireUninterruptibly();
    try (DuckDb database = new DuckDb(Files.createDirectories(scratch), MEGABYTES, 1)) {
      Path sample = scratch.resolve(parquet ? "footer.parquet" : "sample.csv");
      return parquet
          ? ParquetFooter.layout(database, content, sample)
          : new CsvSniffer(database, CsvSample.take(content, sample)).layout();
    } catch (ApiException failure) {
      String advice =
          "Check that every row has the same number of fields and the same line end, and that"
              + " every quote is closed. ";
      throw failure.reason() == TABLE_QUERY_FAILED
          ? UNPROCESSABLE_CONTENT.because(
              (parquet ? "" : advice)
                  + "DuckDB says: "
                  + failure.getMessage().replaceFirst(".*Error: ", "").replace(scratch + "/", ""))
          : failure;
    } catch (CharacterCodingException unknown) {
      throw UNPROCESSABLE_CONTENT.because("It is not text in a known encoding. Save it as UTF-8.");
    } finally {
      SNIFFING.release();
      IO.delete(scratch);
    }
  }

  /** Whether the language would misread the file's encoding, and so needs a copy in UTF-8. */
  public static boolean needsUtf8Copy(ReaderCode language, FileLayout layout, FileChannel content)
      throws IOException {
    if (layout instanceof FileLayout.CsvLayout csv) {
      return csv.encoding() == TextEncoding.WINDOWS_1252
          && language != ReaderCode.PANDAS
          && language != ReaderCode.R;
    }
    TextEncoding marked = CsvSample.markedEncoding(content);
    return marked == TextEncoding.UTF_16
        || (marked == TextEncoding.UTF_8_WITH_BOM && language == ReaderCode.DUCKDB);
  }

  /** Copies a file in any of the known encodings. */
  public static void saveAsUtf8(Path source, Path target) throws IOException {
    try (FileChannel content = FileChannel.open(source)) {
      try {
        saveAsUtf8(content, CsvSample.markedEncoding(content), target);
      } catch (CharacterCodingException notUnicode) {
        saveAsUtf8(content, TextEncoding.WINDOWS_1252, target);
      }
    }
  }

  private static void saveAsUtf8(FileChannel content, TextEncoding encoding, Path target)
      throws IOException {
    try (Writer out = Files.newBufferedWriter(target)) {
      CsvSample.reader(content, encoding).transferTo(out);
    }
  }

  private static JsonLayout json(FileChannel content) {
    try (JsonParser parser = Json.scanner(Channels.newInputStream(content))) {
      JsonToken first = parser.nextToken();
      if (first == JsonToken.START_ARRAY) {
        return JsonLayout.ARRAY;
      } else if (first != JsonToken.START_OBJECT) {
        throw UNPROCESSABLE_CONTENT.because("It holds neither an array nor objects.");
      }
      int line = parser.currentLocation().getLineNr();
      parser.skipChildren();
      if (parser.currentLocation().getLineNr() == line) {
        return JsonLayout.LINES;
      }
      return parser.nextToken() == null ? JsonLayout.OBJECT : JsonLayout.OBJECTS;
    } catch (JacksonException invalid) {
      throw UNPROCESSABLE_CONTENT.because("It is not JSON. " + invalid.getOriginalMessage());
    }
  }
}
