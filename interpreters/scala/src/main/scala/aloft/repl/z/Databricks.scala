package aloft.repl.z

import aloft.api.{Markup, RunContext, Storage}
import aloft.repl.Lists.{toJava, toScala}
import scala.language.dynamics

/** The names that notes from Databricks expect, as a thin layer over `z`. */
final class Databricks[Frame] private[z] (z: Z[Frame], runs: Runs) {
  def dbutils: DbUtils = new DbUtils(z, runs)

  def display(value: Any): Unit = value match {
    case files: Seq[_] if files.nonEmpty && files.forall(_.isInstanceOf[FileInfo]) =>
      val entries = files.toList.collect { case file: FileInfo =>
        new Storage.Entry(file.path, file.name, file.size, file.modificationTime)
      }
      z.show(Storage.table(toJava(entries), z.getMaxResult()))
    case other => z.show(other)
  }

  def displayHTML(html: String): Unit =
    runs.current.context.show(new Markup(Markup.Kind.HTML, html))

  def sqlResult: Frame = runs.display.sqlResult
    .orElseThrow(() =>
      new NoSuchElementException("_sqldf is the result of a %sql query, and none has run.")
    )
    .asInstanceOf[Frame]
}

/** Gives a Dataset its `display()`. */
final class Displayable(z: Z[_], value: Any) {
  def display(): Unit = z.show(value)
}

/** A part of `dbutils`. Any member that it lacks compiles, and says that it is not supported. */
sealed abstract class Utility(name: String) extends Dynamic {
  def selectDynamic(member: String): Utility = unsupported(member)
  def applyDynamic(member: String)(arguments: Any*): Utility = unsupported(member)
  def applyDynamicNamed(member: String)(arguments: (String, Any)*): Utility = unsupported(member)

  private def unsupported(member: String): Nothing =
    throw new UnsupportedOperationException(
      s"$name.$member is not supported. Aloft has the common parts of dbutils.widgets, .notebook, .fs and .secrets."
    )

  override def toString: String = name
}

final class DbUtils private[z] (z: Z[_], runs: Runs) extends Utility("dbutils") {
  def widgets: WidgetUtils = new WidgetUtils(z, runs)
  def notebook: NotebookUtils = new NotebookUtils(z)
  def fs: FileUtils = new FileUtils(runs)
  def secrets: SecretUtils = new SecretUtils(runs)
}

/** A widget is a form at the top of the note. */
final class WidgetUtils private[z] (z: Z[_], runs: Runs) extends Utility("dbutils.widgets") {
  import aloft.api.Form

  private def context: RunContext = runs.current.context

  def text(name: String, defaultValue: String, label: String = null): Unit =
    define(Form.Kind.TEXT, name, defaultValue, Nil, label)

  def combobox(
      name: String,
      defaultValue: String,
      choices: Seq[String],
      label: String = null
  ): Unit =
    text(name, defaultValue, label)

  def dropdown(
      name: String,
      defaultValue: String,
      choices: Seq[String],
      label: String = null
  ): Unit =
    define(Form.Kind.SELECT, name, defaultValue, choices, label)

  def multiselect(
      name: String,
      defaultValue: String,
      choices: Seq[String],
      label: String = null
  ): Unit =
    define(Form.Kind.CHECKBOX, name, defaultValue, choices, label)

  private def define(
      kind: Form.Kind,
      name: String,
      default: String,
      choices: Seq[String],
      label: String
  ): Unit = {
    val options = toJava(choices.toList.map(each => new Form.Option(each, each)))
    val shown = Option(label).filter(_.nonEmpty).getOrElse(name)
    context.ask(new Form(name, shown, kind, true, toJava(List(default)), options))
  }

  def get(name: String): String = find(name).getOrElse {
    throw new NoSuchElementException(
      s"There is no widget or parameter named '$name'. Define it with dbutils.widgets.text."
    )
  }

  def getArgument(name: String, defaultValue: String = null): String =
    find(name).orElse(Option(defaultValue)).getOrElse(get(name))

  def getAll(): Map[String, String] =
    toScala(context.parameterNames).map(name => name -> get(name)).toMap

  private def find(name: String): Option[String] =
    Option(context.parameter(name).orElse(null)).map(_.text)

  /** The form stays, with its value, until a person removes it from the note. */
  def remove(name: String): Unit = ()
  def removeAll(): Unit = ()
}

final class NotebookUtils private[z] (z: Z[_]) extends Utility("dbutils.notebook") {
  def run(
      path: String,
      timeoutSeconds: Int,
      arguments: collection.Map[String, String] = Map.empty
  ): String =
    Option(z.call(path, arguments, timeoutSeconds)).map(_.toString).orNull

  def exit(value: String): Unit = z.exit(value)
}

final case class FileInfo(path: String, name: String, size: Long, modificationTime: Long) {
  def isDir: Boolean = name.endsWith("/")
  def isFile: Boolean = !isDir
}

final class FileUtils private[z] (runs: Runs) extends Utility("dbutils.fs") {
  private def storage: Storage = runs.display.storage(runs.current.context)

  def ls(dir: String): Seq[FileInfo] =
    toScala(storage.list(dir)).map(each =>
      FileInfo(each.path, each.name, each.size, each.modificationTime)
    )

  def head(file: String, maxBytes: Int = Storage.HEAD_BYTES): String = storage.head(file, maxBytes)

  def put(file: String, contents: String, overwrite: Boolean = false): Boolean = {
    storage.put(file, contents, overwrite)
    true
  }

  def cp(from: String, to: String, recurse: Boolean = false): Boolean = {
    storage.copy(from, to, recurse)
    true
  }

  def mv(from: String, to: String, recurse: Boolean = false): Boolean = {
    storage.move(from, to, recurse)
    true
  }

  def rm(dir: String, recurse: Boolean = false): Boolean = storage.remove(dir, recurse)

  def mkdirs(dir: String): Boolean = {
    storage.makeFolders(dir)
    true
  }
}

final case class SecretMetadata(key: String)

final case class SecretScope(name: String) {
  def getName(): String = name
}

final class SecretUtils private[z] (runs: Runs) extends Utility("dbutils.secrets") {
  private def context: RunContext = runs.current.context

  def get(scope: String, key: String): String = context.secret(scope, key)

  def getBytes(scope: String, key: String): Array[Byte] = get(scope, key).getBytes("UTF-8")

  def list(scope: String): Seq[SecretMetadata] =
    Option(context.secretKeys.get(scope)).toList.flatMap(toScala(_)).map(SecretMetadata)

  def listScopes(): Seq[SecretScope] =
    toScala(new java.util.ArrayList[String](context.secretKeys.keySet)).map(SecretScope)
}
