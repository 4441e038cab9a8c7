package aloft.repl.bytecode;

import java.util.Optional;
import scala.Enumeration;
import scala.tools.asm.Opcodes;
import scala.tools.asm.Type;
import scala.tools.asm.tree.ClassNode;

/**
 * Spark's encoders decode an enumeration with a static {@code withName}, in a class that the
 * compiler makes only for an object at the top of a file. This makes it for one in a paragraph.
 */
final class EnumerationMirror {
  private EnumerationMirror() {}

  static Optional<ClassNode> of(ClassNode object, Hierarchy hierarchy) {
    String name = object.name.substring(0, object.name.length() - "$".length());
    if (!hierarchy.extendsClass(object.name, Enumeration.class) || hierarchy.isNoteClass(name)) {
      return Optional.empty();
    }
    ClassNode mirror = new ClassNode();
    mirror.visit(
        object.version, Opcodes.ACC_PUBLIC, name, null, Code.OBJECT.getInternalName(), null);
    String descriptor =
        Type.getMethodDescriptor(Type.getType(Enumeration.Value.class), Type.getType(String.class));
    new Code()
        .instanceOf(object.name)
        .load(0)
        .call(Enumeration.class, "withName")
        .returning(Code.OBJECT)
        .define(mirror, Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, "withName", descriptor);
    return Optional.of(mirror);
  }
}
