package aloft.mapreduce.task;

import cascading.flow.FlowProcess;
import cascading.flow.stream.duct.Duct;
import cascading.pipe.HashJoin;
import cascading.tuple.Tuple;
import java.util.Collections;
import java.util.List;

/** Joins each row that streams past with the small sides, which it keeps in memory. */
public abstract class HashJoinGate extends JoinGate {
  private final KeyTable table;
  private final KeyTable.Group noMatches;

  protected HashJoinGate(FlowProcess<?> process, HashJoin join) {
    super(process, join);
    table = new KeyTable(new GroupKeys(process, join), sides.length);
    noMatches = new KeyTable.Group(Tuple.NULL, sides.length);
  }

  /** Adds a row of a small side. All of them must be added before the first row is streamed. */
  protected final void keep(Tuple row, int side) {
    table.add(keyOf(row, side), side, row);
  }

  protected final void stream(Tuple row) {
    Tuple key = keyOf(row, 0);
    KeyTable.Group found = table.find(key);
    KeyTable.Group matches = found != null ? found : noMatches;
    matches.matched = true;
    join(key, Collections.singletonList(row), matches);
  }

  /** As on any of Cascading's platforms, an outer join sees the keys that this task did not. */
  @Override
  public void complete(Duct previous) {
    for (KeyTable.Group group : table.drain()) {
      if (!group.matched && !splice.isSelfJoin()) {
        join(group.key, Collections.emptyList(), group);
      }
    }
    super.complete(previous);
  }

  private void join(Tuple key, List<Tuple> streamed, KeyTable.Group matches) {
    sides[0] = streamed;
    for (int side = 1; side < sides.length; side++) {
      sides[side] = matches.bySide.get(splice.isSelfJoin() ? 0 : side);
    }
    join(key);
  }
}
