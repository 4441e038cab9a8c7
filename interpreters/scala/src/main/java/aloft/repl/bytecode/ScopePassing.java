package aloft.repl.bytecode;

import aloft.repl.task.Scope;
import java.util.HashSet;
import java.util.Set;
import scala.tools.asm.Opcodes;
import scala.tools.asm.Type;
import scala.tools.asm.tree.ClassNode;
import scala.tools.asm.tree.MethodInsnNode;
import scala.tools.asm.tree.MethodNode;

/**
 * Has the note's code hand its scope to the objects' methods that it calls, as a last argument.
 * Looking the scope up by thread costs several times what a small function does.
 */
final class ScopePassing {
  private final Set<Member> takers = new HashSet<>();

  void add(Member method) {
    takers.add(method);
  }

  boolean takesScope(Member method) {
    return takers.contains(method);
  }

  void passToCallees(SlotAccess caller) {
    for (MethodInsnNode call : Code.of(caller.method(), MethodInsnNode.class).toList()) {
      if (takesScope(Member.of(call))) {
        caller.scope().insertBefore(caller.method(), call);
        call.desc = withScope(call.desc);
      }
    }
  }

  /**
   * Adds the parameter, and a method with the old signature for all other callers. Returns the code
   * that puts the argument on the stack, after which the method may reuse its local.
   */
  static Code receive(ClassNode owner, MethodNode method) {
    String declared = method.desc;
    method.desc = withScope(declared);
    MethodNode entry =
        new Code()
            .loadReceiverAndArguments(declared)
            .call(Scope.class, "current")
            .call(Opcodes.INVOKESPECIAL, Member.of(owner, method))
            .returning(Type.getReturnType(declared))
            .define(owner, method.access, method.name, declared);
    entry.signature = method.signature;
    entry.visibleAnnotations = method.visibleAnnotations;
    method.signature = null;
    method.visibleAnnotations = null;
    method.parameters = null;
    method.access = (method.access & ~Opcodes.ACC_VARARGS) | Opcodes.ACC_SYNTHETIC;
    return new Code().load(entry.maxLocals);
  }

  private static String withScope(String descriptor) {
    return descriptor.replace(")", Type.getDescriptor(Scope.class) + ")");
  }
}
