package aloft.scalding.planner

import com.stripe.dagon.{Dag, Rule}
import com.twitter.scalding.typed.TypedPipe.{MapValues, ReduceStepPipe}
import com.twitter.scalding.typed._
import com.twitter.scalding.typed.functions.ComposedFunctions.ComposedMapGroup
import com.twitter.scalding.typed.functions._

/** Splits reduce steps that begin with the same functions, so that these run once.
  *
  * Scalding composes a group's functions as they are called. So if a group's `mapValueStream` is
  * followed by two different filters, there are two steps, each with its own copy of that function.
  * The common part becomes a step of its own. It numbers its values, so that the rest of each step
  * can see them in the same order after a second shuffle.
  */
private[planner] object SharedReducers extends Rule[TypedPipe] {
  private type Reducer = (Any, Iterator[Any]) => Iterator[Any]
  private type Rows = TypedPipe[(Any, Any)]

  /** A reduce step, with the functions that it applies in turn. */
  private final case class Chain(
      keyOrder: Ordering[Any],
      valueOrder: Option[Ordering[Any]],
      functions: List[Reducer],
      reducers: Option[Int]
  ) {
    def inCommonWith(other: Chain): List[Reducer] =
      if (keyOrder != other.keyOrder || valueOrder != other.valueOrder) Nil
      else functions.zip(other.functions).takeWhile { case (own, its) => own == its }.map(_._1)

    def over(input: Rows): Rows = {
      val all = functions.reduce[Reducer](ComposedMapGroup(_, _))
      ReduceStepPipe(valueOrder match {
        case Some(order) => ValueSortedReduce(keyOrder, input, order, all, reducers, Nil)
        case None        => IteratorMappedReduce(keyOrder, input, all, reducers, Nil)
      })
    }
  }

  private case object AddNumbers extends Reducer {
    override def apply(key: Any, values: Iterator[Any]): Iterator[Any] =
      Iterator.iterate(0L)(_ + 1).zip(values)
  }

  private val ByNumber = Ordering.by((value: Any) => value.asInstanceOf[(Long, Any)]._1)
  private val WithoutNumber = GetValue[Any]().asInstanceOf[Any => Any]
  private val DropNumbers: Reducer = MapGroupMapValues(WithoutNumber)

  override def apply[T](on: Dag[TypedPipe]) = {
    case pipe @ ReduceStepPipe(step) =>
      val input = step.mapped.asInstanceOf[Rows]
      chainOf(pipe).filter(_.functions.last != AddNumbers).flatMap { chain =>
        val siblings = (on.dependentsOf(input) - pipe).toList
          .flatMap(chainOf)
          .filterNot(chain.inCommonWith(_).forall(isRepeatable))
        if (siblings.isEmpty) None
        else Some(split(input, chain, siblings).asInstanceOf[TypedPipe[T]])
      }
    case _ => None
  }

  /** Splits off what all of them have in common. What only some share is split off later. */
  private def split(input: Rows, chain: Chain, siblings: List[Chain]): Rows = {
    val (common, rest) = chain.functions.splitAt(siblings.map(chain.inCommonWith(_).size).min)
    val reducers = (chain :: siblings).map(_.reducers).max
    val numbered = chain.copy(functions = common :+ AddNumbers, reducers = reducers).over(input)
    if (rest.isEmpty) MapValues(numbered, WithoutNumber)
    else chain.copy(valueOrder = Some(ByNumber), functions = DropNumbers :: rest).over(numbered)
  }

  private def chainOf(pipe: TypedPipe[_]): Option[Chain] = pipe match {
    case ReduceStepPipe(step: IteratorMappedReduce[Any, Any, Any] @unchecked) =>
      Some(Chain(step.keyOrdering, None, parts(step.reduceFn), step.reducers))
    case ReduceStepPipe(step: ValueSortedReduce[Any, Any, Any] @unchecked) =>
      Some(Chain(step.keyOrdering, Some(step.valueSort), parts(step.reduceFn), step.reducers))
    case _ => None
  }

  private def parts(function: Reducer): List[Reducer] = function match {
    case both: ComposedMapGroup[Any, Any, Any, Any] @unchecked => parts(both.f) ::: parts(both.g)
    case _                                                     => List(function)
  }

  /** A sum gives the same each time, and is not worth another shuffle. */
  private def isRepeatable(function: Any): Boolean = function match {
    case EmptyGuard(guarded)       => isRepeatable(guarded)
    case MapValueStream(SumAll(_)) => true
    case _                         => function == DropNumbers
  }
}
