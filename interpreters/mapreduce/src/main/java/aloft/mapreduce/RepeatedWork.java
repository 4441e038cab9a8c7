package aloft.mapreduce;

import aloft.mapreduce.task.Edges;
import cascading.flow.FlowElement;
import cascading.flow.planner.Scope;
import cascading.flow.planner.graph.ElementGraph;
import cascading.flow.planner.graph.ElementGraphs;
import cascading.pipe.Each;
import cascading.pipe.Group;
import cascading.pipe.HashJoin;
import cascading.pipe.Pipe;
import cascading.pipe.Splice;
import cascading.tap.Tap;
import cascading.util.Util;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * Finds the operations that maps would run more than once for a row: those before a fork whose
 * branches end in different jobs, and those on a hash join's small side, which each task reads.
 * Such an operation may count or draw random numbers, so its output has to be stored.
 */
final class RepeatedWork {
  private final ElementGraph graph;
  private final JobHost host;

  /** For each pipe, an element that stands for each job that would run it. */
  private final IdentityHashMap<FlowElement, Set<Object>> runners = new IdentityHashMap<>();

  private RepeatedWork(ElementGraph graph, JobHost host) {
    this.graph = graph;
    this.host = host;
  }

  /** The pipes whose output has to be stored. */
  static List<FlowElement> pipesToStore(ElementGraph graph, JobHost host) {
    return new RepeatedWork(graph, host).find();
  }

  private List<FlowElement> find() {
    List<FlowElement> stored = new ArrayList<>();
    for (Iterator<FlowElement> elements = ElementGraphs.getReverseTopologicalIterator(graph);
        elements.hasNext(); ) {
      FlowElement element = elements.next();
      if (element instanceof Pipe) {
        Set<Object> jobs = runnersOf(element);
        if (jobs.size() > 1 && !isRepeatable(element)) {
          stored.add(afterProjections(element));
          jobs = Collections.singleton(element);
        }
        runners.put(element, jobs);
      }
    }
    return stored;
  }

  private Set<Object> runnersOf(FlowElement pipe) {
    Set<Object> jobs = Util.createIdentitySet();
    for (Scope edge : graph.outgoingEdgesOf(pipe)) {
      FlowElement next = graph.getEdgeTarget(edge);
      if (next instanceof Tap || next instanceof Group) {
        jobs.add(next);
      } else if (Edges.isSmallSide(graph, edge)) {
        // Any number of tasks read it, so it counts as two jobs.
        Collections.addAll(jobs, edge, next);
      } else {
        jobs.addAll(runners.getOrDefault(next, Collections.emptySet()));
      }
    }
    return jobs;
  }

  private boolean isRepeatable(FlowElement pipe) {
    return pipe instanceof Each
        ? host.isRepeatable(((Each) pipe).getOperation())
        : !(pipe instanceof HashJoin);
  }

  /** Fields that are dropped next need not be stored, and may not be serializable. */
  private FlowElement afterProjections(FlowElement pipe) {
    List<FlowElement> next = graph.successorListOf(pipe);
    boolean goesOn = next.size() == 1 && !(next.get(0) instanceof Splice);
    return goesOn ? afterProjections(next.get(0)) : pipe;
  }
}
