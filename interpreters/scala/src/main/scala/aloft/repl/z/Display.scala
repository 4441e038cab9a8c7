package aloft.repl.z

import java.util.{Collections, Optional, List => JavaList, Map => JavaMap}

import aloft.api.{AllRows, Defined, LargeTable, RunContext, Table}

/** What `z` has to know about an engine's own values. */
trait Display {

  /** The first rows of a value, or empty if it is not the engine's kind of table. */
  @throws[Exception]
  def table(value: AnyRef, limit: Int, context: RunContext): Optional[Table]

  /** How to read the whole of a value that `table` has taken, if it can be read again. */
  def allRows(value: AnyRef): Optional[AllRows] = Optional.empty()

  /** How other workers read a value, or empty if it is not the engine's kind of table. */
  def shared(value: AnyRef): Optional[LargeTable] = Optional.empty()

  /** The fields of a value by name, or empty if it is not the engine's kind of row. */
  def fields(value: AnyRef): Optional[JavaMap[String, AnyRef]] = Optional.empty()

  /** Whether the value has a schema that `columns` can list. */
  def hasColumns(value: AnyRef): Boolean = false

  /** The columns of such a value, or the fields that a path leads to. It starts no job. */
  def columns(value: AnyRef, path: JavaList[String]): JavaList[Defined] = Collections.emptyList()

  /** Returns an action that gives another thread what the engine keeps for this one. */
  def captureThreadState(): Runnable = () => ()

  /** The engine's file systems, for `dbutils.fs`. */
  @throws[Exception]
  def storage(context: RunContext): aloft.api.Storage =
    throw new UnsupportedOperationException("dbutils.fs is not supported without Spark.")

  /** The session's latest result of SQL, as a value of the frame type. */
  def sqlResult: Optional[AnyRef] = Optional.empty()

  /** The type that `z.getAsDataFrame` gives, as Scala source. */
  def frameType: String = "aloft.api.Table"

  /** A value of the frame type. */
  @throws[Exception]
  def frame(table: LargeTable, context: RunContext): AnyRef = table.load(context)
}
