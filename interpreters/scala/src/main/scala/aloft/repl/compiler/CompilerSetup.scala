package aloft.repl.compiler

import scala.reflect.io.{AbstractFile, VirtualDirectory}
import scala.tools.nsc.Settings
import scala.tools.nsc.reporters.StoreReporter

import aloft.repl.Lists.toJava

/** The settings of one compiler, and the places in memory where its results go. */
private[compiler] final class CompilerSetup(classPath: String, options: List[String]) {
  val output = new VirtualDirectory("(classes)", None)
  val settings = new Settings(problem => throw new IllegalArgumentException(problem))
  settings.processArguments("-Yrangepos" :: "-language:_" :: options, true)
  settings.classpath.value = classPath
  settings.outputDirs.setSingleOutput(output)

  val reporter = new StoreReporter(settings)

  /** Warnings without a place only sum up others, by naming options that a note cannot set. */
  def diagnostics(): List[Diagnostic] = reporter.infos.toList.collect {
    case info if info.severity == reporter.ERROR || info.pos.isDefined =>
      Diagnostic(info.severity == reporter.ERROR, info.pos.pointOrElse(-1), info.msg)
  }

  def succeeded(
      diagnostics: List[Diagnostic],
      definitions: List[Definition],
      names: ParagraphNames,
      commit: Runnable
  ): Compilation =
    Compilation(toJava(diagnostics), toJava(classFiles(output)), toJava(definitions), names, commit)

  def failed(diagnostics: List[Diagnostic]): Compilation = {
    val none = ParagraphNames(toJava(Nil), toJava(Nil), toJava(Nil))
    Compilation(toJava(diagnostics), toJava(Nil), toJava(Nil), none, () => ())
  }

  private def classFiles(file: AbstractFile): List[Array[Byte]] =
    if (file.isDirectory) file.iterator.toList.flatMap(classFiles) else List(file.toByteArray)
}
