package aloft.spark.names;

import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A view of a session's settings that tells its observers which keys are read and written. Spark
 * holds this map's lock while it iterates, so every change takes that lock too.
 */
final class ObservedSettings extends AbstractMap<String, String> {
  private final Map<String, String> settings;
  private final Consumer<String> onRead;
  private final Consumer<String> onWrite;

  ObservedSettings(
      Map<String, String> settings, Consumer<String> onRead, Consumer<String> onWrite) {
    this.settings = settings;
    this.onRead = onRead;
    this.onWrite = onWrite;
  }

  @Override
  public Set<Entry<String, String>> entrySet() {
    return settings.entrySet();
  }

  @Override
  public boolean containsKey(Object key) {
    return settings.containsKey(key);
  }

  @Override
  public @Nullable String get(Object key) {
    onRead.accept(String.valueOf(key));
    return settings.get(key);
  }

  @Override
  public synchronized @Nullable String put(String key, String value) {
    onWrite.accept(key);
    return settings.put(key, value);
  }

  @Override
  public synchronized @Nullable String remove(Object key) {
    onWrite.accept(String.valueOf(key));
    return settings.remove(key);
  }

  @Override
  public synchronized void clear() {
    settings.keySet().forEach(onWrite);
    settings.clear();
  }
}
