package aloft.repl.bytecode;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import scala.tools.asm.Opcodes;
import scala.tools.asm.Type;
import scala.tools.asm.tree.AbstractInsnNode;
import scala.tools.asm.tree.ClassNode;
import scala.tools.asm.tree.FieldInsnNode;
import scala.tools.asm.tree.MethodInsnNode;
import scala.tools.asm.tree.MethodNode;
import scala.tools.asm.tree.analysis.Analyzer;
import scala.tools.asm.tree.analysis.AnalyzerException;
import scala.tools.asm.tree.analysis.BasicInterpreter;
import scala.tools.asm.tree.analysis.BasicValue;

/**
 * An escape analysis: finds the objects that a method passes on, stores or returns, as opposed to
 * those that it only calls. Whatever receives one may read all of its fields by reflection.
 */
final class Escapes extends BasicInterpreter {
  /** A reference to an object of the note, or to an instance of a class that one may extend. */
  private static final class Tracked extends BasicValue {
    Tracked(String type) {
      super(Type.getObjectType(type));
    }
  }

  private final SlotLayout layout;
  private final boolean tracksThis;
  private final Set<String> escaping = new HashSet<>();

  private Escapes(SlotLayout layout, boolean tracksThis) {
    super(Opcodes.ASM7);
    this.layout = layout;
    this.tracksThis = tracksThis;
  }

  /** The classes of the references that escape. */
  static Set<String> of(ClassNode owner, MethodNode method, SlotLayout layout) {
    boolean mayBeObject =
        !layout.fieldsOf(owner.name).isEmpty() || !Code.has(owner.access, Opcodes.ACC_FINAL);
    Escapes analysis =
        new Escapes(layout, mayBeObject && !Code.has(method.access, Opcodes.ACC_STATIC));
    if (analysis.tracksThis || Code.of(method).anyMatch(analysis::pushesObject)) {
      // The methods that the rewriting adds have no maximum yet, and need no more than this.
      method.maxStack = Math.max(method.maxStack, 4);
      try {
        new Analyzer<>(analysis).analyze(owner.name, method);
      } catch (AnalyzerException failure) {
        throw new IllegalStateException(owner.name + "." + method.name + " is malformed", failure);
      }
    }
    return analysis.escaping;
  }

  private boolean pushesObject(AbstractInsnNode instruction) {
    return instruction instanceof FieldInsnNode access
        && access.getOpcode() == Opcodes.GETSTATIC
        && access.name.equals(ObjectRewriter.INSTANCE)
        && !layout.fieldsOf(access.owner).isEmpty();
  }

  private void escape(BasicValue value) {
    if (value instanceof Tracked) {
      escaping.add(value.getType().getInternalName());
    }
  }

  @Override
  public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
    return tracksThis && local == 0 ? new Tracked(type.getInternalName()) : newValue(type);
  }

  @Override
  public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
    return pushesObject(instruction)
        ? new Tracked(((FieldInsnNode) instruction).owner)
        : super.newOperation(instruction);
  }

  @Override
  public BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue value)
      throws AnalyzerException {
    if (instruction.getOpcode() == Opcodes.CHECKCAST) {
      return value;
    }
    if (instruction.getOpcode() == Opcodes.ARETURN
        || (instruction instanceof FieldInsnNode access
            && Code.isWrite(access)
            && !access.name.equals(ObjectRewriter.INSTANCE))) {
      escape(value);
    }
    return super.unaryOperation(instruction, value);
  }

  @Override
  public BasicValue binaryOperation(
      AbstractInsnNode instruction, BasicValue target, BasicValue value) throws AnalyzerException {
    if (instruction.getOpcode() == Opcodes.PUTFIELD) {
      escape(value);
    }
    return super.binaryOperation(instruction, target, value);
  }

  @Override
  public BasicValue ternaryOperation(
      AbstractInsnNode instruction, BasicValue array, BasicValue index, BasicValue value)
      throws AnalyzerException {
    escape(value);
    return super.ternaryOperation(instruction, array, index, value);
  }

  @Override
  public BasicValue naryOperation(AbstractInsnNode instruction, List<? extends BasicValue> values)
      throws AnalyzerException {
    // A trait's own methods are called through static ones, such as $init$, that take the receiver.
    boolean hasReceiver =
        instruction instanceof MethodInsnNode call
            && (call.getOpcode() != Opcodes.INVOKESTATIC || (call.itf && call.name.endsWith("$")));
    values.stream().skip(hasReceiver ? 1 : 0).forEach(this::escape);
    return super.naryOperation(instruction, values);
  }

  @Override
  public BasicValue merge(BasicValue first, BasicValue second) {
    if (first.equals(second) || !first.isReference() || !second.isReference()) {
      return super.merge(first, second);
    }
    escape(first);
    escape(second);
    return BasicValue.REFERENCE_VALUE;
  }
}
