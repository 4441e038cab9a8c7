package aloft.repl.z

import aloft.api.Notebook.Hook
import aloft.api.{Table, TableBuilder}
import aloft.repl.Lists.toScala

/** The `z` of a note: its forms, tables, shared values, runs, templates, hooks and libraries. */
final class Z[Frame] private (protected val runs: Runs)
    extends Forms
    with Sharing[Frame]
    with Angular
    with Loading
    with Calling {

  /** For the session's prelude. */
  def databricks: Databricks[Frame] = new Databricks(this, runs)

  def getInterpreterContext(): InterpreterContext = new InterpreterContext(runs.current.context)

  def getMaxResult(): Int = runs.rowLimit.of(runs.current.context)

  def setMaxResult(rows: Int): Unit = runs.rowLimit.set(runs.current.context.sessionId, rows)

  def show(value: Any): Unit = show(value, getMaxResult())

  def show(value: Any, maxRows: Int): Unit = {
    val context = runs.current.context
    tableOf(value, maxRows).fold(context.print(s"$value\n")) { table =>
      val all =
        if (value.isInstanceOf[Table]) null
        else runs.display.allRows(value.asInstanceOf[AnyRef]).orElse(null)
      if (all == null) context.show(table) else context.show(table, all)
    }
  }

  def showVegaLite(specification: String): Unit =
    runs.current.context.show(VegaLite.of(specification))

  def showVegaLite(specification: String, data: Any): Unit = {
    val table = tableOf(data, VegaLite.MaxRows).getOrElse {
      throw new IllegalArgumentException("A chart's data has to be a Dataset, a pipe or a table.")
    }
    runs.current.context.show(VegaLite.of(specification, table))
  }

  def showData(value: Any): String = showData(value, getMaxResult())

  def showData(value: Any, maxRows: Int): String = tableOf(value, maxRows).fold(s"$value") {
    table =>
      val notice = s"\n%text Only the first ${table.rows.size} rows are shown.\n"
      "%table " + TableText.of(table) + (if (table.truncated) notice else "")
  }

  private def tableOf(value: Any, maxRows: Int): Option[Table] = value match {
    case null         => None
    case table: Table => Some(table)
    case _ =>
      val limit = TableBuilder.fitted(maxRows)
      Option(
        runs.display.table(value.asInstanceOf[AnyRef], limit, runs.current.context).orElse(null)
      )
  }

  // A context that is passed only names the note. The rights are always the current caller's.

  def run(paragraphId: String): Unit = run(paragraphId, true)
  def run(index: Int): Unit = run(index, true)
  def run(paragraphId: String, checkCurrent: Boolean): Unit =
    queue(noteId, paragraphId, checkCurrent)
  def run(index: Int, checkCurrent: Boolean): Unit = queue(noteId, index, checkCurrent)
  def run(paragraphId: String, context: InterpreterContext): Unit =
    run(context.getNoteId(), paragraphId)
  def run(index: Int, context: InterpreterContext): Unit = run(context.getNoteId(), index)
  def run(noteId: String, paragraphId: String): Unit = queue(noteId, paragraphId, true)
  def run(noteId: String, index: Int): Unit = queue(noteId, index, true)
  def run(noteId: String, paragraphId: String, context: InterpreterContext): Unit =
    run(noteId, paragraphId)
  def run(noteId: String, index: Int, context: InterpreterContext): Unit = run(noteId, index)
  def run(
      noteId: String,
      paragraphId: String,
      context: InterpreterContext,
      checkCurrent: Boolean
  ): Unit =
    queue(noteId, paragraphId, checkCurrent)
  def run(noteId: String, index: Int, context: InterpreterContext, checkCurrent: Boolean): Unit =
    queue(noteId, index, checkCurrent)
  def run(idsOrIndexes: Iterable[Any]): Unit = idsOrIndexes.foreach(queue(noteId, _, true))
  def run(idsOrIndexes: java.util.List[_]): Unit = run(toScala(idsOrIndexes))

  def runNote(noteId: String): Unit = runs.current.notebook.runNote(noteId)
  def runNote(noteId: String, context: InterpreterContext): Unit = runNote(noteId)
  def runAll(): Unit = runNote(noteId)
  def runAll(context: InterpreterContext): Unit = runNote(context.getNoteId())

  private def noteId: String = runs.current.noteId

  /** A watcher may run the paragraph that set it up, since only a person sets a watcher off. */
  private def queue(noteId: String, paragraph: Any, checkCurrent: Boolean): Unit = {
    val caller = runs.current
    val refuseCaller = checkCurrent && !caller.isWatcher
    paragraph match {
      case index: Int => caller.notebook.runParagraph(noteId, index, refuseCaller)
      case id         => caller.notebook.runParagraph(noteId, s"$id", refuseCaller)
    }
  }

  def registerHook(event: String, code: String, interpreter: String = ""): Unit =
    registerNoteHook(event, code, "", interpreter)

  def unregisterHook(event: String, interpreter: String = ""): Unit =
    registerHook(event, "", interpreter)

  def registerNoteHook(
      event: String,
      code: String,
      noteId: String,
      interpreter: String = ""
  ): Unit = {
    require(Z.Events(event), s"A hook's event is pre_exec or post_exec, not '$event'.")
    val member = interpreter.replaceFirst("^%?(.*\\.)?", "")
    runs.current.notebook.hook(new Hook(event == "pre_exec", member, noteId), code)
  }

  def unregisterNoteHook(noteId: String, event: String, interpreter: String = ""): Unit =
    registerNoteHook(event, "", noteId, interpreter)

  override def toString: String = "z"
}

object Z {
  private val Events = Set("pre_exec", "post_exec")

  /** For a session's prelude. */
  def apply[Frame](): Z[Frame] = new Z(Runs.take())
}
