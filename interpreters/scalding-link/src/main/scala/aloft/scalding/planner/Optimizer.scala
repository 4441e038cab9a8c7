package aloft.scalding.planner

import java.util.{Collections, WeakHashMap}

import cascading.flow.FlowDef
import com.stripe.dagon.{Dag, Rule}
import com.twitter.scalding.typed.OptimizationRules._
import com.twitter.scalding.typed.TypedPipe
import com.twitter.scalding.typed.TypedPipe.TrappedPipe

/** Chooses the rules by which typed pipes are rewritten before they become Cascading's pipes, so
  * that each function runs once for each of its rows. Scalding's planner is relinked to call this.
  */
object Optimizer {
  private type Rules = Seq[Rule[TypedPipe]]

  /** The flows in which `toPipe` has been called. Scalding caches the pipes that it has compiled by
    * their flow, and for these flows it uses the value as the key.
    */
  private val converting = Collections.synchronizedMap(new WeakHashMap[FlowDef, FlowDef])

  /** `AddExplicitForks` misses some shared pipes. `FilterLocally` runs filters while the flow is
    * being planned, where they cannot count.
    */
  private val Replaced = Set[Rule[TypedPipe]](AddExplicitForks, RemoveUselessFork, FilterLocally)

  /** These keep what pipes have in common, whatever else is planned later. `a ++ a` has to become
    * one pipe early, or a function after it would see each row only once.
    */
  private val Safe: Rules =
    Seq(DescribeLater, Forks.RemoveBeforeSelfMerge, MapSideKeys) ++
      Seq(KeyFilters.BeforeJoins, Joins.DistinctFirst)

  /** For pipes that are planned together, given the rules that Scalding would apply. */
  def rules(usual: Rules): Rules =
    Seq(KeyFilters.StayInPlace, Forks.RemoveAll, RemoveUselessFork, SharedReducers) ++
      Seq(Forks.AfterShared, DescribeLater, DiamondToFlatMap) ++ usual.filterNot(Replaced) ++ Safe

  /** `toPipe` compiles a pipe before it is known who else will use its parts. So it fuses no
    * functions, except after a trap, which has to receive the rows as they were at that point.
    */
  def forConversion(fusing: Rules, flow: FlowDef): Rules = {
    converting.putIfAbsent(flow, new FlowDef)
    fusing.map(ifTrapped) ++ Seq(SharedReducers, Forks.AfterSharedReducers) ++ Safe
  }

  /** The typed writes of a flow may have parts in common with the pipes that it has converted. */
  def forWrites(fusing: Rules, flow: FlowDef): Rules =
    if (converting.containsKey(flow)) forConversion(fusing, flow) else fusing

  def cacheKey(flow: FlowDef): FlowDef = converting.getOrDefault(flow, flow)

  /** Lets the copy of a flow go on with the pipes that the original has compiled. */
  def shareConversions(original: FlowDef, copy: FlowDef): Unit =
    Option(converting.get(original)).foreach(converting.put(copy, _))

  def forgetConversions(flow: FlowDef): Unit = converting.remove(flow)

  private def ifTrapped(rule: Rule[TypedPipe]): Rule[TypedPipe] = new Rule[TypedPipe] {
    override def apply[T](on: Dag[TypedPipe]) =
      if (on.allNodes.exists(_.isInstanceOf[TrappedPipe[_]])) rule[T](on) else _ => None
  }
}
