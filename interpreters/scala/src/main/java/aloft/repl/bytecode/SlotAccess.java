package aloft.repl.bytecode;

import aloft.repl.bytecode.NoteValue.Body;
import aloft.repl.bytecode.NoteValue.Lazy;
import aloft.repl.bytecode.NoteValue.Stored;
import aloft.repl.task.Scope;
import aloft.repl.task.Slot;
import java.util.LinkedHashMap;
import java.util.Map;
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
    NoteValue value = layout.inField(Member.of(access));
    Body body = layout.bodies.get(access.owner);
    if (value != null) {
      Type type = Type.getType(access.desc);
      boolean receiver = Code.hasReceiver(access);
      (Code.isWrite(access) ? write(value, type, receiver) : read(value, type, receiver))
          .replace(method, access);
    } else if (body != null
        && access.name.equals(ObjectRewriter.INSTANCE)
        && !Code.isWrite(access)) {
      mention(body).insertAfter(method, access);
    }
  }

  /**
   * Follows the reading of an object's static instance. A mention of an object runs its body first.
   * The object's own code cannot run before the body has begun, and must not wait for its end,
   * since the body may be waiting for that code.
   */
  private Code mention(Body body) {
    String object = body.initializer().owner();
    boolean isOwn = owner.name.equals(object);
    boolean isOwnClosure = owner.name.startsWith(object + "$anon");
    if (body.instanceSlot() != Slot.NONE) {
      return slot(body)
          .add(Opcodes.SWAP)
          .call(Slot.class, isOwn || isOwnClosure ? "instanceSoFar" : "instance")
          .cast(Type.getObjectType(object));
    }
    if (isOwn) {
      return new Code();
    }
    return isOwnClosure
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
    if (value instanceof Stored && value.field().isPresent()) {
      Code receiver = hasReceiver ? new Code() : instanceWith(value.field().get());
      return receiver.add(slot(value)).call(Opcodes.INVOKESTATIC, FieldAccessors.getter(value));
    }
    Code code = hasReceiver ? new Code().add(Opcodes.POP) : new Code();
    return code.add(SlotContent.read(value, type, slot(value)));
  }

  private Code write(NoteValue value, Type type, boolean hasReceiver) {
    if (value.field().isPresent()) {
      Code receiver = hasReceiver ? new Code() : instanceWith(value.field().get()).tuckUnder(type);
      return receiver.add(slot(value)).call(Opcodes.INVOKESTATIC, FieldAccessors.setter(value));
    }
    Code code = SlotContent.write(value, type, slot(value));
    return hasReceiver ? code.add(Opcodes.POP) : code;
  }

  /** The constructor of a superclass may call a method before the static instance is assigned. */
  private Code instanceWith(Member field) {
    if (field.owner().equals(owner.name) && !Code.has(method.access, Opcodes.ACC_STATIC)) {
      return new Code().load(0);
    }
    Body body = layout.bodies.get(field.owner());
    Code shared = new Code().instanceOf(field.owner());
    return body == null ? shared : shared.add(mention(body));
  }

  private Code slot(NoteValue value) {
    return new Code().load(locals.computeIfAbsent(value, unused -> method.maxLocals++));
  }
}
