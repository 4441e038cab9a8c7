package aloft.server.store;

import aloft.server.common.Json;
import aloft.server.common.Refusal;
import aloft.server.store.Database.Sql;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A small collection of records by key, read from memory and written through to the database as
 * JSON. A change to such a record's components needs a migration of the database.
 */
public final class Documents<T> {
  private final Database database;
  private final String collection;
  private final Map<String, T> values = new ConcurrentHashMap<>();

  public Documents(Database database, String collection, Class<T> type) throws IOException {
    this.database = database;
    this.collection = collection;
    database.query(
        Sql.of("SELECT key, json FROM document WHERE collection = ?", collection),
        row -> values.put(row.getString(1), Json.MAPPER.readValue(row.getString(2), type)));
  }

  public Map<String, T> all() {
    return Map.copyOf(values);
  }

  public Optional<T> find(String key) {
    return Optional.ofNullable(values.get(key));
  }

  public synchronized void put(String key, T value) {
    String json = Json.MAPPER.writeValueAsString(value);
    write(Sql.of("REPLACE INTO document VALUES (?, ?, ?)", collection, key, json));
    values.put(key, value);
  }

  public synchronized void remove(String key) {
    if (values.containsKey(key)) {
      write(Sql.of("DELETE FROM document WHERE collection = ? AND key = ?", collection, key));
      values.remove(key);
    }
  }

  private void write(Sql statement) {
    try {
      database.update(List.of(statement));
    } catch (IOException failure) {
      throw Refusal.cannotStore(failure);
    }
  }
}
