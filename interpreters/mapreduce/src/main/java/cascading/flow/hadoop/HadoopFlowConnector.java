package cascading.flow.hadoop;

import aloft.mapreduce.JobHost;
import aloft.mapreduce.MapReducePlanner;
import aloft.mapreduce.MapReduceRules;
import cascading.flow.FlowConnector;
import cascading.flow.planner.rule.RuleRegistrySet;
import cascading.scheme.hadoop.SequenceFile;
import java.util.Map;

/** Plans flows as MapReduce jobs. Scalding links to the classes of this package by name. */
public class HadoopFlowConnector extends FlowConnector {
  private final JobHost host;

  public HadoopFlowConnector(Map<Object, Object> properties) {
    this(properties, new JobHost() {});
  }

  public HadoopFlowConnector(Map<Object, Object> properties, JobHost host) {
    super(properties);
    this.host = host;
  }

  @Override
  protected Class<SequenceFile> getDefaultIntermediateSchemeClass() {
    return SequenceFile.class;
  }

  @Override
  protected MapReducePlanner createFlowPlanner() {
    return new MapReducePlanner(host);
  }

  @Override
  protected RuleRegistrySet createDefaultRuleRegistrySet() {
    return new RuleRegistrySet(new MapReduceRules(host));
  }
}
