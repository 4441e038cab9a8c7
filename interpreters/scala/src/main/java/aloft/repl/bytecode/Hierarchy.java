package aloft.repl.bytecode;

import java.io.Externalizable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import scala.tools.asm.Opcodes;
import scala.tools.asm.Type;
import scala.tools.asm.tree.ClassNode;

/** How the note's classes descend from each other and from libraries', by their internal names. */
final class Hierarchy {
  private record NoteClass(
      String superclass, List<String> interfaces, boolean hasFields, Set<String> signatures) {}

  private final ClassLoader libraries;
  private final Map<String, NoteClass> noteClasses = new HashMap<>();
  private final Map<String, List<String>> descendants = new HashMap<>();
  private final Map<String, Set<String>> librarySignatures = new HashMap<>();

  Hierarchy(ClassLoader libraries) {
    this.libraries = libraries;
  }

  void add(List<ClassNode> classes) {
    for (ClassNode type : classes) {
      boolean hasFields =
          type.fields.stream().anyMatch(field -> !Code.has(field.access, Opcodes.ACC_STATIC));
      Set<String> signatures =
          type.methods.stream()
              .map(method -> method.name + method.desc)
              .collect(Collectors.toSet());
      noteClasses.put(
          type.name,
          new NoteClass(type.superName, List.copyOf(type.interfaces), hasFields, signatures));
    }
    for (ClassNode type : classes) {
      lineage(type.name).stream()
          .filter(this::isNoteClass)
          .forEach(
              ancestor ->
                  descendants.computeIfAbsent(ancestor, none -> new ArrayList<>()).add(type.name));
    }
  }

  boolean isNoteClass(String type) {
    return noteClasses.containsKey(type);
  }

  /** A class of the note and all that extend it. */
  List<String> descendants(String type) {
    return descendants.getOrDefault(type, List.of());
  }

  /** The type, its superclasses, and then all of their interfaces: the order of method look-up. */
  Set<String> lineage(String type) {
    List<String> lineage = superclasses(type);
    for (int next = 0; next < lineage.size(); next++) {
      interfaces(lineage.get(next)).filter(found -> !lineage.contains(found)).forEach(lineage::add);
    }
    return new LinkedHashSet<>(lineage);
  }

  /** The type first, and {@code Object} last. */
  List<String> superclasses(String type) {
    List<String> chain = new ArrayList<>(List.of(type));
    while (!chain.contains(Code.OBJECT.getInternalName())) {
      chain.add(superclass(chain.get(chain.size() - 1)));
    }
    return chain;
  }

  private String superclass(String type) {
    NoteClass noteClass = noteClasses.get(type);
    if (noteClass != null) {
      return noteClass.superclass();
    }
    Class<?> superclass = library(type).getSuperclass();
    return Type.getInternalName(superclass == null ? Object.class : superclass);
  }

  private Stream<String> interfaces(String type) {
    NoteClass noteClass = noteClasses.get(type);
    return noteClass != null
        ? noteClass.interfaces().stream()
        : Arrays.stream(library(type).getInterfaces()).map(Type::getInternalName);
  }

  boolean extendsClass(String type, Class<?> ancestor) {
    return lineage(type).contains(Type.getInternalName(ancestor));
  }

  boolean declaresFields(String type) {
    NoteClass noteClass = noteClasses.get(type);
    return noteClass != null
        ? noteClass.hasFields()
        : Arrays.stream(library(type).getDeclaredFields())
            .anyMatch(field -> !Modifier.isStatic(field.getModifiers()));
  }

  /** Whether the class or a superclass overrides one of {@code Object}'s methods. */
  boolean overrides(String type, String signature) {
    return superclasses(type).stream()
        .filter(part -> !part.equals(Code.OBJECT.getInternalName()))
        .map(this::signaturesOf)
        .anyMatch(declared -> declared.contains(signature));
  }

  /** Whether copying an instance's fields one by one is all that serializing it would do. */
  boolean hasPlainFields(String type) {
    if (isNoteClass(type)) {
      return true;
    }
    Class<?> library = library(type);
    return !library.getModule().isNamed()
        && !Externalizable.class.isAssignableFrom(library)
        && lineage(type).stream()
            .flatMap(part -> librarySignatures(part).stream())
            .noneMatch(method -> method.matches("(writeObject|writeReplace)\\(.*"));
  }

  private Set<String> signaturesOf(String type) {
    NoteClass noteClass = noteClasses.get(type);
    return noteClass != null ? noteClass.signatures() : librarySignatures(type);
  }

  /** The methods that library code can call on an instance of a library's type. */
  Set<String> librarySignatures(String type) {
    return librarySignatures.computeIfAbsent(
        type,
        unknown ->
            Arrays.stream(library(type).getDeclaredMethods())
                .filter(method -> !Code.has(method.getModifiers(), Modifier.STATIC))
                .map(method -> method.getName() + Type.getMethodDescriptor(method))
                .collect(Collectors.toSet()));
  }

  Class<?> library(String type) {
    String name = type.replace('/', '.');
    try {
      return Class.forName(name, false, libraries);
    } catch (ClassNotFoundException missing) {
      throw new TypeNotPresentException(name, missing);
    }
  }
}
