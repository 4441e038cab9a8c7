package aloft.server.notes.format;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.CONTENT_TOO_LARGE;

import aloft.server.platform.HeapGuard;
import aloft.server.platform.Json;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;

/** Unpacks a {@code .dbc} archive, which is a ZIP file of notebooks in their folders. */
final class DatabricksArchive {
  private static final int MAX_ENTRIES = 10_000;
  static final int MAX_BYTES = (int) Math.min(Json.MAX_BYTES, HeapGuard.LARGEST);
  private static final String REMEDY = "Export fewer folders at a time, or clear their results.";

  /** One file of an archive. */
  static final class Entry {
    final String name;
    final byte[] content;

    Entry(String name, byte[] content) {
      this.name = name;
      this.content = content;
    }
  }

  private DatabricksArchive() {}

  /** Returns the files, but for the manifest and hidden ones. Nothing is written to disk. */
  static List<Entry> unpack(InputStream archive, String subject) throws IOException {
    List<Entry> entries = new ArrayList<>();
    int count = 0;
    int room = MAX_BYTES;
    try (ZipInputStream zip = new ZipInputStream(archive)) {
      for (ZipEntry next = zip.getNextEntry(); next != null; next = zip.getNextEntry()) {
        byte[] content = zip.readNBytes(room + 1);
        room -= content.length + next.getName().length();
        if (++count > MAX_ENTRIES || room < 0) {
          throw CONTENT_TOO_LARGE.because(
              "An archive can hold at most %d files, of %d MiB in all. %s"
                  .formatted(MAX_ENTRIES, MAX_BYTES >> 20, REMEDY));
        }
        String name = next.getName().replace('\\', '/');
        if (!name.matches("(?is).*/|(.*/)?(manifest\\.mf|\\.[^/]*)")) {
          entries.add(new Entry(name, content));
        }
      }
    } catch (ZipException | EOFException | IllegalArgumentException damaged) {
      throw BAD_REQUEST.because(
          "%s is a damaged archive (%s). Export it again."
              .formatted(subject, damaged.getMessage()));
    }
    if (count == 0) {
      throw BAD_REQUEST.because(subject + " is not a .dbc archive, which is a ZIP file.");
    }
    return entries;
  }
}
