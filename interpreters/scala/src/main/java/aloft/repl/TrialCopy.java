package aloft.repl;

import aloft.repl.bytecode.NoteValue;
import aloft.repl.task.BareStream;
import aloft.repl.z.Z;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * What serializing one of the note's values shows. It is tried apart, because a failure in a job's
 * own stream would spoil all of that.
 *
 * @param problem why the value cannot be serialized
 * @param worksOnlyOnDriver whether it holds a part of the engine, such as a data set
 * @param noteClasses the classes of the note of which it holds instances
 */
record TrialCopy(Optional<String> problem, boolean worksOnlyOnDriver, Set<Class<?>> noteClasses) {
  private static final class Observer extends BareStream {
    private final Workspace workspace;
    final Set<Class<?>> noteClasses = new HashSet<>();
    boolean metEngine;

    Observer(Workspace workspace) throws IOException {
      super(OutputStream.nullOutputStream());
      this.workspace = workspace;
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object part) {
      if (workspace.equals(part.getClass().getClassLoader())) {
        noteClasses.add(part.getClass());
      }
      metEngine |= workspace.engine().worksOnlyOnDriver(part);
      return part;
    }
  }

  static TrialCopy of(NoteValue value, DriverValues values, Workspace workspace) {
    try (Observer stream = new Observer(workspace)) {
      Object content = values.contentOf(value);
      stream.writeObject(content);
      boolean isSession = content != null && workspace.engine().isSession(content);
      return new TrialCopy(Optional.empty(), stream.metEngine && !isSession, stream.noteClasses);
    } catch (NotSerializableException culprit) {
      return failed(notSerializable(value, culprit));
    } catch (IOException | RuntimeException failure) {
      return failed(value.name() + " could not be serialized: " + failure);
    }
  }

  private static TrialCopy failed(String problem) {
    return new TrialCopy(Optional.of(problem), true, Set.of());
  }

  static String notSerializable(NoteValue value, NotSerializableException culprit) {
    if (String.valueOf(culprit.getMessage()).startsWith(Z.class.getPackageName() + ".")) {
      return """
          %s works only on the driver, so a task cannot use it. Read what the function needs into \
          a val first, as in: val limit = z.get("limit")\
          """
          .formatted(value.name());
    }
    return """
        %s is not serializable, so a task cannot use it: it holds an instance of %s. Create it \
        inside the function, or declare it as a @transient lazy val so that each task makes its own.\
        """
        .formatted(value.name(), culprit.getMessage());
  }
}
