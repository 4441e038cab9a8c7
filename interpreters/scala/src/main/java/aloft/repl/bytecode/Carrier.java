package aloft.repl.bytecode;

import aloft.repl.task.Scope;
import aloft.repl.task.Shipment;
import scala.tools.asm.Opcodes;
import scala.tools.asm.Type;
import scala.tools.asm.tree.ClassNode;
import scala.tools.asm.tree.FieldNode;
import scala.tools.asm.tree.LabelNode;
import scala.tools.asm.tree.MethodNode;
import scala.tools.asm.tree.TryCatchBlockNode;

/** Adds to a class whose instances can read the note's values what they need to find them. */
final class Carrier {
  private static final String WRITE = "writeObject";
  private static final String READ = "readObject";

  private final ClassNode type;
  private final Member origin;

  Carrier(ClassNode type) {
    this.type = type;
    origin = new Member(type.name, "$origin", Type.LONG_TYPE.getDescriptor());
  }

  /** A class with a serial form of its own keeps it, and tasks fetch the values that it reads. */
  void shipValues() {
    if (type.methods.stream().anyMatch(m -> m.name.equals(WRITE) || m.name.equals(READ))) {
      return;
    }
    new Code()
        .load(1)
        .constant(Type.getObjectType(type.name))
        .call(Shipment.class, "writeInstance")
        .add(Opcodes.RETURN)
        .define(type, Opcodes.ACC_PRIVATE, WRITE, "(Ljava/io/ObjectOutputStream;)V");
    new Code()
        .load(1)
        .call(Shipment.class, "readInstance")
        .add(Opcodes.RETURN)
        .define(type, Opcodes.ACC_PRIVATE, READ, "(Ljava/io/ObjectInputStream;)V");
  }

  /** Has each instance keep the scope in which it was made or read. */
  void rememberOrigin() {
    int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC;
    type.fields.add(new FieldNode(access, origin.name(), origin.descriptor(), null, null));
    for (MethodNode method : type.methods) {
      if (method.name.equals("<init>")
          || (method.name + method.desc).equals(READ + "(Ljava/io/ObjectInputStream;)V")) {
        new Code()
            .load(0)
            .call(Scope.class, "current")
            .call(Scope.class, "id")
            .field(Opcodes.PUTFIELD, origin)
            .insertAtStart(method);
      }
    }
  }

  /**
   * The start of a method that runs in its instance's scope, which it leaves on the stack:
   *
   * <pre>
   * scope = Scope.withId(origin);
   * if (!Scope.isResident(scope)) {
   *   previous = Scope.enter(scope);
   *   if (previous != null) try { return thisMethod(arguments); } finally { Scope.leave(previous); }
   *   scope = Scope.current();
   * }
   * </pre>
   */
  Code enterOrigin(MethodNode method) {
    int previous = method.maxLocals++;
    LabelNode call = new LabelNode();
    LabelNode returned = new LabelNode();
    LabelNode threw = new LabelNode();
    LabelNode stay = new LabelNode();
    LabelNode found = new LabelNode();
    method.tryCatchBlocks.add(0, new TryCatchBlockNode(call, returned, threw, null));

    Code code = new Code().load(0).field(Opcodes.GETFIELD, origin).call(Scope.class, "withId");
    code.add(Opcodes.DUP).call(Scope.class, "isResident").jump(Opcodes.IFNE, found);
    code.call(Scope.class, "enter").add(Opcodes.DUP).store(previous).jump(Opcodes.IFNULL, stay);
    code.add(call).loadReceiverAndArguments(method.desc);
    code.call(Opcodes.INVOKESPECIAL, Member.of(type, method)).add(returned);
    code.load(previous).call(Scope.class, "leave").returning(Type.getReturnType(method.desc));
    code.add(threw).load(previous).call(Scope.class, "leave").add(Opcodes.ATHROW);
    return code.add(stay).call(Scope.class, "current").add(found);
  }
}
