package aloft.scalding.local;

import cascading.flow.FlowProcess;
import cascading.flow.FlowStep;
import cascading.flow.local.LocalFlowConnector;
import cascading.flow.local.LocalFlowProcess;
import cascading.flow.local.LocalFlowStep;
import cascading.flow.local.planner.LocalPlanner;
import cascading.flow.planner.BaseFlowStepFactory;
import cascading.flow.planner.FlowStepJob;
import cascading.flow.planner.graph.ElementGraph;
import cascading.flow.planner.process.FlowNodeGraph;
import cascading.flow.planner.process.FlowStepFactory;
import cascading.management.state.ClientState;
import java.util.Map;
import java.util.Properties;

/**
 * Plans flows as Cascading's local mode does, and runs them with {@link LocalJob}. Cascading's own
 * runner sorts keys by their comparator but finds their rows by their hash code, and so loses rows.
 */
public class LocalConnector extends LocalFlowConnector {
  private final ThreadGroup threads;

  /** Scalding's own local modes are relinked to call this. */
  public LocalConnector(Map<Object, Object> properties) {
    this(properties, Thread.currentThread().getThreadGroup());
  }

  /** The flows' functions will run on threads of the given group. */
  public LocalConnector(Map<Object, Object> properties, ThreadGroup threads) {
    super(properties);
    this.threads = threads;
  }

  @Override
  protected LocalPlanner createFlowPlanner() {
    return new LocalPlanner() {
      @Override
      public FlowStepFactory<Properties> getFlowStepFactory() {
        return new BaseFlowStepFactory<Properties>(getFlowNodeFactory()) {
          @Override
          public FlowStep<Properties> createFlowStep(ElementGraph elements, FlowNodeGraph nodes) {
            return new Step(elements, nodes, threads);
          }
        };
      }
    };
  }

  private static final class Step extends LocalFlowStep {
    private static final long serialVersionUID = 1L;

    private final transient ThreadGroup threads;

    Step(ElementGraph elements, FlowNodeGraph nodes, ThreadGroup threads) {
      super(elements, nodes);
      this.threads = threads;
    }

    @Override
    protected FlowStepJob<Properties> createFlowStepJob(
        ClientState state, FlowProcess<Properties> process, Properties settings) {
      return new LocalJob(state, (LocalFlowProcess) process.copyWith(settings), this, threads);
    }
  }
}
