package aloft.spark.versions;

import java.lang.reflect.InvocationTargetException;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/**
 * Calls the methods of Spark that take or give a {@code Seq}. That is one class in Scala 2.12 and
 * another in 2.13, so a compiled call links with only one of them.
 */
public final class Sequences {
  private Sequences() {}

  public static <T> List<T> from(Object target, String method, Object... arguments) {
    return asList(call(target, method, arguments));
  }

  @SuppressWarnings("unchecked") // The caller knows the type of the items.
  public static <T> List<T> asList(Object sequence) {
    return JavaConverters.seqAsJavaList((Seq<T>) sequence);
  }

  /** An argument that is a {@code Seq} in both. */
  public static Object of(List<?> items) {
    return JavaConverters.asScalaBuffer(items).toList();
  }

  /** Throws what the method throws. */
  public static Object call(Object target, String method, Object... arguments) {
    try {
      return MethodUtils.invokeMethod(target, method, arguments);
    } catch (InvocationTargetException thrown) {
      return ExceptionUtils.rethrow(thrown.getTargetException());
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException("This Spark has no usable " + method, failure);
    }
  }
}
