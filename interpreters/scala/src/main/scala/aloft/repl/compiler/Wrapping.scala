package aloft.repl.compiler

import scala.collection.mutable
import scala.tools.nsc.Global

/** Makes a compilation unit of a paragraph: an object in a package of its own. This is done to
  * trees, not text, so every position is a position in what the user typed.
  */
private[compiler] trait Wrapping { self: Global with History =>

  def wrap(statements: List[Tree], paragraphPackage: String, result: TermName): Tree = {
    val (outer, inner) = importsFor(mentionedNames(statements))
    val body = statements match {
      case earlier :+ last if last.isTerm =>
        earlier :+ atPos(last.pos)(
          ValDef(NoMods, result, TypeTree(), last).updateAttachment(Result)
        )
      case _ => statements
    }
    val template = gen.mkTemplate(List(gen.scalaAnyRefConstr), noSelfType, NoMods, List(Nil), body)
    val wrapper = ModuleDef(NoMods, TermName(ParagraphCompiler.WrapperName), template)
    val ownPackage = PackageDef(Ident(TermName(paragraphPackage)), inner :+ wrapper)
    PackageDef(Ident(nme.EMPTY_PACKAGE_NAME), outer :+ ownPackage)
  }

  /** Marks the value that holds a paragraph's closing expression. */
  case object Result

  private def mentionedNames(statements: List[Tree]): Set[Name] = {
    val names = mutable.Set.empty[Name]
    statements.foreach(_.foreach {
      case Ident(name) => names += name.toTermName
      case _           =>
    })
    names.toSet
  }
}
