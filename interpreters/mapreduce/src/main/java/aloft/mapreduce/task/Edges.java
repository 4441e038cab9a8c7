package aloft.mapreduce.task;

import cascading.flow.FlowElement;
import cascading.flow.planner.Scope;
import cascading.flow.planner.graph.ElementGraph;
import cascading.flow.planner.graph.ElementMultiGraph;
import cascading.pipe.HashJoin;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Picks parts of a flow's graph by their edges, since two elements may be joined by several. */
public final class Edges {
  private Edges() {}

  /** The given edges, and all that lead to them by way of edges that pass the test. */
  public static Set<Scope> upstream(
      ElementGraph graph, Collection<Scope> last, Predicate<Scope> followed) {
    return reach(last, edge -> graph.incomingEdgesOf(graph.getEdgeSource(edge)), followed);
  }

  /** Whether the edge brings rows that a hash join keeps in memory. */
  public static boolean isSmallSide(ElementGraph graph, Scope edge) {
    FlowElement target = graph.getEdgeTarget(edge);
    return target instanceof HashJoin
        && (edge.getOrdinal() > 0 || ((HashJoin) target).isSelfJoin());
  }

  /** Those of the edges that rows from the element travel along. */
  static Set<Scope> downstream(ElementGraph graph, FlowElement first, Set<Scope> among) {
    List<Scope> start = new ArrayList<>(graph.outgoingEdgesOf(first));
    start.retainAll(among);
    return reach(start, edge -> graph.outgoingEdgesOf(graph.getEdgeTarget(edge)), among::contains);
  }

  private static Set<Scope> reach(
      Collection<Scope> start, Function<Scope, Set<Scope>> neighbours, Predicate<Scope> followed) {
    Set<Scope> found = new LinkedHashSet<>(start);
    Deque<Scope> open = new ArrayDeque<>(start);
    while (!open.isEmpty()) {
      for (Scope edge : neighbours.apply(open.remove())) {
        if (followed.test(edge) && found.add(edge)) {
          open.add(edge);
        }
      }
    }
    return found;
  }

  public static ElementMultiGraph asGraph(ElementGraph whole, Set<Scope> edges) {
    ElementMultiGraph part = new ElementMultiGraph();
    for (Scope edge : edges) {
      part.addVertex(whole.getEdgeSource(edge));
      part.addVertex(whole.getEdgeTarget(edge));
      part.addEdge(whole.getEdgeSource(edge), whole.getEdgeTarget(edge), edge);
    }
    return part;
  }
}
