package aloft.repl.task;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/** The serial form of a {@link NoteObject}, which is read back as the reader's own instance. */
public final class ObjectReference implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Class<?> type;
  private final int instanceSlot;

  /** The slot is as {@link NoteObject#instanceIn} takes it. */
  public ObjectReference(Class<?> type, int instanceSlot) {
    this.instanceSlot = instanceSlot;
    this.type = type;
  }

  /**
   * The object's values go in a stream of their own. One of them may hold the object, and in this
   * stream it would be read back as the reference, which is not resolved until they all are.
   */
  private void writeObject(ObjectOutputStream stream) throws IOException {
    stream.defaultWriteObject();
    boolean carriesValues = Shipment.takesObjectValues(stream) && Scope.current().isDriver();
    stream.writeObject(
        carriesValues ? Shipment.writeApart(apart -> Shipment.writeValues(type, apart)) : null);
  }

  private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
    stream.defaultReadObject();
    byte[] values = (byte[]) stream.readObject();
    if (values != null) {
      Shipment.readApart(values, type.getClassLoader(), Scope.current());
    }
  }

  private Object readResolve() {
    return NoteObject.instanceIn(Scope.current(), type, instanceSlot);
  }
}
