package aloft.scalding.planner

import com.twitter.scalding.typed.TypedPipe

/** Replaces `TypedPipe.partition`, which tests each row once for each half. With a random test,
  * some rows would be in both halves and some in neither.
  */
object Partition {
  def split[T](pipe: TypedPipe[T], test: T => Boolean): (TypedPipe[T], TypedPipe[T]) = {
    val tested = pipe.map(row => (test(row), row))
    (tested.filter(_._1).values, tested.filterNot(_._1).values)
  }
}
