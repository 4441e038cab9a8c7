package aloft.server.execution.stale;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.Trace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dependency graph of a note: which paragraph provides each name to each other paragraph. The
 * provider is the nearest paragraph above that defines the name, as in a run of the whole note. If
 * there is none above, it is the paragraph below that the value really came from, unless that would
 * create a cycle or the code has changed since.
 */
final class Graph {
  /** A name, and those among whom it means one thing. */
  record Key(String scope, String name) {
    static Key of(Node node, String name) {
      return new Key(NameKind.of(name).scope(node.trace.placeOf(name)), name);
    }
  }

  final List<Node> nodes = new ArrayList<>();
  private final Map<Long, Node> byKey = new HashMap<>();
  private final Map<Key, List<Node>> definers = new HashMap<>();

  Graph(Note note, Predicate<Paragraph> isEdited) {
    this(note, isEdited, Paragraph::trace);
  }

  Graph(Note note, Predicate<Paragraph> isEdited, Function<Paragraph, @Nullable Trace> traces) {
    for (int index = 0; index < note.paragraphs().size(); index++) {
      Paragraph paragraph = note.paragraphs().get(index);
      Trace trace = traces.apply(paragraph);
      if (trace != null) {
        add(new Node(index, paragraph, trace, isEdited.test(paragraph)));
      }
    }
    nodes.forEach(node -> node.trace.used().keySet().forEach(name -> linkUpwards(node, name)));
    nodes.forEach(node -> node.trace.used().keySet().forEach(name -> linkDownwards(node, name)));
  }

  private void add(Node node) {
    nodes.add(node);
    byKey.putIfAbsent(node.trace.key(), node);
    Stream.concat(node.trace.defined().stream(), node.trace.owed().stream())
        .forEach(
            name ->
                definers.computeIfAbsent(Key.of(node, name), key -> new ArrayList<>()).add(node));
  }

  /** In the note's order, and the node itself among them. */
  List<Node> definers(Node user, String name) {
    return definers.getOrDefault(Key.of(user, name), List.of());
  }

  /** The paragraph that the node's run got the name from, if that is still in the note. */
  @Nullable Node origin(Node user, String name) {
    return byKey.get(user.trace.used().getOrDefault(name, Trace.Source.NONE).key());
  }

  /** Run all passes over one that is disabled, so it counts only where the name came from it. */
  void linkUpwards(Node user, String name) {
    NameKind kind = NameKind.of(name);
    Node origin = origin(user, name);
    for (Node definer : definers(user, name)) {
      if (definer.index >= user.index) {
        return;
      }
      if (definer.equals(origin)
          || (definer.isEnabled()
              && !kind.isolates(definer.trace.placeOf(name), user.trace.placeOf(name)))) {
        user.providers.put(name, definer);
        if (kind == NameKind.IMPORT) {
          // The others only repeat it.
          return;
        }
      }
    }
  }

  private void linkDownwards(Node user, String name) {
    Node origin = origin(user, name);
    if (origin != null
        && !user.providers.containsKey(name)
        && !NameKind.of(name).isStored()
        && definers(user, name).contains(origin)
        && !user.edited
        && !dependsOn(origin, user)) {
      user.providers.put(name, origin);
    }
  }

  private static boolean dependsOn(Node start, Node wanted) {
    Set<Node> seen = new HashSet<>(List.of(start));
    Deque<Node> open = new ArrayDeque<>(seen);
    while (!open.isEmpty() && !seen.contains(wanted)) {
      open.pop().providers.values().stream().filter(seen::add).forEach(open::push);
    }
    return seen.contains(wanted);
  }

  /** The note's order, but with each paragraph after its providers. */
  List<Node> inOrder() {
    Set<Node> ordered = new LinkedHashSet<>();
    Set<Node> entered = new HashSet<>();
    Deque<Node> open = new ArrayDeque<>(nodes);
    while (!open.isEmpty()) {
      Node next = open.element();
      if (entered.add(next)) {
        next.providers.values().stream()
            .filter(provider -> !entered.contains(provider))
            .sorted(Comparator.comparingInt(provider -> -provider.index))
            .forEach(open::push);
      } else {
        ordered.add(open.pop());
      }
    }
    return List.copyOf(ordered);
  }
}
