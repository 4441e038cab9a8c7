package aloft.repl.bytecode;

import java.util.Set;

/**
 * What some code can get to. It stops at a lazy val or an object's body, whose own code runs only
 * if nothing has run it yet.
 *
 * @param named the values that the code names, itself or through the methods that it calls
 * @param all those, and the values of overrides and of instances that the code may be handed
 * @param exposed those of them that are fields of objects which the code hands to other code
 * @param libraryCalls the libraries' methods that all of that code calls
 */
public record Reach(
    Set<NoteValue> named, Set<NoteValue> all, Set<NoteValue> exposed, Set<Member> libraryCalls) {}
