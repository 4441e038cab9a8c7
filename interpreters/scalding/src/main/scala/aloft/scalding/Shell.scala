package aloft.scalding

import java.util.{List => JavaList, Map => JavaMap}

import scala.collection.JavaConverters._
import scala.concurrent.{Future, ExecutionContext => Threads}
import scala.language.{higherKinds, implicitConversions}

import aloft.scalding.planner.Optimizer
import cascading.flow.FlowDef
import cascading.pipe.Pipe
import com.twitter.scalding._
import com.twitter.scalding.typed.cascading_backend.CascadingBackend
import com.twitter.scalding.typed.{KeyedListLike, ValuePipe}
import org.apache.hadoop.conf.Configuration

/** What each paragraph imports. The implicits have the names of `Job`'s, so that a job's own hide
  * them.
  *
  * @param definitions
  *   those of the `-D` options
  */
final class Shell(
    @transient private val worker: Backend,
    arguments: JavaList[String],
    definitions: JavaMap[String, String]
) extends Serializable {
  val args: Args = Args(arguments.asScala)

  /** Overrides the configuration of this session's jobs. */
  var customConfig: Config = Config.empty

  @transient private var chosen: Mode = _
  @transient private var defaults: Config = _
  @transient private val pending = new FlowDef

  private[scalding] def backend: Backend = Option(worker).getOrElse {
    throw new IllegalStateException(
      "A job cannot start inside a task. Compute the value before the job that needs it."
    )
  }

  implicit def mode: Mode = synchronized {
    if (chosen == null) {
      val strict = !args.boolean("tool.partialok")
      if (args.boolean("local")) use(new LocalMode(strict, backend)) else useHadoop(strict)
    }
    chosen
  }

  def useLocalMode(): Unit = use(new LocalMode(strict = false, backend))
  def useStrictLocalMode(): Unit = use(new LocalMode(strict = true, backend))
  def useHdfsMode(): Unit = useHadoop(strict = true)

  private def useHadoop(strict: Boolean): Unit =
    use(new HdfsMode(strict, backend.useHadoop(), backend))

  private def use(mode: Mode): Unit = synchronized {
    chosen = mode
    defaults = null
    Optimizer.forgetConversions(pending)
  }

  /** What `run` will write. */
  implicit def flowDef: FlowDef = pending

  def config: Config = synchronized {
    val current = mode
    if (defaults == null) {
      val all = Config.defaultFrom(current).toMap
      // Hadoop lists a key under its old name too, which would hide a change under the new one.
      val own = current match {
        case _: HadoopMode => all.filter { case (key, _) => !Configuration.isDeprecated(key) }
        case _             => all ++ definitions.asScala
      }
      defaults = Config(own).setArgs(args).addUniqueId(UniqueID.getIDFor(pending))
    }
    defaults ++ customConfig
  }

  def executionConfig: Config = config
  implicit def scaldingConfig: Config = config
  implicit def global: Threads = Threads.fromExecutor(backend.executor)

  def asyncExecute[T](execution: Execution[T]): Future[T] = runner.start(execution)
  def execute[T](execution: Execution[T]): T = runner.await(execution)

  private[scalding] def runner: Runner = Runner(backend, mode, config)

  /** Runs the writes since the last `run`. The pipes that were read can be used again. */
  def run: Option[JobStats] = {
    val flow = new RichFlowDef(pending).withoutUnusedSources
    Optimizer.shareConversions(pending, flow)
    resetFlowDef()
    val state = FlowStateMap(flow)
    val used = state.sourceMap.filter { case (name, _) => flow.getSources.containsKey(name) }
    FlowStateMap.clear(flow)
    FlowStateMap.merge(flow, state.copy(sourceMap = used))
    CascadingBackend.planTypedWrites(flow, mode)
    FlowStateMap.validateSources(flow, mode)
    if (flow.getSinks.isEmpty) None
    else Some(ExecutionContext.newContext(config)(flow, mode).waitFor.get)
  }

  /** Forgets the writes since the last `run`. */
  def resetFlowDef(): Unit = {
    Seq(pending.getSinks, pending.getTraps, pending.getCheckpoints).foreach(_.clear())
    pending.getTails.clear()
    FlowStateMap.removeWrites(pending)
    Optimizer.forgetConversions(pending)
  }

  implicit def sourceToRichPipe(source: Source): RichPipe = new RichPipe(source.read)
  implicit def sourceToPipe(source: Source): Pipe = source.read

  implicit def pipeTExtensions(pipe: Pipe): typed.PipeTExtensions =
    new typed.PipeTExtensions(pipe, pending, mode)

  implicit def toPipe[T: TupleSetter: TupleConverter](rows: Iterable[T]): Pipe =
    IterableSource(rows).read

  implicit def iterableToRichPipe[T: TupleSetter: TupleConverter](rows: Iterable[T]): RichPipe =
    new RichPipe(toPipe(rows))

  implicit def typedPipeToShellTypedPipe[T](pipe: TypedPipe[T]): ShellPipe[T] =
    new ShellPipe(pipe, this)

  implicit def keyedListLikeToShellTypedPipe[K, V, This[K, +V] <: KeyedListLike[K, V, This]](
      keyed: KeyedListLike[K, V, This]
  ): ShellPipe[(K, V)] = new ShellPipe(keyed.toTypedPipe, this)

  implicit def valuePipeToShellValuePipe[T](value: ValuePipe[T]): ShellValue[T] =
    new ShellValue(value, this)

  override def toString: String = "the Scalding shell"
}

object Shell {

  /** The shell of the session that is running on this thread, for its prelude. */
  val current = new ThreadLocal[Shell]

  /** Loads what any first flow needs, while the compiler starts. */
  def warmUp(): Unit = {
    val counts = TypedPipe.from(List("a", "b", "a")).map((_, 1L)).sumByKey.toIterableExecution
    counts.waitFor(Config.default, Local(true)).get
  }
}
