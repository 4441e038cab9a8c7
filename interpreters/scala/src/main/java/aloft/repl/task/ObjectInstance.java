package aloft.repl.task;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Guards the fields of this JVM's one instance of a note's object.
 *
 * <p>The driver keeps the object's values in those fields. A task keeps its own in slots, and
 * copies them to the fields where reflection may look for them. With a local master both share the
 * instance, so tasks stop copying once the driver has begun to build the object.
 */
public final class ObjectInstance {
  private static final Map<Class<?>, ObjectInstance> OF_CLASS = new ConcurrentHashMap<>();

  private final Class<?> type;
  private final ReentrantLock runningOnce = new ReentrantLock();
  private final Set<Field> copiedByTasks = new HashSet<>();
  private volatile boolean belongsToDriver;
  private boolean hasRunOnce;

  private ObjectInstance(Class<?> type) {
    this.type = type;
  }

  static ObjectInstance of(Class<?> type) {
    return OF_CLASS.computeIfAbsent(type, ObjectInstance::new);
  }

  void runBody(Runnable body, boolean onDriver) {
    if (!onDriver) {
      body.run();
      return;
    }
    synchronized (this) {
      belongsToDriver = true;
      copiedByTasks.forEach(this::clear);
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

  /** Returns false, and runs nothing, if the driver or a task has already run the body here. */
  boolean runBodyOnce(Runnable body, boolean onDriver) throws InterruptedException {
    runningOnce.lockInterruptibly();
    try {
      if (hasRunOnce) {
        if (onDriver) {
          belongsToDriver = true;
        }
        return false;
      }
      runBody(body, onDriver);
      hasRunOnce = true;
      return true;
    } finally {
      runningOnce.unlock();
    }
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
  void clear(Field field) {
    write(field, NoteObject.instanceOf(type), Array.get(Array.newInstance(field.getType(), 1), 0));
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
