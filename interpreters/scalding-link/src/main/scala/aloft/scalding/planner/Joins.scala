package aloft.scalding.planner

import com.stripe.dagon.{Dag, PartialRule}
import com.twitter.scalding.typed.TypedPipe.{CoGroupedPipe, Mapped}
import com.twitter.scalding.typed._

private[planner] object Joins {

  /** Scalding refuses a chain of joins that has its first pipe twice, unless it has no other. A
    * fork can turn a chain into such a one, so the first pipe is made to differ from the rest.
    */
  object DistinctFirst extends PartialRule[TypedPipe] {
    override def applyWhere[T](on: Dag[TypedPipe]) = {
      case CoGroupedPipe(join) if repeatsFirst(join.inputs) =>
        CoGroupedPipe(withOwnFirst(join.asInstanceOf[CoGrouped[Any, Any]]))
          .asInstanceOf[TypedPipe[T]]
    }
  }

  private def repeatsFirst(inputs: List[TypedPipe[_]]): Boolean =
    inputs.tail.contains(inputs.head) && inputs.exists(_ != inputs.head)

  private def withOwnFirst[K, V](join: CoGrouped[K, V]): CoGrouped[K, V] = join match {
    case CoGrouped.Pair(first, rest, joiner)  => CoGrouped.Pair(ofSide(first), rest, joiner)
    case CoGrouped.WithReducers(inner, count) => CoGrouped.WithReducers(withOwnFirst(inner), count)
    case CoGrouped.WithDescription(inner, words) =>
      CoGrouped.WithDescription(withOwnFirst(inner), words)
    case CoGrouped.FilterKeys(inner, test)   => CoGrouped.FilterKeys(withOwnFirst(inner), test)
    case CoGrouped.MapGroup(inner, function) => CoGrouped.MapGroup(withOwnFirst(inner), function)
  }

  private def ofSide[K, V](side: CoGroupable[K, V]): CoGroupable[K, V] = side match {
    case join: CoGrouped[K @unchecked, V @unchecked] => withOwnFirst(join)
    case _ =>
      val step = side.asInstanceOf[ReduceStep[K, Any, V]]
      val copied = Mapped(step.mapped, (row: (K, Any)) => row)
      ReduceStep.setInput(step, copied).asInstanceOf[CoGroupable[K, V]]
  }
}
