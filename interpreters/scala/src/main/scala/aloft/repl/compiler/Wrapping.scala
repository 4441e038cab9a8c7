package aloft.repl.compiler

import scala.collection.mutable
import scala.tools.nsc.Global

/** Makes a compilation unit of a paragraph: an object in a package of its own. This is done to
  * trees, not text, so every position is a position in what the user typed.
  */
private[compiler] trait Wrapping { self: Global with History =>

  def wrap(statements: List[Tree], paragraphPackage: String): Tree = {
    val mentioned = mentionedNames(statements)
    val (outer, inner) = importsFor(mentioned)
    val result = resultName(mentioned ++ statements.collect { case own: DefTree => own.name })
    val body = statements match {
      case earlier :+ last if last.isTerm =>
        earlier :+ atPos(last.pos)(
          ValDef(NoMods, result, TypeTree(), last).updateAttachment(Result)
        )
      case _ => statements
    }
    val template = gen.mkTemplate(List(gen.scalaAnyRefConstr), noSelfType, NoMods, List(Nil), body)
    val wrapper = ModuleDef(NoMods, TermName(ParagraphCompiler.WrapperName), template)
    wrapper.updateAttachment(Mentions(mentioned))
    val ownPackage = PackageDef(Ident(TermName(paragraphPackage)), inner :+ wrapper)
    PackageDef(Ident(nme.EMPTY_PACKAGE_NAME), outer :+ ownPackage)
  }

  /** Moves a package's source into a draft's package, so that completing and explaining it leaves
    * the real package as it is. What the real one already has is imported.
    */
  def wrapDraftOfPackage(source: Tree, draftPackage: String): Tree = {
    def pathOf(name: Tree): List[Name] = name match {
      case Select(prefix, last)                          => pathOf(prefix) :+ last
      case Ident(only) if only != nme.EMPTY_PACKAGE_NAME => List(only)
      case _                                             => Nil
    }
    def below(root: Name, path: List[Name]) = path.foldLeft[RefTree](Ident(root))(Select(_, _))
    val (path, members) = source match {
      case PackageDef(name, statements) => (pathOf(name), statements)
      case other                        => (Nil, List(other))
    }
    val exists = path.nonEmpty && rootMirror.getPackageIfDefined(path.mkString(".")) != NoSymbol
    val known = if (exists) List(Import(below(nme.ROOTPKG, path), ImportSelector.wildList)) else Nil
    val moved = PackageDef(below(TermName(draftPackage), path), members)
    PackageDef(Ident(nme.EMPTY_PACKAGE_NAME), known :+ moved)
  }

  /** The names that a paragraph has in its text, which its typed tree no longer tells. */
  case class Mentions(names: Set[Name])

  /** Marks the value that holds a paragraph's closing expression. */
  case object Result

  /** The first `resN` that is free, since users give such names to values of their own. */
  private def resultName(taken: Set[Name]): TermName =
    Iterator.from(0).map(n => TermName(s"res$n")).dropWhile(n => taken(n) || isBound(n)).next()

  private def mentionedNames(statements: List[Tree]): Set[Name] = {
    val names = mutable.Set.empty[Name]
    statements.foreach(_.foreach {
      case Ident(name) => names += name.toTermName
      case _           =>
    })
    names.toSet
  }
}
