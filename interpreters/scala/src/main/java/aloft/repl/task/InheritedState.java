package aloft.repl.task;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The fields that the driver's instance of an object inherits from classes. A task makes its own
 * instance from them when it first uses the object.
 */
public final class InheritedState implements Initializer {
  private static final long serialVersionUID = 1L;

  private final byte[] values;

  public InheritedState(NoteObject object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new BareStream(bytes)) {
      for (Field field : fieldsOf(object.getClass())) {
        stream.writeObject(StaticInstance.read(field, object));
      }
    }
    values = bytes.toByteArray();
  }

  private static List<Field> fieldsOf(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    // Of the JDK's classes only exceptions get here, and each JVM makes their state for itself.
    for (Class<?> parent = type.getSuperclass();
        !parent.getName().matches("javax?\\..*");
        parent = parent.getSuperclass()) {
      for (Field field : parent.getDeclaredFields()) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
          field.setAccessible(true);
          fields.add(field);
        }
      }
    }
    fields.sort(Comparator.comparing(Field::toString));
    return fields;
  }

  @Override
  public void run(Slot slot, NoteObject owner) {
    Class<? extends NoteObject> type = owner.getClass();
    NoteObject copy = owner instanceof Throwable ? FromCode.construct(type) : allocate(type);
    // The values may refer to the object.
    slot.set(copy);
    try (ObjectInputStream stream = new NoteInputStream(values, type.getClassLoader())) {
      for (Field field : fieldsOf(type)) {
        StaticInstance.write(field, copy, stream.readObject());
      }
    } catch (IOException | ClassNotFoundException failure) {
      throw new IllegalStateException("An object of the note could not be copied", failure);
    }
  }

  /** Makes an instance without running a constructor, as deserialization does. */
  private static NoteObject allocate(Class<?> type) {
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      Field instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return (NoteObject)
          unsafe.getMethod("allocateInstance", Class.class).invoke(instance.get(null), type);
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError(type + " cannot be allocated", failure);
    }
  }
}
