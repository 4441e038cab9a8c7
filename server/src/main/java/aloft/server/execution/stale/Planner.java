package aloft.server.execution.stale;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static aloft.server.platform.ApiException.Reason.PARAGRAPH_DISABLED;

import aloft.server.execution.stale.Plan.Goal;
import aloft.server.execution.stale.Plan.PlanStep;
import aloft.server.execution.stale.Plan.Purpose;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.Trace;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fewest runs that reach a goal. It simulates running the paragraphs that it has chosen
 * so far against what the sessions hold, adds any paragraph that one of them turns out to need, and
 * repeats until nothing is added.
 */
public final class Planner {
  private final Note note;
  private final Definitions definitions;
  private final Function<String, Trace.Place> places;
  private final Staleness staleness;
  private final Graph graph;
  private final Map<Node, PlanStep> steps = new HashMap<>();
  private final Map<Graph.Key, Optional<Trace.Source>> heldNow = new HashMap<>();
  private List<Node> order = List.of();

  /** The places are where each setting would now run the paragraphs. One planner makes one plan. */
  public Planner(
      Note note,
      Definitions definitions,
      Function<String, Trace.Place> places,
      IncludedCode included) {
    this.note = note;
    this.definitions = definitions;
    this.places = places;
    staleness = new Staleness(note, included);
    graph = staleness.graph;
  }

  /** The paragraph is for the goals that are about one. */
  public Plan plan(Goal goal, @Nullable ParagraphId paragraphId) {
    if ((goal == Goal.STALE) != (paragraphId == null)) {
      throw BAD_REQUEST.because("Name a paragraph, unless the goal is all that is stale.");
    }
    if (paragraphId != null) {
      requireRunnable(note.paragraph(paragraphId));
    }
    for (Node node : graph.nodes) {
      if (node.edited || !node.trace.succeeded()) {
        GuessedUses.link(graph, node, kind -> true);
      }
      if (node.id().equals(paragraphId)) {
        add(node, Purpose.ASKED, "");
      } else if (goal == Goal.STALE && staleness.isMarked(node)) {
        add(node, Purpose.STALE, "");
      }
    }
    order = graph.inOrder();
    for (int size = 0; size < steps.size(); ) {
      size = steps.size();
      if (goal != Goal.NEEDS) {
        addDependents(goal);
      }
      addOutdatedProviders();
      simulate();
    }
    return new Plan(order.stream().filter(steps::containsKey).map(steps::get).toList());
  }

  private static void requireRunnable(Paragraph paragraph) {
    if (!paragraph.display().enabled()) {
      throw PARAGRAPH_DISABLED.because("This paragraph is disabled. Enable it to run it.");
    }
    if (paragraph.trace() == null) {
      throw CONFLICT.because(
          "Run this paragraph first. Only a run shows what it uses and defines.");
    }
  }

  private void add(Node node, Purpose purpose, String name) {
    if (node.isEnabled()) {
      steps.putIfAbsent(node, new PlanStep(node.id(), node.label(), purpose, NameKind.bare(name)));
    }
  }

  private void addDependents(Goal goal) {
    Set<Node> renewed = new HashSet<>();
    for (Node node : order) {
      Optional<String> changing =
          node.providers.entrySet().stream()
              .filter(link -> changes(link.getValue(), link.getKey(), renewed))
              .map(Map.Entry::getKey)
              .min(String::compareTo);
      if (node.showsResult()) {
        changing.ifPresent(name -> add(node, Purpose.DEPENDS, name));
      }
      PlanStep step = steps.get(node);
      if (step != null
          && (changing.isPresent()
              || (goal == Goal.STALE
                  ? staleness.wouldDiffer(node)
                  : step.purpose() == Purpose.ASKED))) {
        renewed.add(node);
      }
    }
  }

  private boolean changes(Node provider, String name, Set<Node> renewed) {
    NameKind kind = NameKind.of(name);
    return kind.isStored()
        ? steps.containsKey(provider)
        : kind != NameKind.IMPORT && renewed.contains(provider);
  }

  /** From the end, so that one pass follows a chain of any length. */
  private void addOutdatedProviders() {
    for (int index = order.size() - 1; index >= 0; index--) {
      Node node = order.get(index);
      if (steps.containsKey(node)) {
        node.providers.forEach(
            (name, provider) -> {
              if (NameKind.of(name) != NameKind.IMPORT
                  && (staleness.isStale(provider) || !provider.trace.succeeded())) {
                add(provider, Purpose.PROVIDES, name);
              } else if (!NameKind.of(name).outlivesWorkers() && held(node, name).isEmpty()) {
                add(provider, Purpose.RESTORES, name);
              }
            });
      }
    }
  }

  private void simulate() {
    Map<Graph.Key, Node> latest = new HashMap<>();
    for (Node node : order) {
      if (steps.containsKey(node)) {
        node.providers.forEach(
            (name, provider) -> {
              Node ran = latest.get(Graph.Key.of(node, name));
              if (isReplaceable(name)
                  && (ran == null ? !isHeld(provider, name) : !ran.equals(provider))) {
                add(provider, Purpose.RESTORES, name);
              }
            });
        node.trace.defined().forEach(name -> latest.put(Graph.Key.of(node, name), node));
        node.trace.owed().forEach(name -> latest.put(Graph.Key.of(node, name), node));
      }
    }
    latest.forEach((key, ran) -> putBack(ran, key.name()));
  }

  /** Otherwise a run for the sake of a paragraph above would undo what one below has done. */
  private void putBack(Node ran, String name) {
    for (Node later : graph.definers(ran, name)) {
      if (later.index > ran.index && isReplaceable(name) && isHeld(later, name)) {
        add(later, Purpose.PUTS_BACK, name);
      }
    }
  }

  private static boolean isReplaceable(String name) {
    return NameKind.of(name) != NameKind.IMPORT && !NameKind.of(name).isStored();
  }

  private boolean isHeld(Node definer, String name) {
    return held(definer, name).equals(Optional.of(NameKind.of(name).sourceIn(definer.trace)));
  }

  private Optional<Trace.Source> held(Node node, String name) {
    return heldNow.computeIfAbsent(
        Graph.Key.of(node, name),
        key ->
            definitions
                .find(note, places.apply(node.trace.placeOf(name).setting()), name)
                .map(Definitions.Held::source));
  }
}
