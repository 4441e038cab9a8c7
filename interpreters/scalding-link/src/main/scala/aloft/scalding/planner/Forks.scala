package aloft.scalding.planner

import com.stripe.dagon.{Dag, PartialRule, Rule}
import com.twitter.scalding.typed.TypedPipe._
import com.twitter.scalding.typed.{
  IdentityReduce,
  OptimizationRules,
  TypedPipe,
  UnsortedIdentityReduce
}

/** Puts a `Fork` after each pipe that is used more than once. No other rule moves a function past a
  * `Fork`, so none copies the pipe's functions into its branches.
  */
private[planner] object Forks {

  /** `AfterShared` needs a graph without forks, and puts back those that are of use. */
  object RemoveAll extends PartialRule[TypedPipe] {
    override def applyWhere[T](on: Dag[TypedPipe]) = { case Fork(pipe) => pipe }
  }

  val AfterShared: Rule[TypedPipe] = new AfterSharedPipes(_ => true)

  /** Even if nothing is fused, each join would run the reduce functions of its sides again. */
  val AfterSharedReducers: Rule[TypedPipe] = new AfterSharedPipes({
    case ReduceStepPipe(_) | CoGroupedPipe(_) => true
    case _                                    => false
  })

  /** Cascading refuses to merge a pipe with itself. Scalding sees to that only if the two are
    * equal, and not if one of them has a fork or a description more. This is for after the last
    * fusion.
    */
  object RemoveBeforeSelfMerge extends Rule[TypedPipe] {
    override def apply[T](on: Dag[TypedPipe]) = {
      case merge @ MergedTypedPipe(_, _) =>
        val inputs = OptimizationRules.unrollMerge(merge).map(bare)
        val distinct = OptimizationRules.dedupMerge(inputs)
        if (distinct.size == inputs.size) None else Some(distinct.reduce(MergedTypedPipe(_, _)))
      case _ => None
    }

    private def bare[T](pipe: TypedPipe[T]): TypedPipe[T] = pipe match {
      case Fork(input)                        => bare(input)
      case WithDescriptionTypedPipe(input, _) => bare(input)
      case ReduceStepPipe(step) if onlyGroups(pipe) && step.reducers.isEmpty =>
        bare(step.mapped.asInstanceOf[TypedPipe[T]])
      case _ => pipe
    }
  }

  private final class AfterSharedPipes(chosen: TypedPipe[Any] => Boolean) extends Rule[TypedPipe] {
    override def apply[T](on: Dag[TypedPipe]) = {
      case EmptyTypedPipe | IterablePipe(_) | SourcePipe(_) | Fork(_) | ForceToDisk(_) => None
      case pipe if chosen(pipe) && !onlyGroups(pipe) && isShared(on, pipe) =>
        Some(Fork(pipe)).filterNot(on.contains(_))
      case _ => None
    }
  }

  private def isShared(on: Dag[TypedPipe], pipe: TypedPipe[_]): Boolean =
    on.fanOut(pipe) > 1 || on.dependentsOf(pipe).exists { user =>
      usesTwice(on, user) || (onlyGroups(user) && isShared(on, user))
    }

  /** As in `a ++ a` or `a.join(a)`. */
  private def usesTwice(on: Dag[TypedPipe], user: TypedPipe[_]): Boolean = user match {
    case MergedTypedPipe(_, _) | CrossPipe(_, _) | CrossValue(_, _) | HashCoGroup(_, _, _) |
        CoGroupedPipe(_) =>
      val inputs = on.dependenciesOf(user)
      inputs.distinct.size < inputs.size
    case _ => false
  }

  /** Such a step has no function, and a join takes it over, so the fork goes before it. */
  private def onlyGroups(pipe: TypedPipe[_]): Boolean = pipe match {
    case ReduceStepPipe(_: IdentityReduce[_, _, _] | _: UnsortedIdentityReduce[_, _, _]) => true
    case _                                                                               => false
  }
}
