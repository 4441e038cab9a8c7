package aloft.repl.task;

import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The note's values as one piece of work sees them. The driver has the originals. Each task has
 * copies of its own, which come with its job and end with the task, so no copy can grow stale.
 *
 * <p>A thread is in one scope at a time. A closure remembers the scope that made it, and takes any
 * other thread that calls it there, which is how a pool's threads serve several tasks.
 */
public final class Scope {
  /** Where a task gets a value that its job did not bring. */
  public interface Source {
    /** Answers as {@link Driver#fetch} does. */
    byte[] fetch(int number) throws IOException;
  }

  /** Never changed once made, so the final field publishes its slots without a volatile read. */
  private static final class Table {
    static final Table EMPTY = new Table(new Slot[0]);

    final Slot[] slots;

    Table(Slot[] slots) {
      this.slots = slots;
    }

    @Nullable Slot find(int number) {
      Slot[] all = slots;
      return number < all.length ? all[number] : null;
    }
  }

  private static final long NO_ID = 0;

  /** The driver and the running tasks, each at the place that its id gives. */
  private static final Scope[] OPEN = new Scope[1 << 14];

  private static final ThreadLocal<@Nullable Scope> ENTERED = new ThreadLocal<>();
  private static long lastId = NO_ID;
  private static final Scope DRIVER = open(null, null, () -> false);
  private static volatile Scope outsideTasks = DRIVER;

  private final long id;
  private final @Nullable Source source;
  private final @Nullable ClassLoader loader;
  private final BooleanSupplier killed;
  private Table table = Table.EMPTY;

  /** A fetched value may bring others along, and the task may have changed its copies of those. */
  private Table beforeFetch = Table.EMPTY;

  private volatile @Nullable String firstProblem;

  /**
   * A thread that never leaves this scope. Only that thread relies on it, so races are harmless.
   */
  private @Nullable Thread resident;

  private Scope(
      long id, @Nullable Source source, @Nullable ClassLoader loader, BooleanSupplier killed) {
    this.id = id;
    this.source = source;
    this.loader = loader;
    this.killed = killed;
  }

  private static synchronized Scope open(
      @Nullable Source source, @Nullable ClassLoader loader, BooleanSupplier killed) {
    do {
      lastId++;
    } while (OPEN[placeOf(lastId)] != null);
    Scope scope = new Scope(lastId, source, loader, killed);
    OPEN[placeOf(lastId)] = scope;
    return scope;
  }

  private static int placeOf(long id) {
    return (int) id & (OPEN.length - 1);
  }

  /**
   * What a closure keeps of the scope that made it. With a reference, it would keep all of the
   * scope's values alive, and Spark would count them in its size.
   */
  public long id() {
    return id;
  }

  /** Null once the task has ended. */
  public static @Nullable Scope withId(long id) {
    Scope scope = OPEN[placeOf(id)];
    return scope != null && scope.id == id ? scope : null;
  }

  public static Scope driver() {
    return DRIVER;
  }

  public static Scope current() {
    if (DRIVER.resident == Thread.currentThread()) {
      return DRIVER;
    }
    Scope entered = ENTERED.get();
    if (entered != null) {
      return entered;
    }
    // Outside a task nothing would end a copy's life, so an executor keeps none.
    Scope outside = outsideTasks;
    return outside.id != NO_ID
        ? outside
        : new Scope(NO_ID, outside.source, outside.loader, outside.killed);
  }

  /** Makes the driver's values quickest to reach from this thread, which must not be a task's. */
  public static void beginRun() {
    DRIVER.resident = Thread.currentThread();
  }

  /** Says that this JVM is not the driver's. */
  public static void beginExecutor(Source source, ClassLoader loader) {
    outsideTasks = new Scope(NO_ID, source, loader, () -> false);
  }

  /** Says that this JVM ends with its one job, so threads outside a task can share a scope. */
  public static synchronized void beginSoleJob(Source source, ClassLoader loader) {
    if (outsideTasks == DRIVER) {
      outsideTasks = open(source, loader, () -> false);
    }
  }

  /** Puts this thread in a new scope, until it calls {@link #endTask}. */
  public static Scope beginTask(Source source, ClassLoader loader, BooleanSupplier killed) {
    Scope task = open(source, loader, killed);
    task.resident = Thread.currentThread();
    ENTERED.set(task);
    return task;
  }

  /** Fails if a value was missing, since code that caught the exception has gone on without it. */
  public void endTask() {
    synchronized (Scope.class) {
      OPEN[placeOf(id)] = null;
    }
    ENTERED.remove();
    String problem = firstProblem;
    if (problem != null) {
      throw new MissingValueException(problem);
    }
  }

  /** The quick test for what is usual: a closure is called by the thread that made it. */
  public static boolean isResident(@Nullable Scope origin) {
    return origin != null && origin.resident == Thread.currentThread();
  }

  /**
   * Moves this thread to the task that made a closure, unless it has a scope of its own.
   *
   * @return the scope to {@link #leave} for afterwards, or null if the thread stays where it is
   */
  public static @Nullable Scope enter(@Nullable Scope origin) {
    Scope previous = current();
    if (origin == null || origin == previous || origin == DRIVER || isResident(previous)) {
      return null;
    }
    Scope entered = ENTERED.get();
    ENTERED.set(origin);
    return entered == null ? DRIVER : entered;
  }

  public static void leave(Scope previous) {
    ENTERED.set(previous == DRIVER ? null : previous);
  }

  boolean isKilled() {
    return killed.getAsBoolean();
  }

  boolean isDriver() {
    return this == DRIVER;
  }

  /** The loader of the note's classes in a task. */
  ClassLoader loader() {
    return Objects.requireNonNull(loader);
  }

  public Slot slot(int number) {
    Slot slot = find(number);
    return slot != null ? slot : fetch(number);
  }

  private @Nullable Slot find(int number) {
    return table.find(number);
  }

  private synchronized Slot fetch(int number) {
    if (find(number) == null && source != null && loader != null) {
      Table outer = beforeFetch;
      beforeFetch = table;
      try {
        Shipment.readApart(source.fetch(number), loader, this);
      } catch (IOException | ClassNotFoundException failure) {
        throw fail("A value of the note could not be fetched from the driver: " + failure);
      } finally {
        beforeFetch = outer;
      }
    }
    Slot slot = find(number);
    if (slot == null) {
      throw fail("A value of the note was read outside the driver and its tasks.");
    }
    return slot;
  }

  /** Adds an empty slot, and returns its number. */
  public synchronized int define() {
    Slot slot = new Slot(this, table.slots.length);
    publish(slot);
    return slot.number();
  }

  synchronized void receive(int number, @Nullable Object content) {
    if (beforeFetch.find(number) != null) {
      return;
    }
    Slot known = find(number);
    Slot slot = known != null ? known : new Slot(this, number);
    slot.receive(content);
    publish(slot);
  }

  private void publish(Slot slot) {
    Slot[] slots = Arrays.copyOf(table.slots, Math.max(table.slots.length, slot.number() + 1));
    slots[slot.number()] = slot;
    table = new Table(slots);
  }

  MissingValueException fail(String problem) {
    if (firstProblem == null) {
      firstProblem = problem;
    }
    return new MissingValueException(problem);
  }
}
