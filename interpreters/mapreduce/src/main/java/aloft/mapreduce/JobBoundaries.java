package aloft.mapreduce;

import aloft.mapreduce.task.Edges;
import cascading.flow.FlowElement;
import cascading.flow.planner.PlannerContext;
import cascading.flow.planner.Scope;
import cascading.flow.planner.graph.ElementGraph;
import cascading.flow.planner.graph.ElementGraphs;
import cascading.flow.planner.iso.transformer.ElementFactory;
import cascading.flow.planner.iso.transformer.GraphTransformer;
import cascading.flow.planner.iso.transformer.Transformed;
import cascading.flow.planner.rule.PlanPhase;
import cascading.flow.planner.rule.Rule;
import cascading.flow.planner.rule.transformer.IntermediateTapElementFactory;
import cascading.pipe.Checkpoint;
import cascading.pipe.Group;
import cascading.pipe.Merge;
import cascading.pipe.Pipe;
import cascading.util.Util;
import java.util.Iterator;
import java.util.Set;

/**
 * Puts a temporary file wherever one job has to end: at a checkpoint, wherever the output of a
 * shuffle forks or is needed by maps, and after {@link RepeatedWork}.
 */
final class JobBoundaries extends GraphTransformer<ElementGraph, ElementGraph> implements Rule {
  private final JobHost host;

  JobBoundaries(JobHost host) {
    this.host = host;
  }

  @Override
  public PlanPhase getRulePhase() {
    return PlanPhase.BalanceAssembly;
  }

  @Override
  public String getRuleName() {
    return "JobBoundaries";
  }

  @Override
  public Transformed<ElementGraph> transform(PlannerContext context, ElementGraph original) {
    ElementGraph graph = original.copyElementGraph();
    ElementFactory files = context.getElementFactoryFor(IntermediateTapElementFactory.TEMP_TAP);
    Set<FlowElement> inReduces = Util.createIdentitySet();
    for (Iterator<FlowElement> elements = ElementGraphs.getTopologicalIterator(original);
        elements.hasNext(); ) {
      FlowElement element = elements.next();
      if (!(element instanceof Pipe)) {
        continue;
      }
      boolean reduced =
          element instanceof Group
              || original.predecessorListOf(element).stream().anyMatch(inReduces::contains);
      if (element instanceof Checkpoint || (reduced && leavesReduces(original, element))) {
        ElementGraphs.insertFlowElementAfter(graph, element, files.create(graph, element));
      } else if (reduced) {
        inReduces.add(element);
      }
    }
    for (FlowElement pipe : RepeatedWork.pipesToStore(graph, host)) {
      ElementGraphs.insertFlowElementAfter(graph, pipe, files.create(graph, pipe));
    }
    Transformed<ElementGraph> result = new Transformed<>(context, this, original);
    result.setEndGraph(graph);
    return result;
  }

  private static boolean leavesReduces(ElementGraph graph, FlowElement element) {
    Set<Scope> edges = graph.outgoingEdgesOf(element);
    Scope edge = edges.iterator().next();
    FlowElement next = graph.getEdgeTarget(edge);
    return edges.size() > 1
        || next instanceof Group
        || next instanceof Merge
        || Edges.isSmallSide(graph, edge);
  }
}
