package aloft.spark.names;

import aloft.spark.versions.Internals;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import scala.collection.mutable.HashMap;

/**
 * Observes the Scala hash maps in which Spark keeps a session's functions and variables. Java's
 * compiler rejects every subclass of such a map, so this class generates one.
 */
final class ObservedMaps {
  private static final String NAME = "aloft/spark/names/ObservedMap";
  private static final String PARENT = "scala/collection/mutable/HashMap";
  private static final String CONSUMER = "java/util/function/Consumer";
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final Class<?> TYPE = generate();

  private ObservedMaps() {}

  /**
   * Replaces the map in a field with a copy that tells the observers of each key that is looked up,
   * and of each that is put or removed.
   */
  @SuppressWarnings("unchecked") // The generated class extends HashMap.
  static <K> void observe(Object owner, String field, Consumer<K> onRead, Consumer<K> onWrite) {
    HashMap<K, Object> observed;
    try {
      observed = (HashMap<K, Object>) TYPE.getConstructor().newInstance();
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException("Cannot create a map for stale marks", failure);
    }
    HashMap<K, Object> original = Internals.read(owner, field);
    Internals.write(observed, "onWrite", (Consumer<K>) copied -> {});
    original.iterator().foreach(entry -> observed.put(entry._1(), entry._2()));
    Internals.write(observed, "onRead", onRead);
    Internals.write(observed, "onWrite", onWrite);
    Internals.write(owner, field, observed);
  }

  private static Class<?> generate() {
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    type.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, NAME, null, PARENT, null);
    type.visitField(Opcodes.ACC_PUBLIC, "onRead", "L" + CONSUMER + ";", null, null);
    type.visitField(Opcodes.ACC_PUBLIC, "onWrite", "L" + CONSUMER + ";", null, null);
    MethodVisitor constructor = type.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, PARENT, "<init>", "()V", false);
    constructor.visitInsn(Opcodes.RETURN);
    constructor.visitMaxs(0, 0);
    override(type, "get", 1, "onRead");
    override(type, "put", 2, "onWrite");
    override(type, "remove", 1, "onWrite");
    try {
      return MethodHandles.lookup().defineClass(type.toByteArray());
    } catch (IllegalAccessException failure) {
      throw new IllegalStateException("Cannot define " + NAME, failure);
    }
  }

  /** Adds a method that gives its first argument to an observer, and then calls the parent's. */
  private static void override(ClassWriter type, String name, int arguments, String observer) {
    String descriptor = "(" + OBJECT.repeat(arguments) + ")Lscala/Option;";
    MethodVisitor method = type.visitMethod(Opcodes.ACC_PUBLIC, name, descriptor, null, null);
    method.visitVarInsn(Opcodes.ALOAD, 0);
    method.visitFieldInsn(Opcodes.GETFIELD, NAME, observer, "L" + CONSUMER + ";");
    method.visitVarInsn(Opcodes.ALOAD, 1);
    method.visitMethodInsn(Opcodes.INVOKEINTERFACE, CONSUMER, "accept", "(" + OBJECT + ")V", true);
    for (int slot = 0; slot <= arguments; slot++) {
      method.visitVarInsn(Opcodes.ALOAD, slot);
    }
    method.visitMethodInsn(Opcodes.INVOKESPECIAL, PARENT, name, descriptor, false);
    method.visitInsn(Opcodes.ARETURN);
    method.visitMaxs(0, 0);
  }
}
