package aloft.spark.catalog;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** The folder {@code _catalog} in a warehouse, which any number of workers may share. */
interface CatalogFolder {
  String NAME = "_catalog";

  /** Where it is, for messages. */
  Object folder();

  /** Empty before the first change. It needs no lock, as all the rest does. */
  String revision() throws IOException;

  void setRevision(String revision) throws IOException;

  /** Keeps other workers out until it is closed. */
  Closeable lock() throws IOException;

  List<String> names() throws IOException;

  byte[] read(String name) throws IOException;

  /** Whole or not at all. */
  void write(String name, byte[] content) throws IOException;

  void delete(String name) throws IOException;
}
