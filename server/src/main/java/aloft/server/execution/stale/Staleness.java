package aloft.server.execution.stale;

import aloft.server.execution.stale.Mark.StaleCause;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What is stale in a note, and why. It is a function of the note and of those that it includes. */
public final class Staleness {
  private static final int MAX_REASONS = 5;

  final Graph graph;
  private final Map<Node, Map<Finding, List<String>>> findings = new HashMap<>();

  public Staleness(Note note, IncludedCode included) {
    this(note, Digests::isEdited, included);
  }

  /** For a caller that already knows which paragraphs differ from what they ran. */
  Staleness(Note note, Predicate<Paragraph> isEdited, IncludedCode included) {
    graph = new Graph(note, isEdited);
    for (Node node : graph.inOrder()) {
      if (node.isEnabled()) {
        findings.put(node, examine(note, node, included));
      }
    }
  }

  /** In the note's order. A paragraph that is running or waiting is about to have a new result. */
  public List<Mark> marks() {
    return graph.nodes.stream()
        .filter(node -> isMarked(node) && !node.paragraph.busy())
        .map(this::mark)
        .toList();
  }

  private Mark mark(Node node) {
    boolean stale = isStale(node);
    return new Mark(
        node.id(),
        !stale || node.trace.place().setting().equals("md"),
        findings.getOrDefault(node, Map.of()).entrySet().stream()
            .filter(found -> !stale || !found.getKey().cause().isQuiet())
            .sorted(Comparator.comparing(found -> found.getKey().cause()))
            .limit(MAX_REASONS)
            .map(found -> found.getKey().about(found.getValue()))
            .toList());
  }

  boolean isMarked(Node node) {
    return node.showsResult() && has(node, cause -> true);
  }

  /** Whether what rests on it is out of date too. */
  boolean isStale(Node node) {
    return has(node, cause -> !cause.isQuiet());
  }

  /** Whether a run in its turn may give other values than its latest did. */
  boolean wouldDiffer(Node node) {
    return !node.trace.succeeded()
        || has(node, cause -> cause != StaleCause.SHADOWED && cause != StaleCause.RESTORED);
  }

  private boolean has(Node node, Predicate<StaleCause> wanted) {
    return findings.getOrDefault(node, Map.of()).keySet().stream()
        .anyMatch(finding -> wanted.test(finding.cause()));
  }

  private Map<Finding, List<String>> examine(Note note, Node node, IncludedCode included) {
    Map<Finding, List<String>> found = new LinkedHashMap<>();
    if (node.edited) {
      found.put(new Finding(StaleCause.EDITED, null), List.of());
    } else if (node.trace.includes() && included.hasChanged(note, node.paragraph)) {
      found.put(new Finding(StaleCause.INCLUDED_EDITED, null), List.of());
    }
    List<String> forms = Digests.changedForms(note, node.paragraph, node.trace);
    if (!forms.isEmpty()) {
      found.put(new Finding(StaleCause.FORM_CHANGED, null), forms);
    }
    List<String> displaced =
        node.trace.displaced().stream()
            .filter(name -> NameKind.of(name) != NameKind.IMPORT)
            .toList();
    if (!displaced.isEmpty()) {
      found.put(new Finding(StaleCause.RESTORED, null), displaced);
    }
    for (String name : node.trace.used().keySet()) {
      examine(node, name)
          .ifPresent(each -> found.computeIfAbsent(each, same -> new ArrayList<>()).add(name));
    }
    return found;
  }

  private Optional<Finding> examine(Node user, String name) {
    if (NameKind.of(name) == NameKind.IMPORT) {
      // Adding a line to the note's imports leaves what the others mean as it was.
      return graph.definers(user, name).isEmpty() ? lossOfOrigin(user, name) : Optional.empty();
    }
    return lossOfOrigin(user, name)
        .or(() -> changeInProvider(user, name))
        .or(() -> findOutOfOrder(user, name))
        .or(() -> laterDefinition(user, name));
  }

  private static Trace.Source source(Node user, String name) {
    return user.trace.used().getOrDefault(name, Trace.Source.NONE);
  }

  private Optional<Finding> lossOfOrigin(Node user, String name) {
    Node origin = graph.origin(user, name);
    if (origin == null) {
      return found(source(user, name).isKnown(), StaleCause.SOURCE_DELETED, null);
    }
    boolean dropped = !origin.equals(user) && !graph.definers(user, name).contains(origin);
    return found(dropped, StaleCause.NO_LONGER_DEFINED, origin);
  }

  private Optional<Finding> changeInProvider(Node user, String name) {
    Node provider = user.providers.get(name);
    if (provider == null) {
      return Optional.empty();
    }
    Trace.Source now = NameKind.of(name).sourceIn(provider.trace);
    Trace.Source then = source(user, name);
    boolean renewed = now.key() == then.key() ? !now.equals(then) : isLater(now, user);
    return found(
            provider.isEnabled() && !provider.trace.succeeded(), StaleCause.SOURCE_FAILED, provider)
        .or(() -> found(renewed, StaleCause.DEFINED_AGAIN, provider))
        .or(
            () ->
                found(provider.edited && provider.isEnabled(), StaleCause.SOURCE_EDITED, provider))
        .or(() -> found(isStale(provider), StaleCause.SOURCE_STALE, provider));
  }

  private static boolean isLater(Trace.Source definition, Node user) {
    return definition.version() > user.trace.ranAt();
  }

  /**
   * By another paragraph than the provider. One that ran in its turn does not count, or no run of a
   * note that uses a name twice would leave it clean.
   */
  private Optional<Finding> laterDefinition(Node user, String name) {
    NameKind kind = NameKind.of(name);
    Node provider = user.providers.get(name);
    boolean decisive = kind.isStored() || provider == null;
    // An insert is not out of date because another follows it, and a second run would add its rows.
    boolean writes = kind.isStored() && user.trace.gives(name);
    for (Node other : graph.definers(user, name)) {
      Trace trace = other.trace;
      if (isLater(kind.sourceIn(trace), user)
          && ((trace.alone() && !writes) || (kind.isStored() && other.index < user.index))
          && trace.defined().contains(name)
          && !kind.isolates(trace.placeOf(name), user.trace.placeOf(name))
          // A step further along, such as df = df.filter(...), is how notes are written.
          && (decisive || !trace.used().containsKey(name))) {
        return found(true, decisive ? StaleCause.DEFINED_AGAIN : StaleCause.SHADOWED, other);
      }
    }
    return Optional.empty();
  }

  private Optional<Finding> findOutOfOrder(Node user, String name) {
    Node provider = user.providers.get(name);
    Node origin = graph.origin(user, name);
    return found(
        provider != null && !provider.equals(origin) && !NameKind.of(name).isStored(),
        user.equals(origin) ? StaleCause.REPEATED : StaleCause.OUT_OF_ORDER,
        provider);
  }

  private static Optional<Finding> found(boolean holds, StaleCause cause, @Nullable Node source) {
    return holds ? Optional.of(new Finding(cause, source)) : Optional.empty();
  }
}
