package aloft.repl.compiler

import scala.collection.mutable
import scala.tools.nsc.Global

import aloft.api.Problem
import aloft.api.Problem.Severity

/** What the parser alone can tell of a paragraph.
  *
  * @param bindsUnnamed
  *   whether it may bring more than it declares: by an import, an implicit, a library or a package
  */
private[compiler] final case class Outline(
    declared: Set[String],
    mentioned: Set[String],
    bindsUnnamed: Boolean,
    isWellFormed: Boolean
) {
  def declares(name: String): Boolean = declared(name) || declared(Outline.Type + name)
}

private[compiler] object Outline {
  val Loading = "z.load"

  /** Stands before a type's name, since a term of that name is another thing. */
  private val Type = "type "

  def of(global: Global)(
      code: String,
      statements: List[global.Tree],
      isWellFormed: Boolean
  ): Outline = {
    import global.{Ident, Import, MemberDef, Name, PackageDef, nme}
    def key(name: Name) = (if (name.isTypeName) Type else "") + name.decoded
    val mentioned = mutable.Set.empty[String]
    statements.foreach(_.foreach {
      case Ident(name) => mentioned += key(name)
      case _           =>
    })
    val members = statements.collect { case member: MemberDef => member }
    val selectors = statements.collect { case statement: Import => statement.selectors }.flatten
    val listed = selectors.filter(_.name != nme.WILDCARD)
    // Any name that is imported may be an implicit.
    val unnamed = selectors.nonEmpty || members.exists(m =>
      m.mods.isImplicit || m.isInstanceOf[PackageDef]
    ) || code.contains(Loading)
    val twofold = members.filter(_.mods.isCase).map(_.name) ++ listed.map(_.rename)
    val declared = members.map(_.name) ++ twofold.flatMap(n => List(n.toTermName, n.toTypeName))
    Outline(declared.map(key).toSet, mentioned.toSet, unnamed, isWellFormed)
  }
}

/** Words gently the errors that running the paragraphs above would, or might, put right. */
private[compiler] final class Hints(code: String, unrun: List[Outline]) {
  private def nameOf(problem: Problem) = code.slice(problem.from, problem.to).replace("`", "")

  def of(error: Problem): Problem = {
    val message =
      if (unrun.exists(_.declares(nameOf(error))))
        s"${nameOf(error)} is defined above, in a paragraph that has not run yet."
      else s"${error.message}\nThis may need code above that has not run yet."
    new Problem(error.from, error.to, Severity.HINT, message)
  }

  /** Of the unknown paragraphs there is only the outline to go by. */
  def excusing(unknown: List[Outline])(problem: Problem): Problem = {
    val isAbsence = problem.severity == Severity.ERROR &&
      problem.message.matches("(?s)not found.*|.*(is not a member of|implicit|find encoder).*")
    if (isAbsence && unknown.exists(each => each.bindsUnnamed || each.declares(nameOf(problem))))
      of(problem)
    else problem
  }
}
