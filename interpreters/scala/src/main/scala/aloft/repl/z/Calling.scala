package aloft.repl.z

import scala.concurrent.duration.Duration

/** Runs other notes for their results, and ends this note's run with one. */
trait Calling {
  protected def runs: Runs

  /** Returns what the note has given to `z.exit`, or null. The timeout is a `Duration` or a number
    * of seconds, of which 0 means no limit.
    */
  def call(
      path: String,
      params: collection.Map[String, Any] = Map.empty,
      timeout: Any = 0
  ): AnyRef = {
    val seconds = timeout match {
      case number: Number     => number.doubleValue
      case duration: Duration => if (duration.isFinite) duration.toMillis / 1000.0 else 0.0
      case duration: java.time.Duration => duration.toMillis / 1000.0
      case other =>
        throw new IllegalArgumentException(
          s"A timeout is a number of seconds or a Duration, not $other."
        )
    }
    val plain = Plain.of(params, runs.display).asInstanceOf[java.util.Map[_, _]]
    runs.current.notebook.call(path, plain, seconds)
  }

  /** Ends the paragraph and the run of its note, with success. */
  def exit(value: Any = null): Nothing = {
    runs.current.context.exit(Plain.of(value, runs.display))
    throw new Exit(0)
  }
}
