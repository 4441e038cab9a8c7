package aloft.repl.z

import scala.util.control.ControlThrowable

/** Stops a paragraph, as `z.exit` and `sys.exit` do. `Try` and `NonFatal` let it pass. */
final class Exit(val status: Int) extends ControlThrowable {
  override def toString: String = s"The code exited with status $status."
}
