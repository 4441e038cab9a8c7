package aloft.mapreduce.task;

import cascading.tuple.Tuple;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a group or join, kept in memory by key and side. A key is found by its hash where
 * that agrees with its order, and otherwise by the order alone.
 */
public final class KeyTable {
  /** The rows of one key. */
  public static final class Group {
    /** The first of the equal keys that was added. */
    public final Tuple key;

    public final List<List<Tuple>> bySide;

    /** Whether a hash join's streamed side had this key. */
    boolean matched;

    Group(Tuple key, int sides) {
      this.key = key;
      bySide = new ArrayList<>(sides);
      for (int side = 0; side < sides; side++) {
        bySide.add(new ArrayList<>(0));
      }
    }
  }

  private final class HashedKey {
    private final Tuple key;

    HashedKey(Tuple key) {
      this.key = key;
    }

    @Override
    public int hashCode() {
      return keys.hash(key);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof HashedKey && keys.compare(key, ((HashedKey) other).key) == 0;
    }
  }

  private final GroupKeys keys;
  private final int sides;
  private final Map<HashedKey, Group> hashed = new HashMap<>();
  private final Map<Tuple, Group> ordered;

  public KeyTable(GroupKeys keys, int sides) {
    this.keys = keys;
    this.sides = sides;
    ordered = new TreeMap<>(keys);
  }

  @Nullable Group find(Tuple key) {
    return keys.isHashable(key) ? hashed.get(new HashedKey(key)) : ordered.get(key);
  }

  /** Keeps the row itself, and a copy of the key, which may be a view that Cascading reuses. */
  public void add(Tuple key, int side, Tuple row) {
    Group group = find(key);
    if (group == null) {
      group = new Group(new Tuple(key), sides);
      if (keys.isHashable(key)) {
        hashed.put(new HashedKey(group.key), group);
      } else {
        ordered.put(group.key, group);
      }
    }
    group.bySide.get(side).add(row);
  }

  /** Empties the table, and returns its groups in no particular order. */
  public List<Group> drain() {
    List<Group> groups = new ArrayList<>(hashed.values());
    groups.addAll(ordered.values());
    hashed.clear();
    ordered.clear();
    return groups;
  }
}
