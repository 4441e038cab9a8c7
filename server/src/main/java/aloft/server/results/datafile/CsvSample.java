package aloft.server.results.datafile;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.results.datafile.FileLayout.TextEncoding;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The start of a text file, copied as UTF-8 to where DuckDB may read it.
 *
 * @param rows how many rows are certainly complete, or -1 if the sample is the whole file
 * @param firstLines those that may come before a header
 */
record CsvSample(Path file, TextEncoding encoding, long rows, List<String> firstLines) {
  private static final int MAX_CHARACTERS = 64 << 20;
  private static final int BUFFER_CHARACTERS = 1 << 16;
  private static final int FIRST_LINES = 100;

  /** The encoding that the file's byte-order mark names, or UTF-8 if it has none. */
  static TextEncoding markedEncoding(FileChannel source) throws IOException {
    ByteBuffer start = ByteBuffer.allocate(Integer.BYTES);
    source.read(start, 0);
    int mark = start.getInt(0);
    if (mark >>> 16 == 0xFFFE || mark >>> 16 == 0xFEFF) {
      return TextEncoding.UTF_16;
    }
    return mark >>> 8 == 0xEFBBBF ? TextEncoding.UTF_8_WITH_BOM : TextEncoding.UTF_8;
  }

  /** Reads the file from after its byte-order mark, and fails on bytes that are not text. */
  static Reader reader(FileChannel source, TextEncoding encoding) throws IOException {
    Charset charset =
        switch (encoding) {
          case UTF_8, UTF_8_WITH_BOM -> UTF_8;
          case UTF_16 -> UTF_16;
          case LATIN_1, WINDOWS_1252 -> Charset.forName("windows-1252");
        };
    source.position(encoding == TextEncoding.UTF_8_WITH_BOM ? 3 : 0);
    return new InputStreamReader(Channels.newInputStream(source), charset.newDecoder());
  }

  static CsvSample take(FileChannel source, Path file) throws IOException {
    TextEncoding marked = markedEncoding(source);
    if (marked != TextEncoding.UTF_8) {
      return copy(source, marked, file);
    }
    try {
      return copy(source, TextEncoding.UTF_8, file);
    } catch (CharacterCodingException notUnicode) {
      return copy(source, TextEncoding.LATIN_1, file);
    }
  }

  private static CsvSample copy(FileChannel source, TextEncoding encoding, Path file)
      throws IOException {
    Reader text = reader(source, encoding);
    char[] buffer = new char[BUFFER_CHARACTERS];
    long copied = 0;
    long lines = 0;
    TextEncoding found = encoding;
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int count; copied < MAX_CHARACTERS && (count = text.read(buffer)) > 0; copied += count) {
        String part = new String(buffer, 0, count);
        lines += part.chars().filter(each -> each == '\n').count();
        if (found == TextEncoding.LATIN_1 && part.chars().anyMatch(each -> each > 0xFF)) {
          found = TextEncoding.WINDOWS_1252;
        }
        // A sample ends with a whole line.
        int end = copied + count < MAX_CHARACTERS ? count : part.lastIndexOf('\n') + 1;
        out.write(part, 0, end);
      }
    }
    try (BufferedReader reader = Files.newBufferedReader(file)) {
      // The last line may end inside quotes, and a row may take several lines.
      long rows = copied < MAX_CHARACTERS ? -1 : Math.max(1, lines / 2);
      return new CsvSample(file, found, rows, reader.lines().limit(FIRST_LINES).toList());
    }
  }
}
