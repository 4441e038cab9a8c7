package aloft.repl;

import static aloft.repl.DriverValues.slot;

import aloft.repl.bytecode.NoteClasses;
import aloft.repl.bytecode.NoteValue;
import aloft.repl.bytecode.NoteValue.Body;
import aloft.repl.bytecode.NoteValue.Deferred;
import aloft.repl.bytecode.NoteValue.Inheritance;
import aloft.repl.bytecode.NoteValue.Lazy;
import aloft.repl.bytecode.NoteValue.Stored;
import aloft.repl.bytecode.Reach;
import aloft.repl.task.Absence;
import aloft.repl.task.Cells;
import aloft.repl.task.FieldContent;
import aloft.repl.task.InheritedState;
import aloft.repl.task.Shipment;
import aloft.repl.task.Slot;
import aloft.repl.task.Slot.State;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes one shipment, and so decides what tasks see of each value. They see the driver's value, or
 * make their own if {@linkplain Initializers the driver has none yet}, or fail by name.
 */
final class Packer {
  private final NoteClasses classes;
  private final ObjectOutputStream stream;
  private final DriverValues values;
  private final Initializers initializers;
  private final Set<NoteValue> included = new LinkedHashSet<>();

  /** One of these that cannot travel fails the job now. Another fails a task that reads it. */
  private final Set<NoteValue> required = new HashSet<>();

  private final Set<NoteValue> exposed = new HashSet<>();

  /** Decided once, since the driver may begin to build an object while its fields are written. */
  private final Map<Deferred, Boolean> runsInTask = new HashMap<>();

  Packer(Workspace workspace, NoteClasses classes, ObjectOutputStream stream, boolean mayRunJobs) {
    this.classes = classes;
    this.stream = stream;
    values = new DriverValues(workspace, classes);
    initializers = new Initializers(workspace, classes, mayRunJobs);
  }

  /** A value that is not ready is left out. A task that turns out to need it will ask. */
  void pack(Reach reach) throws IOException {
    initializers.prepare(reach.named());
    include(reach, true);
    writeIncluded();
  }

  /** Answers a task that asks, which needs a reply whatever the value's state. */
  void packAlone(NoteValue value) throws IOException {
    initializers.prepare(Set.of(value));
    if (value instanceof Lazy lazy
        && !lazy.isTransient()
        && slot(lazy).state() == State.EVALUATING) {
      initializers.runOnDriver(lazy);
    }
    include(value, false);
    writeIncluded();
    if (!included.contains(value)) {
      send(value, Absence.because(value.name() + " was used by a task before it had a value."));
    }
  }

  private void include(Reach reach, boolean isRequired) {
    exposed.addAll(reach.exposed());
    reach.all().forEach(value -> include(value, isRequired && reach.named().contains(value)));
  }

  private void include(NoteValue value, boolean isRequired) {
    boolean inTask = runsInTask(value);
    if (!inTask && !isReady(value)) {
      return;
    }
    boolean isNew = included.add(value);
    boolean isNewlyRequired = isRequired && required.add(value);
    if (!inTask || !(isNew || isNewlyRequired)) {
      return;
    }
    if (value instanceof Deferred initializer) {
      include(initializers.reachOf(initializer), isRequired);
    }
    if (value instanceof Body body) {
      classes.fieldsOf(body).forEach(field -> include(field, false));
    } else if (value instanceof Stored field) {
      include(field.body().orElseThrow(), isRequired);
    }
  }

  private boolean runsInTask(NoteValue value) {
    return Initializers.of(value)
        .filter(initializer -> runsInTask.computeIfAbsent(initializer, initializers::runsInTask))
        .isPresent();
  }

  private boolean isReady(NoteValue value) {
    Deferred initializer = Initializers.of(value).orElse(null);
    if (initializer == null || initializers.problemOf(initializer).isPresent()) {
      return true;
    }
    return switch (slot(initializer).state()) {
      case PENDING -> false;
      // An object's body may run a job, which uses its vars and the vals assigned by then.
      case EVALUATING ->
          value instanceof Body
              || slot(value).isAssigned()
              || (value instanceof Stored stored && stored.cell().isPresent());
      case READY -> true;
    };
  }

  private void writeIncluded() throws IOException {
    // Objects go first, since reading a value that holds one asks for the task's instance of it.
    Comparator<NoteValue> objectsFirst = Comparator.comparing(value -> !(value instanceof Body));
    for (NoteValue value : included.stream().sorted(objectsFirst).toList()) {
      String problem =
          Initializers.of(value)
              .flatMap(initializers::problemOf)
              .orElse(slot(value).whyDiscarded());
      if (problem != null) {
        send(value, Absence.because(problem));
      } else if (runsInTask(value)) {
        send(value, value instanceof Stored field ? unassigned(field) : slot(value).initializer());
      } else if (value instanceof Body body) {
        writeInheritedState(body);
      } else if (value instanceof Stored stored && stored.isTransient()) {
        send(value, emptyContent(stored));
      } else {
        writeValue(value);
      }
    }
  }

  private FieldContent unassigned(Stored field) {
    return new FieldContent(
        emptyContent(field),
        field.body().orElseThrow().number(),
        exposed.contains(field) ? values.fieldOf(field) : null);
  }

  private static @Nullable Object emptyContent(Stored stored) {
    return stored.cell().map(Cells::empty).orElse(null);
  }

  private void writeInheritedState(Body body) throws IOException {
    if (!body.canBeCopied()) {
      refuse(
          body,
          body.name()
              + " cannot be used in a task, because the object has state that only a library class"
              + " can copy. Make it a val that holds an instance of that class.");
      return;
    }
    try {
      boolean inherits = body.inheritance() == Inheritance.PLAIN;
      send(body, inherits ? new InheritedState(initializers.ownerOf(body)) : null);
    } catch (NotSerializableException culprit) {
      refuse(body, TrialCopy.notSerializable(body, culprit));
    }
  }

  private void writeValue(NoteValue value) throws IOException {
    Optional<String> problem =
        required.contains(value) ? Optional.empty() : initializers.trialOf(value).problem();
    Object content = problem.isEmpty() ? values.contentOf(value) : Absence.because(problem.get());
    try {
      send(
          value,
          exposed.contains(value)
              ? new FieldContent(content, Slot.NONE, values.fieldOf(value))
              : content);
    } catch (NotSerializableException culprit) {
      throw new UnserializableValueException(TrialCopy.notSerializable(value, culprit));
    }
  }

  private void refuse(NoteValue value, String problem) throws IOException {
    if (required.contains(value)) {
      throw new UnserializableValueException(problem);
    }
    send(value, Absence.because(problem));
  }

  private void send(NoteValue value, @Nullable Object content) throws IOException {
    Shipment.add(stream, value.number(), content);
  }
}
