package aloft.repl.compiler

import java.io.File
import java.nio.file.Path
import java.util.function.BooleanSupplier
import java.util.{List => JavaList}

import scala.collection.mutable
import scala.reflect.internal.util.BatchSourceFile
import scala.tools.nsc.ast.parser.Tokens
import scala.tools.nsc.reporters.StoreReporter
import scala.tools.nsc.{Global, Phase, Settings, SubComponent}

import aloft.api.Completions
import aloft.repl.Lists.{toJava, toScala}

/** Compiles one session's paragraphs, each in one run of one resident compiler. Not thread-safe. */
final class ParagraphCompiler(classPath: String) {
  private val setup = new CompilerSetup(classPath, ParagraphCompiler.Options)
  import setup.{diagnostics, failed}

  private[compiler] val reporter = setup.reporter
  private[compiler] val global = new ParagraphGlobal(setup.settings, reporter)

  private val jars = mutable.LinkedHashSet.empty[Path]

  /** One paragraph's text, in a run of its own, which may end early with the phase that is named.
    */
  private[compiler] final class Parsed(
      code: String,
      paragraphPackage: String,
      lastPhase: String = ""
  ) {
    import global.{CompilationUnit, Run, Tree, atPos, enteringTyper, newUnitParser}
    reporter.reset()
    private val run: Run = new Run {
      override def advancePhase(): Unit = {
        super.advancePhase()
        if (global.globalPhase.prev.name == lastPhase || global.givesWay.getAsBoolean)
          while (global.globalPhase.hasNext) global.globalPhase = global.globalPhase.next
      }
    }
    val source = new BatchSourceFile(s"<$paragraphPackage>", code)
    private val unit = new CompilationUnit(source)
    val isPackage: Boolean = declaresPackage(code)
    val statements: List[Tree] =
      if (isPackage) List(newUnitParser(unit).parse()) else newUnitParser(unit).parseStats()
    val isWellFormed: Boolean = !reporter.hasErrors

    def compile(): Unit = {
      reporter.reset()
      setup.output.clear()
      global.findings = None
      def wrapped =
        if (isPackage) global.wrapDraftOfPackage(statements.head, paragraphPackage)
        else global.wrap(statements, paragraphPackage)
      unit.body = atPos(unit.source.position(0))(enteringTyper(wrapped))
      run.compileUnits(List(unit), run.namerPhase)
    }
  }

  /** Whether the first word after any comments is `package`. */
  def declaresPackage(code: String): Boolean = code.contains("package") && {
    val scanner = new global.syntaxAnalyzer.SourceFileScanner(new BatchSourceFile("", code)) {
      override def error(offset: Int, message: String): Unit = ()
      override def incompleteInputError(offset: Int, message: String): Unit = ()
    }
    scanner.init()
    scanner.token == Tokens.PACKAGE
  }

  /** Compiles code that [[declaresPackage]]. It sees the libraries, and nothing of the session. */
  def compilePackage(code: String, paragraphPackage: String): Compilation = {
    val all = (classPath :: jars.toList.map(_.toString)).mkString(File.pathSeparator)
    PackageCompiler.compile(code, s"<$paragraphPackage>", all)
  }

  /** Compiles the code into a package that no other paragraph has. */
  def compile(code: String, paragraphPackage: String): Compilation = {
    val parsed = new Parsed(code, paragraphPackage)
    val syntax = diagnostics()
    if (!parsed.isWellFormed) failed(syntax)
    else {
      parsed.compile()
      val all = syntax ++ diagnostics()
      global.findings.filterNot(_ => reporter.hasErrors).fold(failed(all))(succeeded(all, _))
    }
  }

  /** Type-checks the code as far as it has to, and leaves nothing of it behind. */
  def complete(code: String, cursor: Int): Completions = {
    val from = code.lastIndexWhere(!Character.isUnicodeIdentifierPart(_), cursor - 1) + 1
    val rest = code.drop(cursor).dropWhile(Character.isUnicodeIdentifierPart(_))
    val upToCursor = code.take(from) + Completion.Cursor
    // What follows the cursor is often unfinished, and the parser copes better with a sudden end.
    val whole = new Parsed(upToCursor + rest, ParagraphCompiler.DraftPackage)
    val draft =
      if (whole.isWellFormed) whole else new Parsed(upToCursor, ParagraphCompiler.DraftPackage)
    if (from < cursor && code(from).isDigit || !global.findCursor(draft.statements))
      Completions.NONE
    else
      try
        new Completions(from, toJava(global.completing(code.slice(from, cursor))(draft.compile())))
      finally forget(ParagraphCompiler.DraftPackage)
  }

  private[compiler] def forget(draftPackage: String): Unit = {
    val packages = global.enteringTyper(global.rootMirror.RootClass.info.decls)
    packages.lookupAll(global.TermName(draftPackage)).toList.foreach(packages.unlink)
  }

  /** Where the code ends that only names libraries, if other code follows it. Otherwise 0. */
  def endOfLoading(code: String): Int = {
    import global.{Apply, Ident, Select, TermName, Tree}
    def isLoading(statement: Tree): Boolean = statement match {
      case Select(Ident(TermName("z")), method) => ParagraphCompiler.Loading(method.toString)
      case Select(earlier, _)                   => isLoading(earlier)
      case Apply(method, _)                     => isLoading(method)
      case _                                    => false
    }
    val parsed = new Parsed(code, ParagraphCompiler.DraftPackage)
    parsed.statements.span(isLoading) match {
      case (_ :+ last, _ :: _) if parsed.isWellFormed => last.pos.end
      case _                                          => 0
    }
  }

  /** Adds those that it does not have yet. */
  def addJars(all: JavaList[Path]): Unit = toScala(all).filter(jars.add).foreach { jar =>
    val run = new global.Run
    global.enteringPhase(run.namerPhase)(global.addJar(jar.toFile))
  }

  private def succeeded(diagnostics: List[Diagnostic], findings: global.Findings): Compilation =
    setup.succeeded(
      diagnostics,
      findings.definitions,
      findings.names,
      () => findings.bindings.foreach(bind => bind())
    )
}

object ParagraphCompiler {

  /** The object that holds a paragraph's statements. No name of the user's can clash with it. */
  final val WrapperName = "$body"

  private val DraftPackage = "$draft"

  private val Loading = Set("load", "addRepo", "reset")

  private val Options = List(
    // Each lambda is a class, so that it can have a serial form and a scope of its own.
    "-Ydelambdafy:inline",
    "-Wconf:cat=other-pure-statement:silent"
  )
}

/** The compiler, with one more phase: it reads the tree after the typer and changes nothing. */
private final class ParagraphGlobal(initial: Settings, reporter: StoreReporter)
    extends Global(initial, reporter)
    with History
    with Wrapping
    with Usage
    with Inspection
    with Completion
    with Explaining
    with Shortcuts
    with Libraries {
  var findings: Option[Findings] = None

  /** Whether the work at hand is a draft's, and something else wants the compiler. */
  var givesWay: BooleanSupplier = () => false

  def giveWayIfAsked(): Unit = if (givesWay.getAsBoolean) throw new InterruptedException

  /** `Libraries` enters what is new instead. */
  override def invalidateClassPathEntries(paths: String*): Unit = ()

  override def signalDone(context: analyzer.Context, old: Tree, result: Tree): Unit = {
    giveWayIfAsked()
    lookForCursor(context, old, result)
    lookForName(old, result)
  }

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
    phasesSet -= specializeTypes
    addToPhasesSet(specializer, "specialize the classes that the paragraph uses")
  }
}
