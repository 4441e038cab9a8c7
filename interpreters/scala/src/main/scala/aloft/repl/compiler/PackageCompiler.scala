package aloft.repl.compiler

import scala.reflect.internal.util.BatchSourceFile
import scala.tools.nsc.Global

import aloft.repl.Lists.toJava

/** Compiles a paragraph that starts with `package` as the source file that it is.
  *
  * Each has a compiler of its own. A session's compiler would keep the symbols of a failed attempt,
  * and a second attempt would give it two different classes of one name.
  */
private[compiler] object PackageCompiler {
  private val EmptyPackage =
    "A package clause covers only its own paragraph, so define the package's classes below it."

  def compile(code: String, fileName: String, classPath: String): Compilation = {
    val setup = new CompilerSetup(classPath, Nil)
    val global = new Global(setup.settings, setup.reporter)
    try {
      val source = new BatchSourceFile(fileName, code)
      new global.Run().compileSources(List(source))
      val diagnostics = setup.diagnostics()
      lazy val defined = topLevelOf(global)(source)
      if (setup.reporter.hasErrors) setup.failed(diagnostics)
      else if (defined.isEmpty) setup.failed(List(Diagnostic(isError = true, 0, EmptyPackage)))
      else {
        val names = ParagraphNames(toJava(defined.map(_.name).distinct), toJava(Nil), toJava(Nil))
        setup.succeeded(diagnostics, defined, names, () => ())
      }
    } finally global.close()
  }

  private def topLevelOf(global: Global)(source: BatchSourceFile): List[Definition] = {
    import global.{CompilationUnit, ImplDef, PackageDef, Tree, nme}
    def definitionsIn(tree: Tree, path: List[String]): List[Definition] = tree match {
      case PackageDef(name, members) =>
        val inner = if (name.name == nme.EMPTY_PACKAGE_NAME) path else path :+ name.toString
        members.flatMap(definitionsIn(_, inner))
      case member: ImplDef =>
        val fullName = (path :+ member.name.decoded).mkString(".")
        List(Definition(fullName, s"defined ${member.keyword} $fullName", "", ""))
      case _ => Nil
    }
    val run = new global.Run
    global.enteringPhase(run.parserPhase) {
      definitionsIn(global.newUnitParser(new CompilationUnit(source)).parse(), Nil)
    }
  }
}
