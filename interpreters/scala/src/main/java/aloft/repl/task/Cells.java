package aloft.repl.task;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Works with the cells that hold vars in slots. They are Scala's {@code IntRef} and its like. */
public final class Cells {
  private Cells() {}

  public static Object empty(Class<?> type) {
    try {
      return type.getMethod("zero").invoke(null);
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError(type + " is not a cell", failure);
    }
  }

  static Object holding(Class<?> type, @Nullable Object content) {
    Object cell = empty(type);
    StaticInstance.write(contentField(type), cell, content);
    return cell;
  }

  static @Nullable Object contentOf(Object cell) {
    return StaticInstance.read(contentField(cell.getClass()), cell);
  }

  private static Field contentField(Class<?> type) {
    try {
      return type.getField("elem");
    } catch (NoSuchFieldException failure) {
      throw new LinkageError(type + " is not a cell", failure);
    }
  }
}
