package aloft.scalding.planner

import scala.collection.mutable
import scala.concurrent.{ExecutionContext, Future, Promise}
import scala.util.Try

import com.stripe.dagon.Dag
import com.twitter.scalding.Execution.ToWrite
import com.twitter.scalding.typed.cascading_backend.AsyncFlowDefRunner
import com.twitter.scalding.typed.{OptimizationRules, TypedPipe}
import com.twitter.scalding.{CascadingMode, Config, ExecutionCounters}

/** Runs the writes that an `Execution` starts together as one flow, if they share a pipe.
  *
  * Scalding joins only writes that are zipped directly. It gives each part of a `sequence` a flow
  * of its own, for example, and each flow computes the shared pipe again. Here, the writes that a
  * thread asks for are held back until it has finished its current step of the execution.
  */
class BatchingWriter(mode: CascadingMode) extends AsyncFlowDefRunner(mode) {
  import BatchingWriter._

  private val requests = ThreadLocal.withInitial[List[Request]](() => Nil)

  /** The thread that takes the execution's first step, which ends with `start`. */
  @volatile private var starter = Option(Thread.currentThread)

  override def execute(config: Config, writes: List[ToWrite[_]])(implicit
      threads: ExecutionContext
  ): Future[(Long, ExecutionCounters)] = {
    val request = new Request(config, writes, threads)
    requests.set(request :: requests.get)
    if (!starter.contains(Thread.currentThread)) {
      Option(afterStep.get).fold(submit())(_ += (() => submit()))
    }
    request.outcome.future
  }

  override def start(): Unit = {
    starter = None
    super.start()
    submit()
  }

  private def submit(): Unit = {
    val all = requests.get.reverse
    requests.remove()
    batchesOf(all).foreach { batch =>
      val first = batch.head
      val outcome = Try(super.execute(first.config, batch.flatMap(_.writes))(first.threads))
      batch.foreach(_.outcome.completeWith(outcome.fold(Future.failed, identity)))
    }
  }
}

object BatchingWriter {
  private final class Request(
      val config: Config,
      val writes: List[ToWrite[_]],
      val threads: ExecutionContext
  ) {
    val outcome: Promise[(Long, ExecutionCounters)] = Promise()

    /** Reading a source twice does no harm, so sources are left out. */
    private lazy val pipes: Set[TypedPipe[_]] = writes
      .foldLeft(Dag.empty(OptimizationRules.toLiteral))((dag, write) => dag.addRoot(write.pipe)._1)
      .allNodes
      .filter {
        case TypedPipe.EmptyTypedPipe | TypedPipe.IterablePipe(_) | TypedPipe.SourcePipe(_) => false
        case _                                                                              => true
      }

    def sharesWith(other: Request): Boolean = pipes.exists(other.pipes) && config == other.config
  }

  /** What to do when the thread's current step has ended. It is null outside of a step. */
  private val afterStep = new ThreadLocal[mutable.Buffer[() => Unit]]

  private def batchesOf(requests: List[Request]): List[List[Request]] =
    requests.foldLeft(List.empty[List[Request]]) { (batches, request) =>
      val (sharing, others) = batches.partition(_.exists(request.sharesWith))
      others :+ (sharing.flatten :+ request)
    }

  /** `Execution.run` is relinked to take its later steps through this, which tells when each ends.
    */
  def markingSteps(threads: ExecutionContext): ExecutionContext = new ExecutionContext {
    override def execute(step: Runnable): Unit = threads.execute { () =>
      val outer = afterStep.get
      val actions = mutable.Buffer.empty[() => Unit]
      afterStep.set(actions)
      try step.run()
      finally {
        afterStep.set(outer)
        actions.foreach(_())
      }
    }

    override def reportFailure(cause: Throwable): Unit = threads.reportFailure(cause)
  }
}
