package aloft.repl.bytecode;

import aloft.repl.bytecode.NoteValue.Stored;
import aloft.repl.task.Slot;
import java.util.Optional;
import scala.tools.asm.Opcodes;
import scala.tools.asm.Type;

/** The code that reads and writes a value in its slot, given code that pushes the slot. */
final class SlotContent {
  private SlotContent() {}

  static Code read(NoteValue value, Type type, Code slot) {
    Code code = slot.call(Slot.class, "get");
    Optional<Member> content = cellContent(value, type);
    if (content.isEmpty()) {
      return code.unbox(type);
    }
    code.cast(Type.getObjectType(content.get().owner())).field(Opcodes.GETFIELD, content.get());
    return Code.isPrimitive(type) ? code : code.cast(type);
  }

  /** Takes the new value from the stack. */
  static Code write(NoteValue value, Type type, Code slot) {
    Optional<Member> content = cellContent(value, type);
    return content.isEmpty()
        ? new Code().box(type).add(slot).add(Opcodes.SWAP).call(Slot.class, "set")
        : slot.call(Slot.class, "get")
            .cast(Type.getObjectType(content.get().owner()))
            .tuckUnder(type)
            .field(Opcodes.PUTFIELD, content.get());
  }

  private static Optional<Member> cellContent(NoteValue value, Type type) {
    String descriptor = (Code.isPrimitive(type) ? type : Code.OBJECT).getDescriptor();
    return value instanceof Stored stored
        ? stored.cell().map(cell -> new Member(Type.getInternalName(cell), "elem", descriptor))
        : Optional.empty();
  }
}
