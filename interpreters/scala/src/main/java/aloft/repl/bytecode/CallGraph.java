package aloft.repl.bytecode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import scala.tools.asm.Opcodes;
import scala.tools.asm.tree.ClassNode;
import scala.tools.asm.tree.FieldInsnNode;
import scala.tools.asm.tree.MethodInsnNode;
import scala.tools.asm.tree.MethodNode;
import scala.tools.asm.tree.TypeInsnNode;

/**
 * Finds the values that code can read. A value that this misses costs a task one request to the
 * driver, so it follows what is likely and leaves reflection and the like alone.
 */
final class CallGraph {
  /**
   * What one method does. It {@code meets} the classes that it casts to or takes an object of, and
   * {@code exposes} those whose instance it lets {@linkplain Escapes escape}.
   */
  private record Facts(
      Set<NoteValue> values,
      List<Member> calls,
      List<String> creates,
      List<String> meets,
      Set<String> exposes) {}

  /** Every record overrides these types' methods, and few tasks call them. */
  private static final Set<String> UNIVERSAL =
      Set.of("java/lang/Object", "scala/Product", "scala/Equals");

  private final Hierarchy hierarchy;
  private final SlotLayout layout;
  private final Map<Member, Facts> facts = new HashMap<>();
  private final Map<String, List<Member>> methods = new HashMap<>();
  private final Map<String, Reach> ofClass = new HashMap<>();

  CallGraph(Hierarchy hierarchy, SlotLayout layout) {
    this.hierarchy = hierarchy;
    this.layout = layout;
  }

  void add(ClassNode owner, MethodNode method, Set<NoteValue> values, Set<String> exposes) {
    if (Code.has(method.access, Opcodes.ACC_ABSTRACT)) {
      return;
    }
    List<String> creates = new ArrayList<>();
    List<String> meets = new ArrayList<>();
    Code.of(method, TypeInsnNode.class)
        .filter(use -> hierarchy.isNoteClass(use.desc))
        .forEach(use -> (use.getOpcode() == Opcodes.NEW ? creates : meets).add(use.desc));
    Code.of(method, FieldInsnNode.class)
        .filter(use -> use.name.equals(ObjectRewriter.INSTANCE) && hierarchy.isNoteClass(use.owner))
        .forEach(use -> meets.add(use.owner));
    List<Member> calls = Code.of(method, MethodInsnNode.class).map(Member::of).distinct().toList();

    Member member = Member.of(owner, method);
    facts.put(member, new Facts(values, calls, creates, meets, exposes));
    methods.computeIfAbsent(owner.name, none -> new ArrayList<>()).add(member);
    // A new class may override what an older one calls.
    ofClass.clear();
  }

  /** What a library can get to by calling an instance of the class. */
  Reach ofClass(String type) {
    return ofClass.computeIfAbsent(
        type,
        unknown -> {
          Search search = new Search();
          bodyOf(type).ifPresent(search.values::add);
          search.expose(type);
          search.addInstance(type, search.named);
          return search.finish();
        });
  }

  Reach ofMethods(Member... first) {
    Search search = new Search();
    search.named.addAll(List.of(first));
    return search.finish();
  }

  private Optional<NoteValue> bodyOf(String type) {
    return Optional.ofNullable(layout.bodies.get(type));
  }

  private Optional<Member> resolve(Member call) {
    return hierarchy.lineage(call.owner()).stream()
        .map(call::in)
        .filter(facts::containsKey)
        .findFirst();
  }

  private final class Search {
    final Deque<Member> named = new ArrayDeque<>();
    final Deque<Member> possible = new ArrayDeque<>();
    final Set<Member> visited = new HashSet<>();
    final Set<String> met = new HashSet<>();
    final Set<NoteValue> values = new LinkedHashSet<>();
    final Set<NoteValue> possibleBodies = new LinkedHashSet<>();
    final Set<NoteValue> exposed = new LinkedHashSet<>();
    final Set<Member> libraryCalls = new HashSet<>();

    Reach finish() {
      visitAll(named);
      Set<NoteValue> namedValues = new LinkedHashSet<>(values);
      visitAll(possible);
      values.addAll(possibleBodies);
      values.addAll(exposed);
      return new Reach(namedValues, values, exposed, libraryCalls);
    }

    void expose(String type) {
      exposed.addAll(layout.fieldsOf(type));
      bodyOf(type).ifPresent(possibleBodies::add);
    }

    /** What a method leads to for certain joins the queue that the method came from. */
    private void visitAll(Deque<Member> queue) {
      for (Member method = queue.poll(); method != null; method = queue.poll()) {
        Facts known = facts.get(method);
        if (known != null && visited.add(method)) {
          values.addAll(known.values());
          known.calls().forEach(call -> addCall(call, queue));
          known.creates().forEach(type -> addInstance(type, queue));
          known.meets().forEach(type -> hierarchy.descendants(type).forEach(this::addMet));
          known.exposes().forEach(type -> hierarchy.descendants(type).forEach(this::expose));
        }
      }
    }

    private void addCall(Member call, Deque<Member> queue) {
      if (!hierarchy.isNoteClass(call.owner())) {
        libraryCalls.add(call);
        return;
      }
      resolve(call).ifPresent(queue::add);
      if (!call.name().equals("<init>")) {
        for (String descendant : hierarchy.descendants(call.owner())) {
          resolve(call.in(descendant)).ifPresent(possible::add);
        }
      }
    }

    /** An encoder may construct it, and an executor constructs an object when it loads it. */
    private void addMet(String type) {
      if (met.add(type)) {
        addInstance(type, possible);
        bodyOf(type).ifPresent(possibleBodies::add);
        methods.getOrDefault(type, List.of()).stream()
            .filter(method -> method.name().startsWith("<"))
            .forEach(possible::add);
      }
    }

    /** Adds the methods that a library can call: those that override one of its own. */
    void addInstance(String type, Deque<Member> queue) {
      Set<String> lineage = hierarchy.lineage(type);
      List<Member> own =
          lineage.stream().flatMap(part -> methods.getOrDefault(part, List.of()).stream()).toList();
      for (String ancestor : lineage) {
        if (!hierarchy.isNoteClass(ancestor)) {
          Set<String> callable = hierarchy.librarySignatures(ancestor);
          own.stream()
              .filter(method -> callable.contains(method.signature()))
              .forEach((UNIVERSAL.contains(ancestor) ? possible : queue)::add);
        }
      }
    }
  }
}
