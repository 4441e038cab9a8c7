package aloft.scalding

import java.util.{Map => JavaMap}

import scala.collection.JavaConverters._
import scala.concurrent.{ExecutionContext => Threads, Future}

import aloft.scalding.planner.BatchingWriter
import cascading.flow.local.LocalFlowConnector
import cascading.flow.{FlowConnector, FlowDef}
import cascading.tap.Tap
import cascading.tuple.TupleEntryIterator
import com.twitter.scalding._
import org.apache.hadoop.conf.Configuration

/** One of Scalding's own modes, but for its flows, which the paragraph can follow and cancel. */
private[scalding] trait NoteMode extends CascadingMode {
  protected def backend: Backend

  protected def forPlanning(config: Config): Config = config

  protected def propertiesOf(config: Config): JavaMap[AnyRef, AnyRef] =
    config.toMap.toMap[AnyRef, AnyRef].asJava

  /** `Execution.waitFor` would plan on the JVM's common threads, which know nothing of a session.
    */
  override def newWriter(): Execution.Writer = new BatchingWriter(this) {
    override def validateAndRun(config: Config)(plan: Config => FlowDef)(implicit
        common: Threads
    ): Future[(Long, ExecutionCounters)] =
      Guarded(backend.executor)(super.validateAndRun(config)(plan.compose(forPlanning))(_))
  }
}

private[scalding] final class LocalMode(strict: Boolean, @transient protected val backend: Backend)
    extends Local(strict)
    with NoteMode {
  override def newFlowConnector(config: Config): LocalFlowConnector =
    backend.localConnector(propertiesOf(config))

  override def openForRead(config: Config, tap: Tap[_, _, _]): TupleEntryIterator =
    Reading.opened(super.openForRead(config, tap))
}

private[scalding] final class HdfsMode(
    isStrict: Boolean,
    settings: Configuration,
    @transient protected val backend: Backend
) extends Hdfs(isStrict, settings)
    with NoteMode {
  override def newFlowConnector(config: Config): FlowConnector =
    backend.hadoopConnector(propertiesOf(config))

  override def openForRead(config: Config, tap: Tap[_, _, _]): TupleEntryIterator =
    Reading.opened(backend.call(() => super.openForRead(config, tap)))

  override def fileExists(name: String): Boolean = backend.call(() => super.fileExists(name))

  /** Scalding's own choice is one folder for all users, which the first of them would own. */
  override protected def forPlanning(config: Config): Config =
    config + ("hadoop.tmp.dir" -> config
      .get(HdfsMode.ScratchKey)
      .getOrElse(backend.scratchFolder()))
}

private[scalding] object HdfsMode {

  /** Where an execution keeps the pipes that it forces, if not in the session's folder. */
  val ScratchKey = "aloft.scratch.folder"
}
