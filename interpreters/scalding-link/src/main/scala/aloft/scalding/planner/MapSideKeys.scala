package aloft.scalding.planner

import aloft.mapreduce.task.Comparators
import com.stripe.dagon.{Dag, Rule}
import com.twitter.scalding.serialization.UnitOrderedSerialization
import com.twitter.scalding.typed.TypedPipe._
import com.twitter.scalding.typed.{ReduceStep, TypedPipe}

/** Keeps the cache of a sum from adding up keys that the group's ordering tells apart. The cache
  * goes by `equals`, to which the tuples `(0.0, 1)` and `(-0.0, 1)` are the same.
  */
private[planner] object MapSideKeys extends Rule[TypedPipe] {
  private type Row = (Any, Any)

  private final class CacheKey(val key: Any, order: Ordering[Any]) {
    override val hashCode: Int = java.util.Objects.hashCode(key)

    override def equals(other: Any): Boolean = other match {
      case that: CacheKey => hashCode == that.hashCode && order.compare(key, that.key) == 0
      case _              => false
    }
  }

  private final case class Wrap(order: Ordering[Any]) extends (Row => Row) {
    override def apply(row: Row): Row = (new CacheKey(row._1, order), row._2)
  }

  private case object Unwrap extends (Row => Row) {
    override def apply(row: Row): Row = (row._1.asInstanceOf[CacheKey].key, row._2)
  }

  override def apply[T](on: Dag[TypedPipe]) = {
    case ReduceStepPipe(step: ReduceStep[Any, Any, Any] @unchecked)
        if !agreesWithEquals(step.keyOrdering) =>
      withOrder(step.mapped, step.keyOrdering)
        .map(input => ReduceStepPipe(ReduceStep.setInput(step, input)).asInstanceOf[TypedPipe[T]])
    case _ => None
  }

  private def agreesWithEquals(order: Ordering[_]): Boolean =
    Comparators.isNatural(order) || order == UnitOrderedSerialization

  private def withOrder(input: TypedPipe[Row], order: Ordering[Any]): Option[TypedPipe[Row]] =
    input match {
      case described: WithDescriptionTypedPipe[Row @unchecked] =>
        withOrder(described.input, order).map(WithDescriptionTypedPipe(_, described.descriptions))
      case fork: Fork[Row @unchecked] => withOrder(fork.input, order)
      case sum: SumByLocalKeys[Any, Any] @unchecked =>
        Some(Mapped(SumByLocalKeys(Mapped(sum.input, Wrap(order)), sum.semigroup), Unwrap))
      case _ => None
    }
}
