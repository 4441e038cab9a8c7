package aloft.repl.bytecode;

import aloft.repl.task.Cancellation;
import java.util.HashSet;
import java.util.Set;
import scala.tools.asm.Opcodes;
import scala.tools.asm.tree.AbstractInsnNode;
import scala.tools.asm.tree.JumpInsnNode;
import scala.tools.asm.tree.LabelNode;
import scala.tools.asm.tree.MethodNode;

/** Has a method look for a cancel on entry and on each turn of a loop. */
final class CancelChecks {
  private CancelChecks() {}

  /** A class whose initializer throws is lost for good, so a cancel waits for that to end. */
  static void addTo(MethodNode method) {
    if (method.instructions.size() == 0 || method.name.equals("<clinit>")) {
      return;
    }
    Set<LabelNode> passed = new HashSet<>();
    for (AbstractInsnNode instruction : Code.of(method).toList()) {
      if (instruction instanceof LabelNode label) {
        passed.add(label);
      } else if (instruction instanceof JumpInsnNode jump && passed.contains(jump.label)) {
        new Code().call(Cancellation.class, "check").insertBefore(method, jump);
      }
    }
    if (!method.name.equals("<init>") && !Code.has(method.access, Opcodes.ACC_BRIDGE)) {
      new Code().call(Cancellation.class, "check").insertAtStart(method);
    }
  }
}
