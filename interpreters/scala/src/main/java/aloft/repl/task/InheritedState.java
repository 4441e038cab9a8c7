package aloft.repl.task;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The fields that an object inherits from classes. Those classes have other instances, so the
 * fields cannot be slots. Instead, reading this brings an executor's instance up to date.
 */
public final class InheritedState implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Tasks that are using an instance are left undisturbed while the driver's has not changed. */
  private static final Map<Class<?>, byte[]> APPLIED = new ConcurrentHashMap<>();

  private final Class<?> type;
  private final byte[] values;

  public InheritedState(NoteObject object) throws IOException {
    type = object.getClass();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new BareStream(bytes)) {
      for (Field field : fields()) {
        stream.writeObject(field.get(object));
      }
    } catch (IllegalAccessException failure) {
      throw new LinkageError(failure.getMessage(), failure);
    }
    values = bytes.toByteArray();
  }

  private List<Field> fields() {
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

  private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
    stream.defaultReadObject();
    // A task in the driver's JVM sees the original.
    if (!(type.getClassLoader() instanceof Driver) && !Arrays.equals(APPLIED.get(type), values)) {
      apply();
      APPLIED.put(type, values);
    }
  }

  private void apply() throws IOException, ClassNotFoundException {
    NoteObject object = NoteObject.instanceOf(type);
    try (ObjectInputStream stream = new NoteInputStream(values, type.getClassLoader())) {
      for (Field field : fields()) {
        field.set(object, stream.readObject());
      }
    } catch (IllegalAccessException failure) {
      throw new LinkageError(failure.getMessage(), failure);
    }
  }
}
