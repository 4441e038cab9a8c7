package aloft.repl.bytecode;

import scala.tools.asm.tree.ClassNode;
import scala.tools.asm.tree.FieldInsnNode;
import scala.tools.asm.tree.FieldNode;
import scala.tools.asm.tree.MethodInsnNode;
import scala.tools.asm.tree.MethodNode;

/** A method or field, named as in a class file. */
public record Member(String owner, String name, String descriptor) {
  static Member of(ClassNode owner, MethodNode method) {
    return new Member(owner.name, method.name, method.desc);
  }

  static Member of(ClassNode owner, FieldNode field) {
    return new Member(owner.name, field.name, field.desc);
  }

  static Member of(MethodInsnNode call) {
    return new Member(call.owner, call.name, call.desc);
  }

  static Member of(FieldInsnNode access) {
    return new Member(access.owner, access.name, access.desc);
  }

  Member in(String otherOwner) {
    return new Member(otherOwner, name, descriptor);
  }

  String signature() {
    return name + descriptor;
  }
}
