package aloft.repl.task;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The values that instances of one class can read. A class that can read any writes its shipment
 * after its own fields; there is one for each class, so a stream holds it once.
 *
 * <p>The serial form is a series of slot numbers, each with its content. The driver fills it as it
 * is written, so each job has the values of that moment.
 */
public final class Shipment implements Serializable {
  /** Writes the content of a stream. */
  public interface Writer {
    void write(ObjectOutputStream stream) throws IOException;
  }

  private static final long serialVersionUID = 1L;
  private static final int END = -1;

  private static final Map<Class<?>, Shipment> OF_CLASS = new ConcurrentHashMap<>();

  private final transient Class<?> type;

  private Shipment(Class<?> type) {
    this.type = type;
  }

  /** The {@code writeObject} of a class of the note. */
  public static void writeInstance(ObjectOutputStream stream, Class<?> type) throws IOException {
    stream.defaultWriteObject();
    stream.writeObject(OF_CLASS.computeIfAbsent(type, Shipment::new));
  }

  /** The {@code readObject} of a class of the note. */
  public static void readInstance(ObjectInputStream stream)
      throws IOException, ClassNotFoundException {
    stream.defaultReadObject();
    stream.readObject();
  }

  /** Adds a value, or what stands for it, to the shipment that is being written. */
  public static void add(ObjectOutputStream stream, int number, @Nullable Object content)
      throws IOException {
    stream.writeInt(number);
    stream.writeObject(content);
  }

  /** A shipment in a stream of its own. */
  public static byte[] writeApart(Writer values) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new ApartStream(bytes)) {
      values.write(stream);
      stream.writeInt(END);
    }
    return bytes.toByteArray();
  }

  static void readApart(byte[] bytes, ClassLoader loader, Scope scope)
      throws IOException, ClassNotFoundException {
    readValues(new NoteInputStream(bytes, loader), scope);
  }

  /** Whether an object that is written to the stream should bring its values. */
  static boolean takesObjectValues(ObjectOutputStream stream) {
    return !(stream instanceof ApartStream || stream instanceof BareStream);
  }

  static void writeValues(Class<?> type, ObjectOutputStream stream) throws IOException {
    if (type.getClassLoader() instanceof Driver
        && Scope.current().isDriver()
        && !(stream instanceof BareStream)) {
      ((Driver) type.getClassLoader()).ship(type, stream);
    }
  }

  private static void readValues(ObjectInputStream stream, Scope scope)
      throws IOException, ClassNotFoundException {
    for (int number = stream.readInt(); number != END; number = stream.readInt()) {
      Object content = stream.readObject();
      if (!scope.isDriver()) {
        scope.receive(number, content);
      }
    }
  }

  private void writeObject(ObjectOutputStream stream) throws IOException {
    stream.defaultWriteObject();
    writeValues(type, stream);
    stream.writeInt(END);
  }

  private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
    stream.defaultReadObject();
    readValues(stream, Scope.current());
  }

  private static final class ApartStream extends ObjectOutputStream {
    ApartStream(ByteArrayOutputStream bytes) throws IOException {
      super(bytes);
    }
  }
}
