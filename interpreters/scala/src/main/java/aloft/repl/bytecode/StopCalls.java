package aloft.repl.bytecode;

import aloft.repl.task.IgnoredStop;
import java.util.Map;
import java.util.regex.Pattern;
import scala.tools.asm.tree.MethodInsnNode;
import scala.tools.asm.tree.MethodNode;

/**
 * Replaces a paragraph's calls that would stop Spark or its JVM, which other notes may be using.
 */
final class StopCalls {
  private static final Pattern STOP =
      Pattern.compile(
          "org/apache/spark/(.*/)?(SparkSession|(Java)?SparkContext)\\.(stop|close)\\(\\)V");

  /** The method of {@link ExitCalls} that stands for each way to exit. */
  private static final Map<String, String> EXITS =
      Map.of(
          "scala/sys/package$.exit()Lscala/runtime/Nothing$;", "sysExit",
          "scala/sys/package$.exit(I)Lscala/runtime/Nothing$;", "sysExitWith",
          "java/lang/System.exit(I)V", "systemExit");

  private StopCalls() {}

  /** The replacement takes the same operand from the stack, so a method's frames still hold. */
  static void replaceIn(MethodNode method) {
    for (MethodInsnNode call : Code.of(method, MethodInsnNode.class).toList()) {
      String called = call.owner + "." + call.name + call.desc;
      String exit = EXITS.get(called);
      if (exit != null) {
        new Code().call(ExitCalls.class, exit).insertBefore(method, call);
        method.instructions.remove(call);
      } else if (STOP.matcher(called).matches()) {
        new Code().call(IgnoredStop.class, "report").insertBefore(method, call);
        method.instructions.remove(call);
      }
    }
  }
}
