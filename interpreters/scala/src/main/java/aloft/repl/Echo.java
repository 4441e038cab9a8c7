package aloft.repl;

import aloft.repl.compiler.Definition;
import aloft.repl.task.NoteObject;
import java.lang.reflect.Method;
import scala.runtime.BoxedUnit;
import scala.runtime.ScalaRunTime;

/** Shows what a paragraph defined, as in {@code answer: Int = 42}. */
final class Echo {
  private static final int MOST_CHARACTERS = 1000;

  private final Workspace workspace;
  private final Class<?> wrapper;

  Echo(Workspace workspace, Class<?> wrapper) {
    this.workspace = workspace;
    this.wrapper = wrapper;
  }

  String of(Definition definition) throws ReflectiveOperationException, InterruptedException {
    String value =
        definition.getter().isEmpty() ? "" : " =" + separated(cut(show(valueOf(definition))));
    return Source.unwrapNames(definition.summary()) + value + "\n";
  }

  private Object valueOf(Definition definition) throws ReflectiveOperationException {
    Method getter = wrapper.getMethod(definition.getter());
    if (getter.getReturnType() == void.class) {
      return BoxedUnit.UNIT;
    }
    Object value = getter.invoke(NoteObject.instanceOf(wrapper));
    return definition.valueClass().isEmpty()
        ? value
        : workspace.load(definition.valueClass()).getConstructors()[0].newInstance(value);
  }

  /** {@code stringOf} looks inside arrays, and leaves what is lazy or endless unevaluated. */
  private static String show(Object value) throws InterruptedException {
    try {
      String text = String.valueOf(ScalaRunTime.stringOf(value, MOST_CHARACTERS));
      return value instanceof String ? text : Source.unwrapNames(text);
    } catch (Throwable failure) {
      if (failure instanceof InterruptedException cancelled) {
        throw cancelled;
      }
      // The paragraph has run, and its value is no less usable for this.
      return "<toString threw " + failure + ">";
    }
  }

  private static String cut(String text) {
    return text.codePointCount(0, text.length()) <= MOST_CHARACTERS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MOST_CHARACTERS)) + "...";
  }

  private static String separated(String text) {
    return (text.contains("\n") ? "\n" : " ") + text;
  }
}
