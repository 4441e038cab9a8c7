package aloft.scalding.local;

import aloft.mapreduce.task.Edges;
import cascading.flow.local.LocalFlowProcess;
import cascading.flow.local.LocalFlowStep;
import cascading.flow.local.stream.graph.LocalStepStreamGraph;
import cascading.flow.planner.Scope;
import cascading.flow.stream.duct.Duct;
import cascading.flow.stream.duct.DuctGraph;
import cascading.flow.stream.duct.Gate;
import cascading.flow.stream.element.SourceStage;
import cascading.flow.stream.graph.IORole;
import cascading.pipe.CoGroup;
import cascading.pipe.GroupBy;
import cascading.pipe.HashJoin;
import cascading.util.Util;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * A local flow, made ready for rows to stream through. A row is carried by the thread that read it,
 * down every branch of a fork. No gate waits for another thread's rows, so none can deadlock.
 */
final class LocalPipeline extends LocalStepStreamGraph {
  LocalPipeline(LocalFlowProcess process, LocalFlowStep step) {
    super(process, step, Util.getFirst(step.getFlowNodeGraph().vertexSet()));
  }

  /** The sources of hash joins' small sides come first, so that the other rows need not be kept. */
  List<List<SourceStage>> sourcesInTurns() {
    List<Scope> smallSides = new ArrayList<>(elementGraph.edgeSet());
    smallSides.removeIf(edge -> !Edges.isSmallSide(elementGraph, edge));
    Set<Scope> early = Edges.upstream(elementGraph, smallSides, edge -> true);
    List<SourceStage> first = new ArrayList<>();
    List<SourceStage> second = new ArrayList<>();
    for (Duct<?, ?> head : getHeads()) {
      SourceStage source = (SourceStage) head;
      boolean late = Collections.disjoint(early, elementGraph.outgoingEdgesOf(source.getSource()));
      (late ? second : first).add(source);
    }
    return Arrays.asList(first, second);
  }

  @Override
  protected Duct<?, ?> createFork(Duct[] branches) {
    return new LocalFork(branches);
  }

  @Override
  protected Gate<?, ?> createGroupByGate(GroupBy group, IORole role) {
    return new LocalGroupGate(flowProcess, group);
  }

  @Override
  protected Gate<?, ?> createCoGroupGate(CoGroup join, IORole role) {
    return new LocalGroupGate(flowProcess, join);
  }

  @Override
  protected Gate<?, ?> createHashJoinGate(HashJoin join) {
    return join.isSelfJoin()
        ? new LocalGroupGate(flowProcess, join)
        : new LocalHashJoinGate(flowProcess, join);
  }

  @Override
  protected Duct<?, ?> wrapWithOrdinal(DuctGraph.Ordinal edge, Duct next) {
    return next instanceof LocalHashJoinGate && edge.getOrdinal() > 0
        ? ((LocalHashJoinGate) next).smallSide(edge.getOrdinal())
        : super.wrapWithOrdinal(edge, next);
  }
}
