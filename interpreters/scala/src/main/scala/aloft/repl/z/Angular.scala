package aloft.repl.z

import java.util.concurrent.ConcurrentHashMap

import aloft.api.Bindings.Key
import aloft.api.{Bindings, RunContext}

/** The variables of `%angular` templates. Zeppelin's global ones are the current note's here. */
trait Angular {
  protected def runs: Runs

  /** What was bound, and the text of its plain form, to know it again while nobody changes it. */
  private val originals = new ConcurrentHashMap[Key, (AnyRef, String)]

  private def bindings: Bindings = runs.current.notebook.bindings

  private def key(name: String, noteId: String = null, paragraphId: String = null): Key =
    new Key(Option(noteId).getOrElse(runs.current.noteId), Option(paragraphId).getOrElse(""), name)

  /** This paragraph's variable, or else the note's, or else null. */
  def angular(name: String): AnyRef = angular(name, null, runs.current.notebook.origin.paragraphId)

  def angular(name: String, noteId: String): AnyRef = angular(name, noteId, null)

  def angular(name: String, noteId: String, paragraphId: String): AnyRef = {
    val wanted = key(name, noteId, paragraphId)
    val plain = bindings.get(wanted).orElse(null)
    List(wanted, key(name, noteId))
      .map(originals.get(_))
      .collectFirst { case (original, text) if plain != null && text == s"$plain" => original }
      .getOrElse(plain)
  }

  def angularBind(
      name: String,
      value: Any,
      noteId: String = null,
      paragraphId: String = null
  ): Unit = {
    val bound = key(name, noteId, paragraphId)
    val plain = Plain.of(value, runs.display)
    bindings.bind(bound, plain)
    originals.put(bound, (value.asInstanceOf[AnyRef], s"$plain"))
  }

  def angularBind(name: String, value: Any, watcher: (AnyRef, AnyRef) => Any): Unit = {
    angularBind(name, value)
    angularWatch(name, watcher)
  }

  def angularUnbind(name: String, noteId: String = null, paragraphId: String = null): Unit = {
    val bound = key(name, noteId, paragraphId)
    bindings.unbind(bound)
    originals.remove(bound)
  }

  /** The watcher gets the value before and after each change that a person makes. */
  def angularWatch(name: String, watcher: (AnyRef, AnyRef) => Any): Unit =
    angularWatch(
      name,
      (before: AnyRef, after: AnyRef, _: InterpreterContext) => watcher(before, after)
    )

  def angularWatch(name: String, watcher: (AnyRef, AnyRef, InterpreterContext) => Any): Unit = {
    val noteClasses = Thread.currentThread.getContextClassLoader
    val restoreEngineState = runs.display.captureThreadState()
    def call(before: AnyRef, after: AnyRef, context: RunContext): Unit = {
      val thread = Thread.currentThread
      val workersClasses = thread.getContextClassLoader
      val run = runs.enter(context, isWatcher = true)
      thread.setContextClassLoader(noteClasses)
      restoreEngineState.run()
      try {
        watcher(before, after, new InterpreterContext(context))
        runs.loadLibraries(run)
      } finally {
        thread.setContextClassLoader(workersClasses)
        run.close()
      }
    }
    bindings.watch(
      key(name),
      (before, after, context) =>
        call(before.asInstanceOf[AnyRef], after.asInstanceOf[AnyRef], context)
    )
  }

  def angularUnwatch(name: String): Unit = bindings.unwatch(key(name))

  def angularGlobal(name: String): AnyRef = angular(name, null)
  def angularBindGlobal(name: String, value: Any): Unit = angularBind(name, value)
  def angularUnbindGlobal(name: String): Unit = angularUnbind(name)
  def angularUnwatchGlobal(name: String): Unit = angularUnwatch(name)
  def angularWatchGlobal(name: String, watcher: (AnyRef, AnyRef) => Any): Unit =
    angularWatch(name, watcher)
  def angularWatchGlobal(name: String, watcher: (AnyRef, AnyRef, InterpreterContext) => Any): Unit =
    angularWatch(name, watcher)
}
