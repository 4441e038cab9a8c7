package aloft.repl.bytecode;

import aloft.repl.bytecode.NoteValue.Stored;
import aloft.repl.task.Slot;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import scala.tools.asm.Opcodes;
import scala.tools.asm.Type;
import scala.tools.asm.tree.ClassNode;
import scala.tools.asm.tree.LabelNode;
import scala.tools.asm.tree.VarInsnNode;

/**
 * Generates the static methods through which code uses an object's fields. On the driver they use
 * the field itself, and in a task its slot. They are in a class of their own, so that code which
 * lists the object's methods does not meet them.
 */
final class FieldAccessors {
  private static final Type SLOT = Type.getType(Slot.class);

  private FieldAccessors() {}

  /** Takes the object and the value's slot. */
  static Member getter(NoteValue value) {
    Member field = value.field().orElseThrow();
    return accessor(
        field, Type.getMethodDescriptor(typeOf(field), Type.getObjectType(field.owner()), SLOT));
  }

  /** Takes the object, the new value and the value's slot. */
  static Member setter(NoteValue value) {
    Member field = value.field().orElseThrow();
    return accessor(
        field,
        Type.getMethodDescriptor(
            Type.VOID_TYPE, Type.getObjectType(field.owner()), typeOf(field), SLOT));
  }

  private static Member accessor(Member field, String descriptor) {
    return new Member(classFor(field.owner()), field.name(), descriptor);
  }

  private static String classFor(String object) {
    return object + "$fields";
  }

  private static Type typeOf(Member field) {
    return Type.getType(field.descriptor());
  }

  /** Empty if the object has no fields with slots. */
  static Optional<ClassNode> of(ClassNode object, SlotLayout layout) {
    List<NoteValue> values =
        object.fields.stream()
            .flatMap(field -> Stream.ofNullable(layout.inField(Member.of(object, field))))
            .toList();
    if (values.isEmpty()) {
      return Optional.empty();
    }
    ClassNode accessors = new ClassNode();
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC;
    accessors.visit(
        object.version, access, classFor(object.name), null, Code.OBJECT.getInternalName(), null);
    for (NoteValue value : values) {
      define(accessors, setter(value), writing(value));
      if (value instanceof Stored) {
        define(accessors, getter(value), reading(value));
      }
    }
    return Optional.of(accessors);
  }

  private static void define(ClassNode owner, Member method, Code code) {
    code.define(owner, Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, method.name(), method.descriptor());
  }

  private static Code reading(NoteValue value) {
    Member field = value.field().orElseThrow();
    Type type = typeOf(field);
    int slot = 1;
    LabelNode inTask = new LabelNode();
    Code code = begin(field, slot, inTask).load(0).field(Opcodes.GETFIELD, field);
    // The slot throws if the session has been closed, and the field cleared.
    code.load(slot).call(Slot.class, "get").add(Opcodes.POP).returning(type);
    return code.add(inTask)
        .add(SlotContent.read(value, type, new Code().load(slot)))
        .returning(type);
  }

  private static Code writing(NoteValue value) {
    Member field = value.field().orElseThrow();
    Type type = typeOf(field);
    int slot = 1 + type.getSize();
    LabelNode inSlot = new LabelNode();
    Code code = begin(field, slot, inSlot).load(0).add(argument(type));
    code.field(Opcodes.PUTFIELD, field);
    // A lazy val is read from its slot on the driver too.
    if (value instanceof Stored) {
      code.load(slot).call(Slot.class, "markAssigned").add(Opcodes.RETURN);
    }
    code.add(inSlot).add(argument(type)).add(SlotContent.write(value, type, new Code().load(slot)));
    if (value instanceof Stored stored && stored.cell().isPresent()) {
      code.load(slot).call(Slot.class, "markAssigned");
    }
    return code.add(Opcodes.RETURN);
  }

  private static Code argument(Type type) {
    return new Code().add(new VarInsnNode(type.getOpcode(Opcodes.ILOAD), 1));
  }

  /** Sees to it that the object's body has begun, and jumps unless this is the driver's scope. */
  private static Code begin(Member field, int slot, LabelNode inTask) {
    Code code = new Code().load(slot).instanceOf(field.owner()).call(Slot.class, "initializeOwner");
    return code.load(slot).call(Slot.class, "isDriver").jump(Opcodes.IFEQ, inTask);
  }
}
