package aloft.repl.bytecode;

import aloft.repl.bytecode.NoteValue.Body;
import aloft.repl.bytecode.NoteValue.Deferred;
import aloft.repl.bytecode.NoteValue.Inheritance;
import aloft.repl.bytecode.NoteValue.Lazy;
import aloft.repl.bytecode.NoteValue.Stored;
import aloft.repl.compiler.ParagraphCompiler;
import aloft.repl.task.Initializer;
import aloft.repl.task.NoteObject;
import aloft.repl.task.ObjectReference;
import aloft.repl.task.Scope;
import aloft.repl.task.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import scala.Enumeration;
import scala.reflect.NameTransformer;
import scala.tools.asm.Opcodes;
import scala.tools.asm.Type;
import scala.tools.asm.tree.AbstractInsnNode;
import scala.tools.asm.tree.ClassNode;
import scala.tools.asm.tree.FieldInsnNode;
import scala.tools.asm.tree.FieldNode;
import scala.tools.asm.tree.JumpInsnNode;
import scala.tools.asm.tree.LabelNode;
import scala.tools.asm.tree.LineNumberNode;
import scala.tools.asm.tree.MethodInsnNode;
import scala.tools.asm.tree.MethodNode;
import scala.tools.asm.tree.TypeInsnNode;
import scala.tools.asm.tree.VarInsnNode;

/**
 * Makes a {@link NoteObject} of a paragraph's wrapper or of an object in it. Its values get slots
 * and its body becomes a method, so that loading it on an executor runs none of it.
 */
final class ObjectRewriter {
  static final String INSTANCE = "MODULE$";
  static final String BODY = "$run";

  private final ClassNode type;
  private final Hierarchy hierarchy;
  private final SlotLayout layout;
  private final List<Deferred> deferred = new ArrayList<>();

  ObjectRewriter(ClassNode type, Hierarchy hierarchy, SlotLayout layout) {
    this.type = type;
    this.hierarchy = hierarchy;
    this.layout = layout;
  }

  /** Objects inside classes and methods have no static instance. They are ordinary values. */
  static boolean isObject(ClassNode type) {
    return type.fields.stream().anyMatch(field -> field.name.equals(INSTANCE));
  }

  void rewrite() {
    if (hierarchy.extendsClass(type.name, Enumeration.class)) {
      keepEnumeration();
    } else {
      MethodNode body = extractBody();
      defineLazyValues();
      List<FieldNode> fields =
          type.fields.stream()
              .filter(ObjectRewriter::isState)
              .filter(field -> !layout.lazyValues.containsKey(Member.of(type, field)))
              .toList();
      Inheritance inheritance = inheritance();
      boolean matters = !fields.isEmpty() || inheritance != Inheritance.NONE || hasEffects(body);
      Optional<Body> evaluation =
          matters && !isWrapper() ? Optional.of(defineBody(body, inheritance)) : Optional.empty();
      List<Stored> stored =
          fields.stream().map(field -> defineStored(field, body, evaluation)).toList();
      evaluation.ifPresent(own -> link(own, stored));
      keepFieldsOfObject();
      type.methods.forEach(this::findAccessor);
    }
    type.interfaces.add(Type.getInternalName(NoteObject.class));
    addEvaluate();
    addWriteReplace();
    if (layout.instanceSlotOf(type.name) != Slot.NONE) {
      addEquality();
    }
  }

  /**
   * An enumeration finds its values by reflection and compares them by identity, so each JVM builds
   * it as a program would. That gives the same everywhere unless it has a var.
   */
  private void keepEnumeration() {
    if (type.methods.stream().anyMatch(m -> m.name.endsWith("_$eq") && !isTraitValSetter(m))) {
      defineBody(
          new Code().add(Opcodes.RETURN).define(type, Opcodes.ACC_PUBLIC, BODY, "()V"),
          Inheritance.ENUMERATION);
    }
  }

  private boolean isWrapper() {
    return ownName().isEmpty();
  }

  /**
   * Libraries such as Gson look for an object's values in its instance fields, as spark-shell has
   * them. Their {@link FieldAccessors} are in another class, so they cannot be private or final.
   */
  private void keepFieldsOfObject() {
    if (isWrapper()) {
      type.fields.removeIf(ObjectRewriter::isState);
    }
    type.fields.stream()
        .filter(ObjectRewriter::isState)
        .forEach(
            field ->
                field.access &= ~(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL));
  }

  private void link(Body body, List<Stored> fields) {
    layout.fieldsOfObjects.put(type.name, fields);
    fields.forEach(field -> Scope.driver().slot(field.number()).defineField(body.number()));
    Scope.driver()
        .slot(body.number())
        .defineBody(
            body.inheritance() == Inheritance.NONE
                ? Initializer.FromCode.BODY
                : Initializer.FromCode.CONSTRUCTOR_AND_BODY);
  }

  private static boolean isTraitValSetter(MethodNode method) {
    return method.name.contains("$_setter_$");
  }

  private static boolean isState(FieldNode field) {
    return !field.name.equals(INSTANCE) && field.value == null;
  }

  /** The body follows the instance's assignment: in the constructor on 2.12, static on 2.13. */
  private MethodNode extractBody() {
    for (MethodNode initializer : type.methods) {
      for (FieldInsnNode access : Code.of(initializer, FieldInsnNode.class).toList()) {
        if (Code.isWrite(access) && access.name.equals(INSTANCE)) {
          return splitAfter(initializer, access);
        }
      }
    }
    throw new IllegalStateException(type.name + " never assigns its instance");
  }

  private MethodNode splitAfter(MethodNode initializer, AbstractInsnNode last) {
    // The body has no line number of its own until its line changes.
    LabelNode start = new LabelNode();
    Code moved = new Code().add(start);
    Code.of(initializer)
        .takeWhile(instruction -> !instruction.equals(last))
        .filter(LineNumberNode.class::isInstance)
        .reduce((earlier, later) -> later)
        .ifPresent(line -> moved.add(new LineNumberNode(((LineNumberNode) line).line, start)));
    while (last.getNext() != null) {
      AbstractInsnNode next = last.getNext();
      initializer.instructions.remove(next);
      moved.add(next);
    }
    new Code().add(Opcodes.RETURN).insertAfter(initializer, last);
    int visibility = isWrapper() ? Opcodes.ACC_PUBLIC : Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC;
    int access = visibility | (initializer.access & Opcodes.ACC_STATIC);
    MethodNode body = moved.define(type, access, BODY, "()V");
    body.maxLocals = initializer.maxLocals;
    body.maxStack = initializer.maxStack;
    body.tryCatchBlocks =
        new ArrayList<>(
            initializer.tryCatchBlocks.stream()
                .filter(block -> body.instructions.contains(block.start))
                .toList());
    initializer.tryCatchBlocks.removeAll(body.tryCatchBlocks);
    initializer.localVariables = null;
    return body;
  }

  /** Every case object initializes {@code Product}, which does nothing. */
  private boolean hasEffects(MethodNode body) {
    return Code.of(body, MethodInsnNode.class).anyMatch(call -> !call.owner.equals("scala/Product"))
        || Code.of(body, FieldInsnNode.class).anyMatch(access -> !access.owner.equals(type.name))
        || Code.of(body, JumpInsnNode.class).findAny().isPresent();
  }

  private Inheritance inheritance() {
    // An exception's own state is its message and its trace, which each JVM may make for itself.
    List<String> stateful =
        hierarchy.superclasses(type.superName).stream()
            .filter(parent -> !parent.equals(Type.getInternalName(Throwable.class)))
            .filter(hierarchy::declaresFields)
            .toList();
    if (stateful.isEmpty()) {
      return Inheritance.NONE;
    }
    return hierarchy.extendsClass(type.name, Throwable.class)
            || stateful.stream().allMatch(hierarchy::hasPlainFields)
        ? Inheritance.PLAIN
        : Inheritance.OPAQUE;
  }

  private Body defineBody(MethodNode method, Inheritance inheritance) {
    Body body =
        layout.add(
            new Body(Scope.driver().define(), ownName(), Member.of(type, method), inheritance));
    layout.bodies.put(type.name, body);
    deferred.add(body);
    return body;
  }

  private void defineLazyValues() {
    for (LazyMembers members : LazyMembers.findAll(type)) {
      Lazy value =
          layout.add(
              new Lazy(
                  Scope.driver().define(),
                  nameOf(members.getter().name),
                  Member.of(type, members.initializer()),
                  members.isTransient(),
                  members.field().filter(field -> !isWrapper())));
      layout.lazyValues.put(Member.of(type, members.getter()), value);
      members.field().ifPresent(field -> layout.lazyValues.put(field, value));
      members.removeBookkeeping(type);
      deferred.add(value);
    }
  }

  private Stored defineStored(FieldNode field, MethodNode body, Optional<Body> evaluation) {
    Optional<Class<?>> cell =
        Code.has(field.access, Opcodes.ACC_FINAL) ? Optional.empty() : Optional.of(cellFor(field));
    Stored value =
        layout.add(
            new Stored(
                Scope.driver().define(),
                nameOf(field.name),
                Code.has(field.access, Opcodes.ACC_TRANSIENT),
                cell,
                evaluation,
                evaluation.map(own -> Member.of(type, field))));
    layout.fields.put(Member.of(type, field), value);
    // A task is sent the cells of an object's vars, and the driver has the fields instead.
    cell.filter(cellClass -> isWrapper())
        .ifPresent(
            cellClass ->
                new Code()
                    .call(Scope.class, "current")
                    .constant(value.number())
                    .call(Scope.class, "slot")
                    .call(cellClass, "zero")
                    .call(Slot.class, "set")
                    .insertAtStart(body));
    return value;
  }

  private Class<?> cellFor(FieldNode field) {
    Type content = Type.getType(field.desc);
    return hierarchy.library(
        "scala/runtime/"
            + (Code.has(field.access, Opcodes.ACC_VOLATILE) ? "Volatile" : "")
            + (Code.isPrimitive(content) ? Code.scalaName(content) : "Object")
            + "Ref");
  }

  /** Callers use the slot in place of a method that only gets or sets it. */
  private void findAccessor(MethodNode method) {
    List<AbstractInsnNode> steps =
        Code.of(method)
            .filter(step -> step.getOpcode() >= 0)
            .filter(step -> !(step instanceof VarInsnNode load && load.var == 0))
            .toList();
    boolean gets = steps.size() == 2;
    boolean sets = steps.size() == 3 && steps.get(0) instanceof VarInsnNode;
    if ((gets || sets) && steps.get(steps.size() - 2) instanceof FieldInsnNode access) {
      Stored value = layout.fields.get(Member.of(access));
      String descriptor = sets ? "(" + access.desc + ")V" : "()" + access.desc;
      if (value != null && Code.isWrite(access) == sets && method.desc.equals(descriptor)) {
        layout.accessors.put(Member.of(type, method), value);
      }
    }
  }

  private void addEvaluate() {
    Code code = new Code();
    for (Deferred value : deferred) {
      LabelNode next = new LabelNode();
      code.load(1).call(Slot.class, "number").constant(value.number());
      code.jump(Opcodes.IF_ICMPNE, next);
      if (isStatic(value.initializer())) {
        code.call(Opcodes.INVOKESTATIC, value.initializer());
      } else {
        code.load(0).call(Opcodes.INVOKESPECIAL, value.initializer());
      }
      code.add(Opcodes.RETURN).add(next);
    }
    String descriptor = Type.getMethodDescriptor(Type.VOID_TYPE, Type.getType(Slot.class));
    code.add(Opcodes.RETURN).define(type, Opcodes.ACC_PUBLIC, "evaluate", descriptor);
  }

  private boolean isStatic(Member member) {
    return type.methods.stream()
        .anyMatch(m -> Member.of(type, m).equals(member) && Code.has(m.access, Opcodes.ACC_STATIC));
  }

  /** A cached row may hold another scope's instance, and it has to match this scope's. */
  private void addEquality() {
    String equals = "(Ljava/lang/Object;)Z";
    if (!hierarchy.overrides(type.name, "equals" + equals)) {
      new Code()
          .load(1)
          .add(new TypeInsnNode(Opcodes.INSTANCEOF, type.name))
          .returning(Type.BOOLEAN_TYPE)
          .define(type, Opcodes.ACC_PUBLIC, "equals", equals);
    }
    if (!hierarchy.overrides(type.name, "hashCode()I")) {
      new Code()
          .constant(ownName().hashCode())
          .returning(Type.INT_TYPE)
          .define(type, Opcodes.ACC_PUBLIC, "hashCode", "()I");
    }
  }

  private void addWriteReplace() {
    String reference = Type.getInternalName(ObjectReference.class);
    new Code()
        .add(new TypeInsnNode(Opcodes.NEW, reference))
        .add(Opcodes.DUP)
        .constant(Type.getObjectType(type.name))
        .constant(layout.instanceSlotOf(type.name))
        .call(Opcodes.INVOKESPECIAL, new Member(reference, "<init>", "(Ljava/lang/Class;I)V"))
        .returning(Code.OBJECT)
        .define(type, Opcodes.ACC_PRIVATE, "writeReplace", Type.getMethodDescriptor(Code.OBJECT));
  }

  /** {@code Outer.Inner} for {@code $paragraph7/$body$Outer$Inner$}; empty for the wrapper. */
  private String ownName() {
    String path = type.name.substring(type.name.indexOf(ParagraphCompiler.WrapperName()));
    String[] parts = NameTransformer.decode(path).split("\\$");
    return String.join(".", List.of(parts).subList(2, parts.length));
  }

  /** The compiler puts its owner's name before a private member that another class uses. */
  private String nameOf(String member) {
    String name = NameTransformer.decode(member).replaceFirst(".*\\$\\$", "").strip();
    return ownName().isEmpty() ? name : ownName() + "." + name;
  }
}
