package aloft.repl.bytecode;

import aloft.repl.bytecode.NoteValue.Body;
import aloft.repl.bytecode.NoteValue.Lazy;
import aloft.repl.bytecode.NoteValue.Stored;
import aloft.repl.task.Scope;
import aloft.repl.task.Slot;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import scala.tools.asm.Opcodes;
import scala.tools.asm.Type;
import scala.tools.asm.tree.AbstractInsnNode;
import scala.tools.asm.tree.ClassNode;
import scala.tools.asm.tree.FieldInsnNode;
import scala.tools.asm.tree.MethodInsnNode;
import scala.tools.asm.tree.MethodNode;

/**
 * Turns one method's uses of the note's values into uses of slots. The method finds each slot once,
 * on entry, and keeps it in a local, so a loop pays nothing for the indirection.
 */
final class SlotAccess {
  private static final int NONE = -1;

  private final ClassNode owner;
  private final MethodNode method;
  private final SlotLayout layout;
  private final Map<NoteValue, Integer> locals = new LinkedHashMap<>();
  private int scopeLocal = NONE;

  SlotAccess(ClassNode owner, MethodNode method, SlotLayout layout) {
    this.owner = owner;
    this.method = method;
    this.layout = layout;
  }

  MethodNode method() {
    return method;
  }

  /** Rewrites the uses, and returns the values used. {@link #findSlots} must precede them. */
  Set<NoteValue> rewrite() {
    Lazy ownValue = layout.lazyValues.get(Member.of(owner, method));
    if (ownValue != null) {
      Type type = Type.getReturnType(method.desc);
      method.instructions.clear();
      method.localVariables = null;
      slot(ownValue)
          .load(0)
          .call(Slot.class, "force")
          .unbox(type)
          .returning(type)
          .insertAtStart(method);
    }
    for (AbstractInsnNode instruction : Code.of(method).toList()) {
      if (instruction instanceof FieldInsnNode access) {
        rewriteField(access);
      } else if (instruction instanceof MethodInsnNode call) {
        inlineAccessor(call);
      }
    }
    return locals.keySet();
  }

  /** Takes a scope from the stack, and puts each of the method's slots in its local. */
  Code findSlots() {
    Code code = new Code();
    locals.forEach(
        (value, local) ->
            code.add(Opcodes.DUP).constant(value.number()).call(Scope.class, "slot").store(local));
    return scopeLocal == NONE ? code.add(Opcodes.POP) : code.store(scopeLocal);
  }

  /** Puts the method's scope on the stack. */
  Code scope() {
    if (scopeLocal == NONE) {
      scopeLocal = method.maxLocals++;
    }
    return new Code().load(scopeLocal);
  }

  boolean usesScope() {
    return !locals.isEmpty() || scopeLocal != NONE;
  }

  private void rewriteField(FieldInsnNode access) {
    Member field = Member.of(access);
    NoteValue value =
        layout.fields.containsKey(field) ? layout.fields.get(field) : layout.lazyValues.get(field);
    Body body = layout.bodies.get(access.owner);
    if (value != null) {
      Type type = Type.getType(access.desc);
      boolean receiver = Code.hasReceiver(access);
      (Code.isWrite(access) ? write(value, type, receiver) : read(value, type, receiver))
          .replace(method, access);
    } else if (body != null
        && access.name.equals(ObjectRewriter.INSTANCE)
        && !access.owner.equals(owner.name)) {
      mention(body).insertAfter(method, access);
    }
  }

  /**
   * A mention of an object runs its body first. The object's own closures cannot exist before the
   * body has begun, and must not wait for its end, since the body may be waiting for them.
   */
  private Code mention(Body body) {
    return owner.name.startsWith(body.initializer().owner() + "$anon")
        ? slot(body).call(Slot.class, "get").add(Opcodes.POP)
        : new Code()
            .add(Opcodes.DUP)
            .add(slot(body))
            .add(Opcodes.SWAP)
            .call(Slot.class, "initialize");
  }

  private void inlineAccessor(MethodInsnNode call) {
    Stored value = layout.accessors.get(Member.of(call));
    if (value != null) {
      Type[] arguments = Type.getArgumentTypes(call.desc);
      (arguments.length == 0
              ? read(value, Type.getReturnType(call.desc), true)
              : write(value, arguments[0], true))
          .replace(method, call);
    }
  }

  private Code read(NoteValue value, Type type, boolean hasReceiver) {
    Code code = (hasReceiver ? new Code().add(Opcodes.POP) : new Code()).add(slot(value));
    code.call(Slot.class, "get");
    Optional<Member> content = cellContent(value, type);
    if (content.isEmpty()) {
      return code.unbox(type);
    }
    code.cast(Type.getObjectType(content.get().owner())).field(Opcodes.GETFIELD, content.get());
    return Code.isPrimitive(type) ? code : code.cast(type);
  }

  private Code write(NoteValue value, Type type, boolean hasReceiver) {
    Optional<Member> content = cellContent(value, type);
    Code code =
        content.isEmpty()
            ? new Code().box(type).add(slot(value)).add(Opcodes.SWAP).call(Slot.class, "set")
            : slot(value)
                .call(Slot.class, "get")
                .cast(Type.getObjectType(content.get().owner()))
                .tuckUnder(type)
                .field(Opcodes.PUTFIELD, content.get());
    return hasReceiver ? code.add(Opcodes.POP) : code;
  }

  private static Optional<Member> cellContent(NoteValue value, Type type) {
    String descriptor = (Code.isPrimitive(type) ? type : Code.OBJECT).getDescriptor();
    return value instanceof Stored stored
        ? stored.cell().map(cell -> new Member(Type.getInternalName(cell), "elem", descriptor))
        : Optional.empty();
  }

  private Code slot(NoteValue value) {
    return new Code().load(locals.computeIfAbsent(value, unused -> method.maxLocals++));
  }
}
