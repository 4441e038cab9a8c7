package aloft.mapreduce.task;

import cascading.flow.FlowElement;
import cascading.flow.FlowNode;
import cascading.flow.planner.Scope;
import cascading.flow.planner.graph.ElementGraph;
import cascading.pipe.Group;
import cascading.pipe.HashJoin;
import cascading.tap.Tap;
import cascading.util.Util;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * What the tasks of one job do. Rows stream from the sources that are split among maps, and from
 * the shuffle. The small side of a hash join is read whole by each task that needs it.
 */
public final class StepPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  private final FlowNode node;

  public StepPlan(FlowNode node) {
    this.node = node;
  }

  FlowNode node() {
    return node;
  }

  private ElementGraph graph() {
    return node.getElementGraph();
  }

  public Set<Tap> sources() {
    return node.getSourceTaps();
  }

  public boolean isSplit(Tap<?, ?, ?> source) {
    return !mapFrom(source).isEmpty();
  }

  Tap<?, ?, ?> source(String id) {
    return sources().stream().filter(tap -> Tap.id(tap).equals(id)).findAny().get();
  }

  Set<Scope> mapFrom(Tap<?, ?, ?> source) {
    FlowElement end = node.getGroups().isEmpty() ? sink() : Util.getFirst(node.getGroups());
    return Edges.downstream(graph(), source, streamingInto(graph().incomingEdgesOf(end)));
  }

  Set<Scope> reduce() {
    return streamingInto(graph().incomingEdgesOf(sink()));
  }

  Set<Scope> smallSidesOf(HashJoin join) {
    List<Scope> sides = new ArrayList<>(graph().incomingEdgesOf(join));
    sides.removeIf(edge -> !Edges.isSmallSide(graph(), edge));
    return streamingInto(sides);
  }

  private FlowElement sink() {
    return Util.getFirst(node.getSinkTaps());
  }

  /** Goes back as far as a tap or the shuffle. */
  private Set<Scope> streamingInto(Collection<Scope> last) {
    return Edges.upstream(
        graph(),
        last,
        edge -> {
          FlowElement target = graph().getEdgeTarget(edge);
          return target instanceof HashJoin
              ? edge.getOrdinal() == 0
              : !(target instanceof Tap || target instanceof Group);
        });
  }
}
