package aloft.repl.compiler

import java.util.{ArrayList, List => JavaList}

import scala.reflect.internal.util.BatchSourceFile
import scala.reflect.io.{AbstractFile, VirtualDirectory}
import scala.tools.nsc.reporters.StoreReporter
import scala.tools.nsc.{Global, Phase, Settings, SubComponent}

/** Compiles one session's paragraphs, each in one run of one resident compiler. Not thread-safe. */
final class ParagraphCompiler(classPath: String) {
  private val output = new VirtualDirectory("(classes)", None)
  private val settings = new Settings(problem => throw new IllegalArgumentException(problem))
  settings.processArguments(ParagraphCompiler.Options, true)
  settings.classpath.value = classPath
  settings.outputDirs.setSingleOutput(output)

  private val reporter = new StoreReporter(settings)
  private val global = new ParagraphGlobal(settings, reporter)

  /** Compiles the code into a package that no other paragraph has. */
  def compile(code: String, paragraphPackage: String): Compilation = {
    import global._
    this.reporter.reset()
    output.clear()
    findings = None
    val run = new Run
    val unit = new CompilationUnit(new BatchSourceFile(s"<$paragraphPackage>", code))
    val statements = newUnitParser(unit).parseStats()
    val syntax = diagnostics()
    if (this.reporter.hasErrors) failed(syntax)
    else {
      val wrapped = enteringTyper(wrap(statements, paragraphPackage))
      unit.body = atPos(unit.source.position(0))(wrapped)
      run.compileUnits(List(unit), run.namerPhase)
      val all = syntax ++ diagnostics()
      findings.filterNot(_ => this.reporter.hasErrors).fold(failed(all))(succeeded(all, _))
    }
  }

  private def succeeded(diagnostics: List[Diagnostic], findings: global.Findings): Compilation = {
    Compilation(
      asJava(diagnostics),
      asJava(classFiles(output)),
      asJava(findings.definitions),
      asJava(findings.used),
      () => findings.bindings.foreach(bind => bind())
    )
  }

  private def failed(diagnostics: List[Diagnostic]): Compilation =
    Compilation(asJava(diagnostics), asJava(Nil), asJava(Nil), asJava(Nil), () => ())

  /** Warnings without a place only sum up others, by naming options that a note cannot set. */
  private def diagnostics(): List[Diagnostic] = reporter.infos.toList.collect {
    case info if info.severity == reporter.ERROR || info.pos.isDefined =>
      Diagnostic(info.severity == reporter.ERROR, info.pos.pointOrElse(-1), info.msg)
  }

  private def classFiles(file: AbstractFile): List[Array[Byte]] =
    if (file.isDirectory) file.iterator.toList.flatMap(classFiles) else List(file.toByteArray)

  private def asJava[A](items: List[A]): JavaList[A] = {
    val list = new ArrayList[A]
    items.foreach(list.add)
    list
  }
}

object ParagraphCompiler {

  /** The object that holds a paragraph's statements. No name of the user's can clash with it. */
  final val WrapperName = "$body"

  private val Options = List(
    // Each lambda is a class, so that it can have a serial form and a scope of its own.
    "-Ydelambdafy:inline",
    "-Yrangepos",
    "-language:_",
    "-Wconf:cat=other-pure-statement:silent"
  )
}

/** The compiler, with one more phase: it reads the tree after the typer and changes nothing. */
private final class ParagraphGlobal(initial: Settings, reporter: StoreReporter)
    extends Global(initial, reporter)
    with History
    with Wrapping
    with Inspection {
  var findings: Option[Findings] = None

  private object inspector extends SubComponent {
    override val global: ParagraphGlobal.this.type = ParagraphGlobal.this
    override val phaseName = "inspect"
    override val runsAfter = List("typer")
    override val runsBefore = List("superaccessors")
    override val runsRightAfter: Option[String] = None

    override def newPhase(previous: Phase): Phase = new StdPhase(previous) {
      override def apply(unit: CompilationUnit): Unit = findings = Some(inspect(unit))
    }
  }

  override protected def computeInternalPhases(): Unit = {
    super.computeInternalPhases()
    addToPhasesSet(inspector, "find what the paragraph defines and uses")
  }
}
