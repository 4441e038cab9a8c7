package aloft.scalding.planner

import scala.language.higherKinds

import aloft.mapreduce.task.Comparators
import com.stripe.dagon.{Dag, PartialRule, Rule}
import com.twitter.scalding.typed.TypedPipe._
import com.twitter.scalding.typed._
import com.twitter.scalding.typed.functions.ComposedFunctions.ComposedMapGroup
import com.twitter.scalding.typed.functions.{EmptyGuard, FilterGroup}

/** Makes `filterKeys` run once, where it was written. Scalding moves it to the inputs of groups and
  * joins. That is wrong if the test is random, or if it tells apart keys that compare equal.
  */
object KeyFilters {
  private type Row = (Any, Any)
  private type Side = CoGroupable[Any, Any]

  private final case class KeepGroup[K, V](test: K => Boolean)
      extends ((K, Iterator[V]) => Iterator[V]) {
    override def apply(key: K, values: Iterator[V]): Iterator[V] =
      if (test(key)) values else Iterator.empty
  }

  private final case class KeepRow(test: Any => Boolean) extends (Row => List[Row]) {
    override def apply(row: Row): List[Row] = if (test(row._1)) List(row) else Nil
  }

  private case object SameRow extends (Row => Row) {
    override def apply(row: Row): Row = row
  }

  /** The `filterKeys` of groups and joins is relinked to call this. */
  def ofGroups[K, V, This[A, +B] <: KeyedListLike[A, B, This]](
      groups: KeyedListLike[K, V, This],
      test: K => Boolean
  ): KeyedListLike[K, V, This] = groups.mapGroup(KeepGroup[K, V](test))

  /** Turns a pipe's `filterKeys` into a `flatMap`, which no rule moves into a group or a join. */
  private[planner] object StayInPlace extends PartialRule[TypedPipe] {
    override def applyWhere[T](on: Dag[TypedPipe]) = {
      case filter: FilterKeys[Any, Any] @unchecked =>
        FlatMapped(filter.input, KeepRow(filter.fn)).asInstanceOf[TypedPipe[T]]
    }
  }

  /** Computes a filtered side before its join. A join would call the side's functions itself, with
    * a key that may come from another side, and on the right once for each value on the left.
    */
  private[planner] object BeforeJoins extends Rule[TypedPipe] {
    override def apply[T](on: Dag[TypedPipe]) = {
      case CoGroupedPipe(join: CoGrouped[Any, Any] @unchecked) =>
        withSideApart(join).map(CoGroupedPipe(_).asInstanceOf[TypedPipe[T]])
      case join: HashCoGroup[Any, Any, Any, Any] @unchecked
          if isFiltered(join.right, Comparators.isNatural(join.right.keyOrdering)) =>
        Some(join.copy(right = apart(join.right)).asInstanceOf[TypedPipe[T]])
      case _ => None
    }
  }

  /** A join that has taken over the descriptions of its sides is one node with them. */
  private def withSideApart(join: CoGrouped[Any, Any]): Option[CoGrouped[Any, Any]] = join match {
    case CoGrouped.WithDescription(inner, words) =>
      withSideApart(inner).map(_.withDescription(words))
    case pair: CoGrouped.Pair[Any, Any, Any, Any] @unchecked =>
      val exact = Seq(pair.larger, pair.smaller).map(_.keyOrdering).forall(Comparators.isNatural)
      if (!exact && isFiltered(pair.larger, exact)) Some(pair.copy(larger = apart(pair.larger)))
      else if (isFiltered(pair.smaller, exact)) Some(pair.copy(smaller = apart(pair.smaller)))
      else None
    case _ => None
  }

  /** With `exact` keys, those that compare equal cannot be told apart, not even by a `filter`. */
  private def isFiltered(side: CoGroupable[_, _], exact: Boolean): Boolean = {
    def filters(function: Any): Boolean = function match {
      case KeepGroup(_)                    => true
      case FilterGroup(_)                  => !exact
      case EmptyGuard(guarded)             => filters(guarded)
      case ComposedMapGroup(first, second) => filters(first) || filters(second)
      case _                               => false
    }
    side match {
      case step: IteratorMappedReduce[_, _, _] => filters(step.reduceFn)
      case CoGrouped.MapGroup(inner, function) => filters(function) || isFiltered(inner, exact)
      case CoGrouped.Pair(left, right, _)      => Seq(left, right).exists(isFiltered(_, exact))
      case CoGrouped.WithReducers(inner, _)    => isFiltered(inner, exact)
      case CoGrouped.WithDescription(inner, _) => isFiltered(inner, exact)
      case _                                   => false
    }
  }

  /** The `map` keeps the join from taking the side over again. */
  private def apart(side: Side): Grouped[Any, Any] = {
    val rows = side match {
      case join: CoGrouped[Any, Any] @unchecked => join.toTypedPipe
      case _ => side.asInstanceOf[ReduceStep[Any, Any, Any]].toTypedPipe
    }
    val grouped = Grouped(Mapped(rows, SameRow))(side.keyOrdering)
    side.reducers.fold(grouped)(grouped.withReducers)
  }
}
