package aloft.scalding.link;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes Scalding call Aloft's classes in the places where its own would give wrong results. */
final class Corrections {
  private static final String SCALDING = "com/twitter/scalding/";
  private static final String BACKEND = SCALDING + "typed/cascading_backend/CascadingBackend$";
  private static final String OWN = "aloft/scalding/planner/";
  private static final String RULES = "Lscala/collection/Seq;";
  private static final String FLOW = "Lcascading/flow/FlowDef;";
  private static final String THREADS = "Lscala/concurrent/ExecutionContext;";
  private static final String GROUPS = "L" + SCALDING + "typed/KeyedListLike;";
  private static final String JOIN = SCALDING + "typed/CoGrouped";
  private static final String PROCESS = "cascading/flow/FlowProcess";

  private Corrections() {}

  static void applyTo(ClassNode type) {
    for (MethodNode method : type.methods) {
      switch (type.name + "." + method.name) {
        case SCALDING + "CascadingLocal.newFlowConnector":
          replaceClass(
              method,
              "cascading/flow/local/LocalFlowConnector",
              "aloft/scalding/local/LocalConnector");
          break;
        case SCALDING + "CascadingMode.newWriter":
          replaceClass(
              method,
              SCALDING + "typed/cascading_backend/AsyncFlowDefRunner",
              OWN + "BatchingWriter");
          break;
        case SCALDING + "Execution.run":
          if (method.desc.contains(THREADS)) {
            adjustArgument(method, 3, OWN + "BatchingWriter", "markingSteps", THREADS);
          }
          break;
        case SCALDING + "RuntimeStats$.getFlowProcessForUniqueId":
          preferCurrentProcess(method);
          break;
        case SCALDING + "Stat$.apply":
          delegate(method, 1, call(OWN + "FlowStat", "create", method.desc));
          break;
        case SCALDING + "typed/TypedPipe.partition":
          String withPipe = "(L" + type.name + ";" + method.desc.substring(1);
          delegate(method, 0, call(OWN + "Partition", "split", withPipe));
          break;
        case SCALDING + "typed/CoGrouped.filterKeys":
        case SCALDING + "typed/IdentityReduce.filterKeys":
        case SCALDING + "typed/IdentityValueSortedReduce.filterKeys":
        case SCALDING + "typed/IteratorMappedReduce.filterKeys":
        case SCALDING + "typed/UnsortedIdentityReduce.filterKeys":
        case SCALDING + "typed/ValueSortedReduce.filterKeys":
          filterWholeGroups(method);
          break;
        case BACKEND + ".defaultOptimizationRules":
          adjustReturnedRules(method);
          break;
        case BACKEND + ".toPipe":
          adjustRulesForFlow(method, 3, "forConversion");
          break;
        case BACKEND + ".doWrites$1":
          adjustRulesForFlow(method, 2, "forWrites");
          break;
        case BACKEND + "CompilerCache.get":
          adjustArgument(method, 1, OWN + "Optimizer", "cacheKey", FLOW);
          break;
        default:
          break;
      }
    }
  }

  private static void replaceClass(MethodNode method, String original, String replacement) {
    for (AbstractInsnNode each : method.instructions) {
      if (each instanceof TypeInsnNode && ((TypeInsnNode) each).desc.equals(original)) {
        ((TypeInsnNode) each).desc = replacement;
      } else if (each instanceof MethodInsnNode && ((MethodInsnNode) each).owner.equals(original)) {
        ((MethodInsnNode) each).owner = replacement;
      }
    }
  }

  /** Scalding remembers only the latest flow with each id, although several may run at once. */
  private static void preferCurrentProcess(MethodNode method) {
    LabelNode unknown = new LabelNode();
    method.instructions.insert(
        listOf(
            call("aloft/mapreduce/task/CurrentProcess", "get", "()L" + PROCESS + ";"),
            new InsnNode(Opcodes.DUP),
            new JumpInsnNode(Opcodes.IFNULL, unknown),
            new InsnNode(Opcodes.ARETURN),
            unknown,
            new FrameNode(Opcodes.F_SAME1, 0, null, 1, new Object[] {PROCESS}),
            new InsnNode(Opcodes.POP)));
  }

  /**
   * Replaces the methods that are called through Scalding's interfaces. Each step also has one that
   * returns its own class, which Scalding calls only to drop all keys.
   */
  private static void filterWholeGroups(MethodNode method) {
    boolean ofJoin = method.desc.endsWith(")L" + JOIN + ";");
    if (ofJoin || method.desc.endsWith(")" + GROUPS)) {
      String descriptor = "(" + GROUPS + "Lscala/Function1;)" + GROUPS;
      delegate(method, 0, call(OWN + "KeyFilters", "ofGroups", descriptor));
    }
    if (ofJoin) {
      method.instructions.insertBefore(
          method.instructions.getLast(), new TypeInsnNode(Opcodes.CHECKCAST, JOIN));
    }
  }

  /** Replaces the body with a call that takes two of the method's variables, from the given one. */
  private static void delegate(MethodNode method, int firstVariable, MethodInsnNode call) {
    method.localVariables = null;
    method.instructions =
        listOf(
            new VarInsnNode(Opcodes.ALOAD, firstVariable),
            new VarInsnNode(Opcodes.ALOAD, firstVariable + 1),
            call,
            new InsnNode(Opcodes.ARETURN));
  }

  private static void adjustArgument(
      MethodNode method, int variable, String owner, String adjustment, String type) {
    method.instructions.insert(
        listOf(
            new VarInsnNode(Opcodes.ALOAD, variable),
            call(owner, adjustment, "(" + type + ")" + type),
            new VarInsnNode(Opcodes.ASTORE, variable)));
  }

  private static void adjustReturnedRules(MethodNode method) {
    for (AbstractInsnNode each : method.instructions.toArray()) {
      if (each.getOpcode() == Opcodes.ARETURN) {
        method.instructions.insertBefore(
            each, call(OWN + "Optimizer", "rules", "(" + RULES + ")" + RULES));
      }
    }
  }

  private static void adjustRulesForFlow(MethodNode method, int flowVariable, String adjustment) {
    for (AbstractInsnNode each : method.instructions.toArray()) {
      if (each instanceof MethodInsnNode
          && ((MethodInsnNode) each).name.equals("defaultOptimizationRules")) {
        method.instructions.insert(
            each,
            listOf(
                new VarInsnNode(Opcodes.ALOAD, flowVariable),
                call(OWN + "Optimizer", adjustment, "(" + RULES + FLOW + ")" + RULES)));
      }
    }
  }

  private static MethodInsnNode call(String owner, String name, String descriptor) {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, descriptor);
  }

  private static InsnList listOf(AbstractInsnNode... instructions) {
    InsnList list = new InsnList();
    for (AbstractInsnNode each : instructions) {
      list.add(each);
    }
    return list;
  }
}
