package aloft.repl;

import aloft.repl.compiler.Definition;
import aloft.repl.task.NoteObject;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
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

  String of(Definition definition) throws ReflectiveOperationException {
    String value = definition.getter().isEmpty() ? "" : " =" + separated(cut(show(definition)));
    return Source.unwrapNames(definition.summary() + value) + "\n";
  }

  /** {@code stringOf} looks inside arrays, and leaves what is lazy or endless unevaluated. */
  private String show(Definition definition) throws ReflectiveOperationException {
    Method getter = wrapper.getMethod(definition.getter());
    if (getter.getReturnType() == void.class) {
      return "()";
    }
    try {
      Object value = getter.invoke(NoteObject.instanceOf(wrapper));
      if (!definition.valueClass().isEmpty()) {
        value = box(workspace.load(definition.valueClass()), value);
      }
      return String.valueOf(ScalaRunTime.stringOf(value, MOST_CHARACTERS));
    } catch (RuntimeException | StackOverflowError | InvocationTargetException failure) {
      // The paragraph has run, and its value is no less usable for this.
      return "<toString threw " + failure + ">";
    }
  }

  private static Object box(Class<?> valueClass, Object underlying)
      throws ReflectiveOperationException {
    return valueClass.getConstructors()[0].newInstance(underlying);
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
