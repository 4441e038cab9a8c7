package aloft.repl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import aloft.api.RunFailure;
import aloft.repl.bytecode.PlainClass;
import aloft.repl.compiler.Compilation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The classes that paragraphs have defined in packages. They have their real names, so like a
 * library's they belong to the whole worker, and no JVM that has loaded one can replace it.
 */
final class NotePackages {
  private record Defined(PlainClass type, Source source) {}

  private final Workspace workspace;

  /** By the name in the class file. */
  private final Map<String, Defined> classes = new HashMap<>();

  private final Map<String, Compilation> byCode = new HashMap<>();

  NotePackages(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Present if this very code has been defined, which saves a note's next run the compiling. */
  synchronized Optional<Compilation> compilationOf(String code) {
    return Optional.ofNullable(byCode.get(code));
  }

  /** Adds the classes that are new. If one differs from a class of its name, it adds none. */
  synchronized void define(Source source, Compilation compilation) throws RunFailure {
    Map<String, PlainClass> added = new LinkedHashMap<>();
    for (byte[] classFile : compilation.classes()) {
      PlainClass type = new PlainClass(classFile);
      if (isNew(type)) {
        added.put(type.name(), type);
      }
    }
    if (!added.isEmpty()) {
      Map<String, byte[]> classFiles = new LinkedHashMap<>();
      added.forEach((name, type) -> classFiles.put(name, type.withCancelChecks()));
      try {
        workspace.addClasses(source, classFiles);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
    added.forEach((name, type) -> classes.put(name, new Defined(type, source)));
    byCode.put(source.code(), compilation);
  }

  private boolean isNew(PlainClass type) throws RunFailure {
    Defined earlier = classes.get(type.name());
    String name = type.name().replace('/', '.').replaceFirst("(?<=\\w)\\$.*", "");
    if (earlier == null && workspace.getResource(type.name() + ".class") != null) {
      throw new RunFailure(
          name
              + " is already a class of a library, which a paragraph cannot replace. Give it"
              + " another name or package.");
    }
    if (earlier != null && !earlier.type.hasSameCode(type)) {
      throw new RunFailure(
          name
              + " is already defined with other code, and a JVM cannot replace a class. Nothing"
              + " has changed. To use the new code, restart this setting on the Interpreters page"
              + " and run the paragraph again, or give it another name or package.");
    }
    return earlier == null;
  }

  synchronized Optional<Source> sourceOf(String className) {
    return Optional.ofNullable(classes.get(className.replace('.', '/'))).map(Defined::source);
  }

  /** The full names of the other paragraphs' top-level classes that this one uses or imports. */
  synchronized List<String> usedBy(Source source, Compilation compilation) {
    if (byCode.isEmpty()) {
      return List.of();
    }
    List<String> classFiles =
        compilation.classes().stream().map(bytes -> new String(bytes, ISO_8859_1)).toList();
    return byCode.values().stream()
        .flatMap(defining -> defining.names().defined().stream())
        .distinct()
        .filter(name -> !compilation.names().defined().contains(name))
        .filter(
            name ->
                mentions(source.code(), name)
                    || classFiles.stream().anyMatch(file -> file.contains(name.replace('.', '/'))))
        .toList();
  }

  /** An import leaves nothing in a class file, and neither does a class's name in a string. */
  private static boolean mentions(String code, String className) {
    int nameStart = className.lastIndexOf('.') + 1;
    String prefix = className.substring(0, nameStart);
    return code.contains(prefix + "_")
        || (code.contains(prefix) && code.contains(className.substring(nameStart)));
  }
}
