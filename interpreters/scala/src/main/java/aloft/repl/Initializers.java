package aloft.repl;

import static aloft.repl.DriverValues.slot;

import aloft.repl.bytecode.NoteClasses;
import aloft.repl.bytecode.NoteValue;
import aloft.repl.bytecode.NoteValue.Body;
import aloft.repl.bytecode.NoteValue.Deferred;
import aloft.repl.bytecode.NoteValue.Lazy;
import aloft.repl.bytecode.NoteValue.Stored;
import aloft.repl.bytecode.Reach;
import aloft.repl.task.NoteObject;
import aloft.repl.task.Scope;
import aloft.repl.task.Slot.State;
import java.io.InterruptedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Decides, for one shipment, where the lazy vals and objects that the driver has not used are
 * initialized.
 *
 * <p>As in Scala, that is where they are first used, so usually in a task. The exception is an
 * initializer that needs the driver, because it uses the engine or a value that cannot be
 * serialized. That runs before the job: once tasks hold every core, a job of its own could not.
 */
final class Initializers {
  private final Workspace workspace;
  private final NoteClasses classes;
  private final boolean mayRunJobs;
  private final Set<Deferred> prepared = new HashSet<>();
  private final Map<Deferred, String> problems = new HashMap<>();
  private final Map<NoteValue, TrialCopy> trials = new HashMap<>();

  Initializers(Workspace workspace, NoteClasses classes, boolean mayRunJobs) {
    this.workspace = workspace;
    this.classes = classes;
    this.mayRunJobs = mayRunJobs;
  }

  /** Empty for a val or var of a paragraph, which has always been assigned. */
  static Optional<? extends Deferred> of(NoteValue value) {
    return value instanceof Stored stored ? stored.body() : Optional.of((Deferred) value);
  }

  /** Runs the initializers that these values depend on, if they need the driver. */
  void prepare(Set<NoteValue> values) throws InterruptedIOException {
    for (NoteValue value : values) {
      Deferred initializer = of(value).orElse(null);
      if (initializer != null
          && (isPending(initializer) || isTransient(initializer))
          && prepared.add(initializer)) {
        if (runsInTask(initializer)) {
          prepare(reachOf(initializer).named());
        }
        // The values that have just been made may be of a kind that keeps it on the driver.
        if (!runsInTask(initializer) && isPending(initializer)) {
          runOnDriverIfSafe(initializer);
        }
      }
    }
  }

  boolean runsInTask(Deferred initializer) {
    return slot(initializer).whyDiscarded() == null
        && !problems.containsKey(initializer)
        && (isTransient(initializer)
            || (isPending(initializer) && !needsDriver(initializer, new HashSet<>())));
  }

  /** Why the initializer has not run, although it needs the driver and the job may need it. */
  Optional<String> problemOf(Deferred initializer) {
    return Optional.ofNullable(problems.get(initializer));
  }

  TrialCopy trialOf(NoteValue value) {
    return trials.computeIfAbsent(
        value, untried -> TrialCopy.of(value, new DriverValues(workspace, classes), workspace));
  }

  Reach reachOf(Deferred initializer) {
    return classes.reachOf(initializer);
  }

  /** The driver's instance of the object, which this builds if the driver has its own. */
  NoteObject ownerOf(Deferred initializer) {
    String object = initializer.initializer().owner();
    return NoteObject.instanceIn(
        Scope.driver(), workspace.load(object), classes.instanceSlotOf(object));
  }

  private static boolean isPending(Deferred initializer) {
    return slot(initializer).state() == State.PENDING;
  }

  private static boolean isTransient(Deferred initializer) {
    return initializer instanceof Lazy lazy && lazy.isTransient();
  }

  private boolean needsDriver(Deferred initializer, Set<NoteValue> seen) {
    return needsDriver(reachOf(initializer), seen);
  }

  private boolean needsDriver(Reach code, Set<NoteValue> seen) {
    return code.libraryCalls().stream().anyMatch(workspace.engine()::usesSession)
        || code.named().stream().anyMatch(value -> seen.add(value) && staysOnDriver(value, seen));
  }

  private boolean staysOnDriver(NoteValue value, Set<NoteValue> seen) {
    Deferred initializer = of(value).orElse(null);
    if (initializer != null && isTransient(initializer)) {
      return needsDriver(initializer, seen);
    }
    if (initializer != null && isPending(initializer)) {
      return false;
    }
    if (value instanceof Body body) {
      return !body.canBeCopied();
    }
    TrialCopy trial = trialOf(value);
    return trial.worksOnlyOnDriver()
        || trial.noteClasses().stream().anyMatch(type -> needsDriver(classes.reachOf(type), seen));
  }

  private void runOnDriverIfSafe(Deferred initializer) throws InterruptedIOException {
    if (mayRunJobs || !mayRunJob(initializer, new HashSet<>())) {
      runOnDriver(initializer);
    } else {
      problems.put(
          initializer,
          initializer.name()
              + " has not been evaluated yet, and that may take a job, which cannot start during"
              + " this one. Use it once before this job.");
    }
  }

  private boolean mayRunJob(Deferred initializer, Set<Deferred> seen) {
    if (!seen.add(initializer) || !isPending(initializer)) {
      return false;
    }
    Reach reach = reachOf(initializer);
    JobEngine engine = workspace.engine();
    return reach.libraryCalls().stream()
            .anyMatch(call -> engine.mayRunJob(call) || engine.usesSession(call))
        || reach.all().stream().anyMatch(next -> next instanceof Deferred d && mayRunJob(d, seen));
  }

  /** If another thread is running the initializer, this waits for it. */
  void runOnDriver(Deferred initializer) throws InterruptedIOException {
    try {
      slot(initializer).initialize(ownerOf(initializer));
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Cancelled while evaluating " + initializer.name());
    } catch (Exception | LinkageError | AssertionError | StackOverflowError failure) {
      // Only a task that does read the value should fail, as it would have on evaluating it.
      problems.put(
          initializer, initializer.name() + " could not be evaluated on the driver: " + failure);
    } finally {
      // It may have changed any value.
      trials.clear();
    }
  }
}
