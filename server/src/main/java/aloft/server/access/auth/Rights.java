package aloft.server.access.auth;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Who may do what with a note. An entry is a user's name, {@code role:} and a role's, or {@code *}
 * for everyone. An empty list admits nobody.
 */
public record Rights(
    List<String> owners, List<String> writers, List<String> runners, List<String> readers) {
  static final String EVERYONE = "*";
  static final String ROLE = "role:";

  static final Rights NOBODY = new Rights(List.of(), List.of(), List.of(), List.of());

  static Rights privateTo(String user) {
    return new Rights(List.of(user), List.of(), List.of(), List.of());
  }

  Rights ownedAtLeastBy(String user) {
    return owners.isEmpty() ? new Rights(List.of(user), writers, runners, readers) : this;
  }

  Level levelOf(Person person) {
    if (admits(owners, person)) {
      return Level.OWN;
    } else if (admits(writers, person)) {
      return Level.WRITE;
    } else if (admits(runners, person)) {
      return Level.RUN;
    }
    return admits(readers, person) ? Level.READ : Level.NONE;
  }

  static boolean admits(List<String> entries, Person person) {
    for (String entry : entries) {
      if (entry.startsWith(ROLE)
          ? person.roles().contains(entry.substring(ROLE.length()))
          : (entry.equals(person.name()) || entry.equals(EVERYONE))) {
        return true;
      }
    }
    return false;
  }

  Stream<String> entries() {
    return Stream.of(owners, writers, runners, readers).flatMap(List::stream);
  }

  /** Moves each of these entries to its level's list, or out of all lists for {@code NONE}. */
  Rights with(Map<String, Level> levels) {
    BiFunction<List<String>, Level, List<String>> changed =
        (entries, level) ->
            Stream.concat(
                    entries.stream().filter(entry -> !levels.containsKey(entry)),
                    levels.keySet().stream().filter(entry -> levels.get(entry) == level))
                .toList();
    return new Rights(
        changed.apply(owners, Level.OWN),
        changed.apply(writers, Level.WRITE),
        changed.apply(runners, Level.RUN),
        changed.apply(readers, Level.READ));
  }

  /** Each entry gives way to the ones that the function returns. */
  public Rights replacing(Function<String, List<String>> change) {
    Function<List<String>, List<String>> all =
        entries -> entries.stream().flatMap(it -> change.apply(it).stream()).distinct().toList();
    return new Rights(
        all.apply(owners), all.apply(writers), all.apply(runners), all.apply(readers));
  }
}
