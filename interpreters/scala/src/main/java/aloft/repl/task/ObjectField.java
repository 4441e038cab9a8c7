package aloft.repl.task;

import java.io.Serializable;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * A field of a note's object, and the way between its value and the content of a slot. It holds the
 * name of the class, because serializing the class itself would initialize it.
 */
public final class ObjectField implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String className;
  private final String name;
  private final @Nullable Class<?> cell;
  private final int instanceSlot;
  private transient volatile @Nullable Field resolved;

  /**
   * @param cell null unless the field is a var
   * @param instanceSlot as {@link NoteObject#instanceIn} takes it
   */
  public ObjectField(String className, String name, @Nullable Class<?> cell, int instanceSlot) {
    this.className = className;
    this.name = name;
    this.cell = cell;
    this.instanceSlot = instanceSlot;
  }

  /** The driver's value, in the form that a task's slot holds it. */
  public @Nullable Object read(ClassLoader loader) {
    Field field = resolve(loader);
    Object value = StaticInstance.read(field, instanceIn(Scope.driver(), field));
    return cell == null ? value : Cells.holding(cell, value);
  }

  /** Lets go of the driver's value. */
  public void clear(ClassLoader loader) {
    Field field = resolve(loader);
    StaticInstance.clear(field, instanceIn(Scope.driver(), field));
  }

  void copyFromTask(Scope task, @Nullable Object content) {
    Field field = resolve(task.loader());
    Object value = cell == null || content == null ? content : Cells.contentOf(content);
    // A value that leads back to itself is first read as a serialization proxy, and then again.
    if (value != null && !field.getType().isPrimitive() && !field.getType().isInstance(value)) {
      return;
    }
    if (instanceSlot == Slot.NONE) {
      StaticInstance.of(field.getDeclaringClass()).copyFromTask(field, value);
      return;
    }
    NoteObject instance = instanceIn(task, field);
    // The instance is null while the constructor of its superclass is running.
    if (instance != null) {
      StaticInstance.write(field, instance, value);
    }
  }

  private NoteObject instanceIn(Scope scope, Field field) {
    return NoteObject.instanceIn(scope, field.getDeclaringClass(), instanceSlot);
  }

  private Field resolve(ClassLoader loader) {
    Field field = resolved;
    if (field == null) {
      try {
        field = Class.forName(className, false, loader).getDeclaredField(name);
      } catch (ReflectiveOperationException failure) {
        throw new LinkageError(className + " has no field " + name, failure);
      }
      field.setAccessible(true);
      resolved = field;
    }
    return field;
  }
}
