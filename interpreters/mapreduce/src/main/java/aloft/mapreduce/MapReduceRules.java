package aloft.mapreduce;

import cascading.flow.planner.rule.RuleRegistry;
import cascading.flow.planner.rule.assertion.BufferAfterEveryAssert;
import cascading.flow.planner.rule.assertion.EveryAfterBufferAssert;
import cascading.flow.planner.rule.assertion.LoneGroupAssert;
import cascading.flow.planner.rule.assertion.MissingGroupAssert;
import cascading.flow.planner.rule.assertion.SplitBeforeEveryAssert;
import cascading.flow.planner.rule.partitioner.WholeGraphNodePartitioner;
import cascading.flow.planner.rule.transformer.ApplyAssertionLevelTransformer;
import cascading.flow.planner.rule.transformer.ApplyDebugLevelTransformer;
import cascading.flow.planner.rule.transformer.RemoveNoOpPipeTransformer;

/** Cascading's own checks and simplifications, and the two rules that make jobs of a flow. */
public final class MapReduceRules extends RuleRegistry {
  public MapReduceRules(JobHost host) {
    addRule(new LoneGroupAssert());
    addRule(new MissingGroupAssert());
    addRule(new BufferAfterEveryAssert());
    addRule(new EveryAfterBufferAssert());
    addRule(new SplitBeforeEveryAssert());
    addRule(new JobBoundaries(host));
    addRule(new RemoveNoOpPipeTransformer());
    addRule(new ApplyAssertionLevelTransformer());
    addRule(new ApplyDebugLevelTransformer());
    addRule(new StepForEachSink());
    addRule(new WholeGraphNodePartitioner());
  }
}
