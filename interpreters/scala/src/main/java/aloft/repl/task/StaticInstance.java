package aloft.repl.task;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Guards the fields of the instance that a note's object has in its static field.
 *
 * <p>The driver keeps the object's values in those fields. A task keeps its own in slots, and
 * copies them to the fields where reflection may look for them. With a local master both share the
 * instance, so tasks stop copying once the driver has begun to build the object.
 */
public final class StaticInstance {
  private static final Map<Class<?>, StaticInstance> OF_CLASS = new ConcurrentHashMap<>();

  private final Class<?> type;
  private final AtomicBoolean claimed = new AtomicBoolean();
  private final Set<Field> copiedByTasks = new HashSet<>();
  private volatile boolean belongsToDriver;

  private StaticInstance(Class<?> type) {
    this.type = type;
  }

  static StaticInstance of(Class<?> type) {
    return OF_CLASS.computeIfAbsent(type, StaticInstance::new);
  }

  void runBody(Runnable body, boolean onDriver) {
    if (!onDriver) {
      body.run();
      return;
    }
    synchronized (this) {
      belongsToDriver = true;
      copiedByTasks.forEach(field -> clear(field, NoteObject.instanceOf(type)));
      copiedByTasks.clear();
    }
    boolean succeeded = false;
    try {
      body.run();
      succeeded = true;
    } finally {
      belongsToDriver = succeeded;
    }
  }

  /** Returns true to the first caller only, who may then keep the instance for itself. */
  boolean claim() {
    return !claimed.getAndSet(true);
  }

  void copyFromTask(Field field, @Nullable Object value) {
    if (belongsToDriver) {
      return;
    }
    // Outside the lock, since this may run the constructor of the object's superclass.
    NoteObject instance = NoteObject.instanceOf(type);
    synchronized (this) {
      // The instance is null while that constructor is still running.
      if (!belongsToDriver && instance != null) {
        copiedByTasks.add(field);
        write(field, instance, value);
      }
    }
  }

  /** Sets the field to null or zero. */
  static void clear(Field field, Object instance) {
    write(field, instance, Array.get(Array.newInstance(field.getType(), 1), 0));
  }

  static @Nullable Object read(Field field, Object instance) {
    try {
      return field.get(instance);
    } catch (IllegalAccessException failure) {
      throw new LinkageError(failure.getMessage(), failure);
    }
  }

  static void write(Field field, Object instance, @Nullable Object value) {
    try {
      field.set(instance, value);
    } catch (IllegalAccessException failure) {
      throw new LinkageError(failure.getMessage(), failure);
    }
  }
}
