package aloft.mapreduce.task;

import cascading.flow.FlowException;
import cascading.flow.stream.duct.Duct;
import cascading.pipe.HashJoin;
import cascading.tuple.TupleEntry;

/** A hash join in a task, which reads the whole of the small sides before its own input. */
final class TaskHashJoinGate extends HashJoinGate {
  private final Task task;

  TaskHashJoinGate(Task task, HashJoin join) {
    super(task.process, join);
    this.task = task;
  }

  @Override
  public void prepare() {
    try (Pipeline smallSides = Pipeline.ofSmallSides(task, (HashJoin) splice, this::read)) {
      smallSides.prepare();
      smallSides.read(null);
    } catch (Throwable thrown) {
      throw new FlowException("The small side of a hash join could not be read.", thrown);
    }
  }

  private void read(TupleEntry entry, int side) {
    keep(entry.getTupleCopy(), side);
    task.process.keepAlive();
  }

  @Override
  public void receive(Duct previous, int ordinal, TupleEntry entry) {
    stream(entry.getTuple());
  }
}
