package aloft.repl.bytecode;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.stream.Stream;
import scala.runtime.BoxesRunTime;
import scala.tools.asm.Opcodes;
import scala.tools.asm.Type;
import scala.tools.asm.tree.AbstractInsnNode;
import scala.tools.asm.tree.ClassNode;
import scala.tools.asm.tree.FieldInsnNode;
import scala.tools.asm.tree.InsnList;
import scala.tools.asm.tree.InsnNode;
import scala.tools.asm.tree.JumpInsnNode;
import scala.tools.asm.tree.LabelNode;
import scala.tools.asm.tree.LdcInsnNode;
import scala.tools.asm.tree.MethodInsnNode;
import scala.tools.asm.tree.MethodNode;
import scala.tools.asm.tree.TypeInsnNode;
import scala.tools.asm.tree.VarInsnNode;

/** Builds a run of instructions. The compiler's copy of ASM comes without such helpers. */
final class Code {
  static final Type OBJECT = Type.getType(Object.class);

  private final InsnList instructions = new InsnList();

  /** A copy of the method's instructions, so that the method can be edited along the way. */
  static Stream<AbstractInsnNode> of(MethodNode method) {
    return Arrays.stream(method.instructions.toArray());
  }

  static <T extends AbstractInsnNode> Stream<T> of(MethodNode method, Class<T> kind) {
    return of(method).filter(kind::isInstance).map(kind::cast);
  }

  static boolean has(int access, int flag) {
    return (access & flag) != 0;
  }

  static boolean isWrite(FieldInsnNode access) {
    return access.getOpcode() == Opcodes.PUTFIELD || access.getOpcode() == Opcodes.PUTSTATIC;
  }

  static boolean hasReceiver(FieldInsnNode access) {
    return access.getOpcode() == Opcodes.GETFIELD || access.getOpcode() == Opcodes.PUTFIELD;
  }

  Code add(AbstractInsnNode instruction) {
    instructions.add(instruction);
    return this;
  }

  Code add(Code more) {
    instructions.add(more.instructions);
    return this;
  }

  Code add(int opcode) {
    return add(new InsnNode(opcode));
  }

  Code constant(Object value) {
    return add(new LdcInsnNode(value));
  }

  Code load(int local) {
    return add(new VarInsnNode(Opcodes.ALOAD, local));
  }

  Code loadReceiverAndArguments(String descriptor) {
    load(0);
    int local = 1;
    for (Type argument : Type.getArgumentTypes(descriptor)) {
      add(new VarInsnNode(argument.getOpcode(Opcodes.ILOAD), local));
      local += argument.getSize();
    }
    return this;
  }

  Code store(int local) {
    return add(new VarInsnNode(Opcodes.ASTORE, local));
  }

  Code jump(int opcode, LabelNode target) {
    return add(new JumpInsnNode(opcode, target));
  }

  Code field(int opcode, Member field) {
    return add(new FieldInsnNode(opcode, field.owner(), field.name(), field.descriptor()));
  }

  /** Pushes the static instance of a Scala object. */
  Code instanceOf(String object) {
    String descriptor = Type.getObjectType(object).getDescriptor();
    return field(Opcodes.GETSTATIC, new Member(object, ObjectRewriter.INSTANCE, descriptor));
  }

  Code call(int opcode, Member method) {
    return add(new MethodInsnNode(opcode, method.owner(), method.name(), method.descriptor()));
  }

  /** Calls the class's one public method of that name. */
  Code call(Class<?> owner, String name) {
    Method method =
        Arrays.stream(owner.getMethods())
            .filter(candidate -> candidate.getName().equals(name))
            .findFirst()
            .orElseThrow();
    return call(
        Modifier.isStatic(method.getModifiers()) ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL,
        new Member(Type.getInternalName(owner), name, Type.getMethodDescriptor(method)));
  }

  Code cast(Type type) {
    return add(new TypeInsnNode(Opcodes.CHECKCAST, type.getInternalName()));
  }

  Code discard(Type type) {
    return add(type.getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
  }

  /** Moves the reference on top of the stack to below the value beneath it. */
  Code tuckUnder(Type value) {
    return value.getSize() == 2 ? add(Opcodes.DUP_X2).add(Opcodes.POP) : add(Opcodes.SWAP);
  }

  Code box(Type type) {
    if (!isPrimitive(type)) {
      return this;
    }
    Class<?> box = MethodType.fromMethodDescriptorString("()" + type, null).wrap().returnType();
    return call(BoxesRunTime.class, "boxTo" + box.getSimpleName());
  }

  /** Null becomes zero, which is what a val reads as before it is assigned. */
  Code unbox(Type type) {
    if (type.getSort() == Type.VOID) {
      return add(Opcodes.POP);
    }
    return isPrimitive(type) ? call(BoxesRunTime.class, "unboxTo" + scalaName(type)) : cast(type);
  }

  Code returning(Type type) {
    return add(type.getOpcode(Opcodes.IRETURN));
  }

  static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }

  /** {@code Int} for {@code int}, and so on. */
  static String scalaName(Type primitive) {
    String name = primitive.getClassName();
    return Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }

  void insertAtStart(MethodNode method) {
    method.instructions.insert(instructions);
  }

  void insertBefore(MethodNode method, AbstractInsnNode place) {
    method.instructions.insertBefore(place, instructions);
  }

  void insertAfter(MethodNode method, AbstractInsnNode place) {
    method.instructions.insert(place, instructions);
  }

  void replace(MethodNode method, AbstractInsnNode old) {
    insertBefore(method, old);
    method.instructions.remove(old);
  }

  /** Adds a method made of this code, in place of any that has the same signature. */
  MethodNode define(ClassNode owner, int access, String name, String descriptor) {
    MethodNode method = new MethodNode(access, name, descriptor, null, null);
    method.instructions = instructions;
    method.maxLocals = Type.getArgumentsAndReturnSizes(descriptor) >> 2;
    owner.methods.removeIf(old -> old.name.equals(name) && old.desc.equals(descriptor));
    owner.methods.add(method);
    return method;
  }
}
