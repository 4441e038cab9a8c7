package aloft.repl.bytecode;

import aloft.repl.bytecode.NoteValue.Body;
import aloft.repl.bytecode.NoteValue.Stored;
import aloft.repl.task.Slot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which slots stand for what, over all paragraphs so far. */
final class SlotLayout {
  final Map<Integer, NoteValue> byNumber = new HashMap<>();

  /** The fields that became slots, and their plain getters and setters. */
  final Map<Member, Stored> fields = new HashMap<>();

  final Map<Member, Stored> accessors = new HashMap<>();

  /** Each lazy val, by its getter and by the field that held it. */
  final Map<Member, NoteValue.Lazy> lazyValues = new HashMap<>();

  /** By the object's class. An object with nothing to run and no state has none. */
  final Map<String, Body> bodies = new HashMap<>();

  /** The vals and vars of each object that has a body, by the object's class. */
  final Map<String, List<Stored>> fieldsOfObjects = new HashMap<>();

  /** Null unless a val, var or lazy val was compiled to this field. */
  @Nullable NoteValue inField(Member field) {
    return fields.containsKey(field) ? fields.get(field) : lazyValues.get(field);
  }

  /** As {@link aloft.repl.task.NoteObject#instanceIn} takes it. */
  int instanceSlotOf(String object) {
    Body body = bodies.get(object);
    return body == null ? Slot.NONE : body.instanceSlot();
  }

  List<Stored> fieldsOf(String object) {
    return fieldsOfObjects.getOrDefault(object, List.of());
  }

  <T extends NoteValue> T add(T value) {
    byNumber.put(value.number(), value);
    return value;
  }
}
