package aloft.mapreduce.task;

import cascading.flow.FlowElement;
import cascading.flow.FlowNode;
import cascading.flow.hadoop.HadoopFlowProcess;
import cascading.flow.planner.BaseFlowNode;
import cascading.flow.planner.Scope;
import cascading.flow.planner.graph.Extent;
import cascading.flow.stream.duct.Duct;
import cascading.flow.stream.duct.Gate;
import cascading.flow.stream.element.SinkStage;
import cascading.flow.stream.element.SourceStage;
import cascading.flow.stream.graph.IORole;
import cascading.flow.stream.graph.NodeStreamGraph;
import cascading.pipe.CoGroup;
import cascading.pipe.GroupBy;
import cascading.pipe.HashJoin;
import cascading.pipe.Splice;
import cascading.tap.Tap;
import cascading.tuple.TupleEntry;
import java.io.InterruptedIOException;
import java.util.Collection;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.jspecify.annotations.Nullable;

/** Part of a step, made ready for rows to stream through on one thread. */
final class Pipeline extends NodeStreamGraph implements AutoCloseable {
  /** Shows Cascading only some of a step's graph, while each element keeps all of its fields. */
  private static final class Part extends BaseFlowNode {
    private static final long serialVersionUID = 1L;

    private final transient FlowNode whole;

    Part(FlowNode whole, Set<Scope> edges) {
      super(Edges.asGraph(whole.getElementGraph(), edges).bindExtents());
      this.whole = whole;
    }

    @Override
    public Collection<? extends Scope> getPreviousScopes(FlowElement element) {
      return whole.getPreviousScopes(element);
    }

    @Override
    public Collection<? extends Scope> getNextScopes(FlowElement element) {
      return whole.getNextScopes(element);
    }

    @Override
    public Tap<?, ?, ?> getTrap(String branch) {
      return whole.getTrap(branch);
    }

    @Override
    public Set<String> getSourceTapNames(Tap source) {
      return whole.getSourceTapNames(source);
    }

    @Override
    public Set<String> getSinkTapNames(Tap sink) {
      return whole.getSinkTapNames(sink);
    }
  }

  private final Task task;

  /** Takes the rows, each with its side, if this leads to the small sides of a hash join. */
  private final @Nullable ObjIntConsumer<TupleEntry> smallSides;

  private boolean completed;

  private Pipeline(Task task, Set<Scope> edges, @Nullable ObjIntConsumer<TupleEntry> smallSides) {
    super(task.process, new Part(task.plan.node(), edges));
    this.task = task;
    this.smallSides = smallSides;
    for (FlowElement first : node.getSourceElements()) {
      Duct<?, ?> head =
          first instanceof Tap
              ? sourceStage((Tap<?, ?, ?>) first)
              : new ShuffleReader(task.process, (Splice) first);
      addHead(head);
      handleDuct(first, head);
    }
    setTraps();
    setScopes();
    bind();
  }

  static Pipeline ofMap(Task task, Tap<?, ?, ?> source) {
    return new Pipeline(task, task.plan.mapFrom(source), null);
  }

  static Pipeline ofReduce(Task task) {
    return new Pipeline(task, task.plan.reduce(), null);
  }

  static Pipeline ofSmallSides(Task task, HashJoin join, ObjIntConsumer<TupleEntry> rows) {
    return new Pipeline(task, task.plan.smallSidesOf(join), rows);
  }

  private SourceStage sourceStage(Tap<?, ?, ?> source) {
    HadoopFlowProcess process = task.process;
    if (smallSides != null) {
      JobConf own = SourcesFormat.configurationOf(Tap.id(source), process.getConfig());
      process = process.copyWith(own);
    }
    return new SourceStage(process, source);
  }

  /** Streams the split, or without one, the whole of each source. */
  void read(@Nullable RecordReader<?, ?> split) throws Throwable {
    for (Duct<?, ?> head : getHeads()) {
      ((SourceStage) head).run(split);
    }
    // Cascading's source returns as usual when it is interrupted.
    if (!completed) {
      throw new InterruptedIOException("The task was stopped before the end of its input.");
    }
  }

  @Override
  protected SinkStage createSinkStage(Tap sink) {
    return new SinkStage(flowProcess, sink) {
      @Override
      protected Object getOutput() {
        return task.output;
      }

      @Override
      public void complete(Duct previous) {
        completed = true;
      }
    };
  }

  @Override
  protected Gate<?, ?> createCoGroupGate(CoGroup join, IORole role) {
    return new ShuffleWriter(task, join, () -> completed = true);
  }

  @Override
  protected Gate<?, ?> createGroupByGate(GroupBy group, IORole role) {
    return new ShuffleWriter(task, group, () -> completed = true);
  }

  @Override
  protected Gate<?, ?> createHashJoinGate(HashJoin join) {
    ObjIntConsumer<TupleEntry> rows = smallSides;
    if (rows == null || !elementGraph.containsEdge(join, Extent.tail)) {
      return new TaskHashJoinGate(task, join);
    }
    return new EndGate(task.process, join, () -> completed = true) {
      @Override
      public void receive(Duct previous, int side, TupleEntry row) {
        rows.accept(row, side);
      }
    };
  }

  @Override
  public void close() {
    cleanup();
  }
}
