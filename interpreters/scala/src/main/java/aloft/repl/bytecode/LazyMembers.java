package aloft.repl.bytecode;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import scala.tools.asm.Opcodes;
import scala.tools.asm.Type;
import scala.tools.asm.tree.AbstractInsnNode;
import scala.tools.asm.tree.ClassNode;
import scala.tools.asm.tree.FieldInsnNode;
import scala.tools.asm.tree.InsnNode;
import scala.tools.asm.tree.MethodInsnNode;
import scala.tools.asm.tree.MethodNode;
import scala.tools.asm.tree.VarInsnNode;

/**
 * What the compiler makes of a lazy val: a getter that tests a bit, and an initializer that sets
 * the bit and the field under the object's monitor.
 *
 * @param field absent if the value is of type {@code Unit}
 */
record LazyMembers(
    MethodNode getter, MethodNode initializer, Optional<Member> field, boolean isTransient) {
  private static final String BITMAP = "bitmap$";

  static List<LazyMembers> findAll(ClassNode owner) {
    List<LazyMembers> found = new ArrayList<>();
    for (MethodNode initializer : owner.methods) {
      if (initializer.name.endsWith("$lzycompute")) {
        MethodNode getter = callerOf(owner, initializer);
        List<Member> fields = Code.of(getter, FieldInsnNode.class).map(Member::of).toList();
        found.add(
            new LazyMembers(
                getter,
                initializer,
                fields.stream().filter(field -> !field.name().startsWith(BITMAP)).findFirst(),
                fields.stream().anyMatch(field -> field.name().startsWith(BITMAP + "trans$"))));
      }
    }
    return found;
  }

  private static MethodNode callerOf(ClassNode owner, MethodNode callee) {
    Member wanted = Member.of(owner, callee);
    return owner.methods.stream()
        .filter(
            method ->
                Code.of(method, MethodInsnNode.class).map(Member::of).anyMatch(wanted::equals))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Leaves the initializer only evaluating and assigning. The slot knows whether that has happened,
   * and has a lock of its own, since the one object's monitor would be shared by all scopes.
   */
  void removeBookkeeping(ClassNode owner) {
    owner.fields.removeIf(declared -> declared.name.startsWith(BITMAP));
    List<AbstractInsnNode> locking = monitorInstructions();
    int unlocked = initializer.instructions.indexOf(locking.get(locking.size() - 1));
    // Once unlocked, the compiler nulls private fields that only this lazy val reads. A task that
    // evaluates it again would need them.
    List<FieldInsnNode> needless =
        Code.of(initializer, FieldInsnNode.class)
            .filter(
                access ->
                    access.name.startsWith(BITMAP)
                        || (Code.isWrite(access)
                            && initializer.instructions.indexOf(access) > unlocked))
            .toList();
    needless.forEach(access -> neutralized(access).replace(initializer, access));
    locking.forEach(lock -> initializer.instructions.set(lock, new InsnNode(Opcodes.POP)));
  }

  /** The first monitor entered is the compiler's. Any other is in the user's code. */
  private List<AbstractInsnNode> monitorInstructions() {
    List<AbstractInsnNode> all =
        Code.of(initializer)
            .filter(
                step ->
                    step.getOpcode() == Opcodes.MONITORENTER
                        || step.getOpcode() == Opcodes.MONITOREXIT)
            .toList();
    int monitor = ((VarInsnNode) all.get(0).getPrevious()).var;
    return all.stream()
        .filter(step -> step.getPrevious() instanceof VarInsnNode local && local.var == monitor)
        .toList();
  }

  /** A write does nothing, and a read gives no bits. */
  private static Code neutralized(FieldInsnNode access) {
    Type type = Type.getType(access.desc);
    Code code = new Code();
    if (Code.isWrite(access)) {
      code.discard(type);
    }
    if (Code.hasReceiver(access)) {
      code.add(Opcodes.POP);
    }
    return Code.isWrite(access)
        ? code
        : code.add(type.getSize() == 2 ? Opcodes.LCONST_0 : Opcodes.ICONST_0);
  }
}
