package aloft.scalding.planner

import cascading.flow.hadoop.HadoopFlowProcess
import com.twitter.scalding.{RuntimeStats, Stat, StatKey, UniqueID}
import org.apache.hadoop.mapreduce.Counter

/** A `Stat` that counts in whichever flow is using it. Scalding's own stays with its first flow,
  * which shows in local mode, where functions are not copied for each task.
  */
final class FlowStat private (override val key: StatKey, id: UniqueID) extends Stat {

  /** Hadoop is slow to find a counter by its name, so the last task's is kept. */
  @transient @volatile private var latest: (HadoopFlowProcess, Option[Counter]) = _

  override def incBy(amount: Long): Unit = RuntimeStats.getFlowProcessForUniqueId(id) match {
    case task: HadoopFlowProcess => counterOf(task).foreach(_.increment(amount))
    case process                 => process.increment(key.group, key.counter, amount)
  }

  private def counterOf(task: HadoopFlowProcess): Option[Counter] = {
    val known = latest
    if (known != null && (known._1 eq task)) known._2
    else {
      val counter = Option[Counter](task.getReporter.getCounter(key.group, key.counter))
      latest = (task, counter)
      counter
    }
  }
}

object FlowStat {

  /** Scalding's `Stat.apply` is relinked to call this. */
  def create(key: StatKey, id: UniqueID): Stat = new FlowStat(key, id)
}
