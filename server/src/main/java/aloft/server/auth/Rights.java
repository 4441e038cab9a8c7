package aloft.server.auth;

import java.util.List;
import java.util.stream.Stream;

/**
 * Who may do what with a note, by user name. An empty list admits nobody, and {@code *} everyone.
 */
public record Rights(
    List<String> owners, List<String> writers, List<String> runners, List<String> readers) {
  static final String EVERYONE = "*";

  static Rights privateTo(String user) {
    return new Rights(List.of(user), List.of(), List.of(), List.of());
  }

  Level levelOf(String user) {
    if (admits(owners, user)) {
      return Level.OWN;
    } else if (admits(writers, user)) {
      return Level.WRITE;
    } else if (admits(runners, user)) {
      return Level.RUN;
    }
    return admits(readers, user) ? Level.READ : Level.NONE;
  }

  private static boolean admits(List<String> names, String user) {
    return names.contains(user) || names.contains(EVERYONE);
  }

  Stream<String> names() {
    return Stream.of(owners, writers, runners, readers).flatMap(List::stream);
  }

  Rights without(String user) {
    return new Rights(
        without(owners, user),
        without(writers, user),
        without(runners, user),
        without(readers, user));
  }

  private static List<String> without(List<String> names, String user) {
    return names.stream().filter(name -> !name.equals(user)).toList();
  }
}
