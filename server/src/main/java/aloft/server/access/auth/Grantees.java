package aloft.server.access.auth;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.access.auth.Person.UserSource;
import aloft.server.platform.ApiException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Resolves the users and roles that a note can be shared with. An entry of {@link Rights} says
 * whether it is a user or a role, but Zeppelin's API and files use plain names for both. This class
 * decides which of the two a plain name means.
 */
public record Grantees(UserRegistry userRegistry, List<Realm> realms) {
  private static final String USER = "user:";

  /** Returns the users and roles whose names contain the text, with the best matches first. */
  public UserNames search(String text, int limit) {
    List<UserNames> found = new ArrayList<>(List.of(new UserNames(users(), userRegistry.roles())));
    found.addAll(askRealms(text));
    return new UserNames(
        best(found, UserNames::users, text, limit), best(found, UserNames::roles, text, limit));
  }

  public List<String> users() {
    return userRegistry.all().stream()
        .map(Person::name)
        .filter(name -> userRegistry.find(name).isPresent())
        .toList();
  }

  private List<UserNames> askRealms(String text) {
    List<UserNames> found = new ArrayList<>();
    for (Realm realm : Person.isName(text) ? realms : List.<Realm>of()) {
      try {
        found.add(realm.search(text));
      } catch (ApiException noAnswer) {
        // The realm has logged the cause, and the names that are known here still serve.
      }
    }
    return found;
  }

  private static List<String> best(
      List<UserNames> found, Function<UserNames, List<String>> kind, String text, int limit) {
    String wanted = Person.folded(text);
    List<String> names = found.stream().flatMap(each -> kind.apply(each).stream()).toList();
    return Stream.concat(
            names.stream().filter(name -> Person.folded(name).startsWith(wanted)),
            names.stream().filter(name -> Person.folded(name).contains(wanted)))
        .distinct()
        .limit(limit)
        .toList();
  }

  /** A directory or a provider has users and roles that have not been seen here yet. */
  public boolean areOpenEnded() {
    return realms.stream().anyMatch(realm -> realm.source() != UserSource.FILE);
  }

  /** Returns the entry as it is stored, or refuses one that nobody could hold. */
  public String checked(String entry) {
    if (entry.startsWith(Rights.ROLE)) {
      String role = entry.substring(Rights.ROLE.length());
      if (userRegistry.roles().contains(role)
          || (areOpenEnded() && !role.isBlank() && role.length() <= 1000)) {
        return entry;
      }
      throw BAD_REQUEST.because("Nobody has the role '" + role + "'.");
    }
    if (entry.equals(Rights.EVERYONE) || userRegistry.known(entry).isPresent()) {
      return entry;
    }
    if (areOpenEnded() && Person.isName(entry)) {
      return Person.folded(entry);
    }
    throw BAD_REQUEST.because("There is no user named '" + entry + "'.");
  }

  /** The entries that a plain name may mean. One that is not known as a role is a user's. */
  List<String> meanings(String name) {
    if (name.equals(Rights.EVERYONE) || name.equals(Accounts.ADMIN)) {
      return List.of(name);
    }
    String folded = Person.folded(name);
    boolean user = userRegistry.known(name).isPresent();
    boolean role = userRegistry.roles().contains(name);
    if (!user && !role) {
      for (UserNames found : askRealms(name)) {
        user |= found.users().contains(folded);
        role |= found.roles().contains(name);
      }
    }
    String asUser = userRegistry.known(name).isEmpty() && areOpenEnded() ? folded : name;
    if (role) {
      return user ? List.of(asUser, Rights.ROLE + name) : List.of(Rights.ROLE + name);
    }
    return List.of(asUser);
  }

  /** The entry for a plain name, which may start with {@code user:} or {@code role:}. */
  public String entryOf(String name) {
    if (name.startsWith(Rights.ROLE)) {
      return name;
    }
    List<String> entries =
        name.startsWith(USER) ? List.of(name.substring(USER.length())) : meanings(name);
    if (entries.size() > 1) {
      throw BAD_REQUEST.because(
          "'%1$s' is both a user and a role. Write user:%1$s or role:%1$s.".formatted(name));
    }
    return entries.get(0);
  }

  /** The inverse of {@link #entryOf}. It returns a plain name unless that would be ambiguous. */
  public String nameOf(String entry) {
    boolean isRole = entry.startsWith(Rights.ROLE);
    String name = isRole ? entry.substring(Rights.ROLE.length()) : entry;
    boolean knownRole = userRegistry.roles().contains(name) && !name.equals(Accounts.ADMIN);
    if (isRole) {
      return knownRole && userRegistry.known(name).isEmpty() ? name : entry;
    }
    return knownRole ? USER + name : name;
  }
}
