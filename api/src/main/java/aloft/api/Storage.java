package aloft.api;

import java.io.IOException;
import java.util.List;

/** The file systems that an engine reads and writes, as {@code dbutils.fs} offers them. */
public interface Storage {
  /** How much {@link #head} reads unless it is told otherwise. */
  int HEAD_BYTES = 65_536;

  /** A file or a folder. A folder's path and name end with a slash. */
  record Entry(String path, String name, long size, long modificationTime) {}

  /** Lists a folder by name, or else the one file. */
  List<Entry> list(String path) throws IOException;

  /** Returns the start of a file, read as UTF-8. */
  String head(String path, int maxBytes) throws IOException;

  void put(String path, String contents, boolean overwrite) throws IOException;

  void copy(String from, String to, boolean recurse) throws IOException;

  void move(String from, String to, boolean recurse) throws IOException;

  /** Returns false if there was nothing to remove. */
  boolean remove(String path, boolean recurse) throws IOException;

  void makeFolders(String path) throws IOException;

  /** Returns a listing as a table with a row for each entry. */
  static Table table(List<Entry> entries, int limit) {
    TableBuilder table =
        new TableBuilder(
            List.of(
                new Table.Column("path", Table.Kind.TEXT, "string"),
                new Table.Column("name", Table.Kind.TEXT, "string"),
                new Table.Column("size", Table.Kind.NUMBER, "bigint"),
                new Table.Column("modificationTime", Table.Kind.NUMBER, "bigint")),
            limit);
    for (Entry each : entries) {
      if (!table.add(
          new String[] {each.path, each.name, "" + each.size, "" + each.modificationTime})) {
        break;
      }
    }
    return table.build();
  }
}
