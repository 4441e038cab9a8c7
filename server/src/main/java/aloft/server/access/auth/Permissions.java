package aloft.server.access.auth;

import static aloft.server.platform.ApiException.Reason.ADMIN_REQUIRED;
import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.NOTE_ACCESS_DENIED;
import static aloft.server.platform.ApiException.Reason.NOTE_NOT_FOUND;
import static aloft.server.platform.ApiException.Reason.ROLE_REQUIRED;

import aloft.server.access.audit.AuditEvent;
import aloft.server.access.auth.RoleRules.Ability;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.ParagraphId;
import aloft.server.platform.Listeners;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Documents;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Stores each note's rights, and is the one place where access is checked. Admins own every note. A
 * file that appears in the notes folder from outside belongs only to the admins.
 */
public final class Permissions {
  private static final int MAX_ENTRIES = 10_000;

  /** Told when rights, roles or accounts change. */
  public final Listeners listeners = new Listeners();

  public final Trust trust;
  public final Grantees grantees;

  private final Accounts accounts;
  private final RoleRules rules;
  private final Documents<Rights> rights;

  /** Thousands of notes may arrive with the same few names, each a question to a directory. */
  private final Map<String, List<String>> adoptedNames = new HashMap<>();

  public Permissions(Database database, Accounts accounts) throws IOException {
    this.accounts = accounts;
    rules = accounts.policy.rules();
    trust = new Trust(database, listeners);
    grantees = new Grantees(accounts.userRegistry, accounts.policy.realms());
    rights = new Documents<>(database, "rights", Rights.class);
    accounts.userRegistry.listeners.add(listeners::tell);
  }

  /** A note that has no owner, such as one whose last was removed, is the admin's. */
  public Rights of(NoteId noteId) {
    return rights.find(noteId.value()).orElse(Rights.NOBODY).ownedAtLeastBy(Accounts.ADMIN);
  }

  public boolean hasRights(NoteId noteId) {
    return rights.find(noteId.value()).isPresent();
  }

  public boolean isAdmin(String user) {
    return accounts.userRegistry.find(user).filter(accounts.userRegistry::isAdmin).isPresent();
  }

  /** Someone who may no longer enter has no right, even to a note that is everyone's. */
  public Level level(String user, NoteId noteId) {
    Person person = accounts.userRegistry.find(user).orElse(null);
    if (person == null) {
      return Level.NONE;
    }
    if (accounts.userRegistry.isAdmin(person)) {
      return Level.OWN;
    }
    Level granted = of(noteId).levelOf(person);
    Level ceiling = ceilingFor(person);
    return ceiling.includes(granted) ? granted : ceiling;
  }

  /** Whether one of the entries, which are as in a note's rights, stands for the user. */
  public boolean isAmong(String user, List<String> entries) {
    return accounts.userRegistry.find(user).filter(it -> Rights.admits(entries, it)).isPresent();
  }

  public void audit(AuditEvent event, String user, Map<String, ?> details) {
    accounts.audit.record(event, user, details);
  }

  private Level ceilingFor(Person person) {
    if (rules.against(Ability.READ, person).isPresent()) {
      return Level.NONE;
    } else if (rules.against(Ability.WRITE, person).isPresent()) {
      return rules.against(Ability.RUN, person).isPresent() ? Level.READ : Level.RUN;
    }
    return rules.against(Ability.OWN, person).isPresent() ? Level.WRITE : Level.OWN;
  }

  public void check(String user, Access access) {
    if (access instanceof Access.Admin && !isAdmin(user)) {
      throw ADMIN_REQUIRED.because("Only an admin may do this.");
    }
    if (access instanceof Access.OnNote note) {
      Level level = level(user, note.noteId());
      if (level == Level.NONE) {
        // The same as for a note that does not exist, so that nothing is given away.
        throw NOTE_NOT_FOUND.because("No such note: " + note.noteId());
      }
      switch (note.needed()) {
        case RUN -> require(user, Ability.RUN);
        case WRITE -> require(user, Ability.WRITE);
        case OWN -> List.of(Ability.WRITE, Ability.OWN).forEach(each -> require(user, each));
        default -> {}
      }
      if (!level.includes(note.needed())) {
        throw NOTE_ACCESS_DENIED.because(
            "This needs the right to %s the note. Ask one of its owners: %s."
                .formatted(
                    note.needed().name().toLowerCase(Locale.ROOT),
                    String.join(", ", of(note.noteId()).owners())));
      }
    }
  }

  /** Throws if the server reserves the ability for roles that the user lacks. */
  public void require(String user, Ability ability) {
    require(user, person -> rules.against(ability, person));
  }

  /** The same for a call to a path. */
  public void requirePath(String user, String path) {
    require(user, person -> rules.against(path, person));
  }

  private void require(String user, Function<Person, Optional<String>> ruleAgainst) {
    Optional<String> rule = accounts.userRegistry.known(user).flatMap(ruleAgainst);
    if (rule.isPresent() && !isAdmin(user)) {
      throw ROLE_REQUIRED.because(keptByRule(rule.get()));
    }
  }

  static String keptByRule(String rule) {
    return "Your roles do not meet this server's rule '%s'. Ask an admin.".formatted(rule);
  }

  /** Checks a request that is about to be carried out, and takes note of who writes. */
  public void admit(String user, Access access) {
    check(user, access);
    if (access instanceof Access.OnNote note && note.needed() == Level.WRITE) {
      trust.addWriter(note.noteId(), user);
    }
  }

  /** For work that starts without a request. It waits for the user's realm, and may refuse. */
  public void confirm(String user) {
    accounts.reviews.confirm(user);
  }

  /** Whether the user has no rights only until their realm is back or vouches for them again. */
  public boolean isSuspended(String user) {
    UserRegistry users = accounts.userRegistry;
    return users.lacksRealm(user) || users.isGone(user) || users.isUnconfirmed(user);
  }

  /** Whether the user lacks the level for any other reason than a suspension. */
  public boolean hasLost(String user, NoteId noteId, Level needed) {
    // Under the registry's lock, so that no suspension begins or ends between the two questions.
    synchronized (accounts.userRegistry) {
      return !level(user, noteId).includes(needed) && !isSuspended(user);
    }
  }

  /** Whether anyone has this name, even if they may not log in now. */
  public boolean isKnown(String user) {
    return accounts.userRegistry.known(user).isPresent();
  }

  /** Throws unless code may run as the OS account or the Hadoop user of this user's name. */
  public void requireVerifiedName(String user) {
    accounts.admissions.requireVerifiedName(user);
  }

  /** For each paragraph as its turn comes, since the right may have gone while it waited. */
  @SuppressWarnings("FutureReturnValueIgnored") // A run does not wait for a directory.
  public void admitRun(String user, NoteId noteId, ParagraphId paragraphId, String text) {
    accounts.reviews.review(user);
    check(user, new Access.OnNote(noteId, Level.RUN));
    accounts.audit.recordRun(user, noteId.value(), paragraphId.value(), text);
  }

  /** Called before the note exists, so that it is never anyone else's. */
  public void claim(NoteId noteId, String user) {
    List.of(Ability.READ, Ability.WRITE).forEach(each -> require(user, each));
    if (accounts.policy.shareNewNotes()) {
      store(noteId, new Rights(List.of(user), List.of(Rights.EVERYONE), List.of(), List.of()));
    } else if (!user.equals(Accounts.ADMIN)) {
      store(noteId, Rights.privateTo(user));
    }
  }

  /** For a note that is no work to share, even where new ones are everyone's. */
  public void keepPrivate(NoteId noteId, String user) {
    store(noteId, Rights.privateTo(user));
  }

  /** A name that the note already has may stay, whether or not anyone holds it. */
  public synchronized void set(NoteId noteId, Rights wanted, String by) {
    require(by, Ability.SHARE);
    if (wanted.owners().isEmpty()) {
      throw BAD_REQUEST.because("A note needs at least one owner.");
    }
    if (wanted.entries().count() > MAX_ENTRIES) {
      throw BAD_REQUEST.because("A note is shared with at most 10,000 names. Use a role.");
    }
    Rights before = of(noteId);
    Set<String> held = before.entries().collect(Collectors.toSet());
    Rights next = wanted.replacing(it -> List.of(held.contains(it) ? it : grantees.checked(it)));
    store(noteId, next);
    accounts.audit.record(
        AuditEvent.RIGHTS_CHANGED, by, Map.of("note", noteId, "before", before, "after", next));
  }

  /** Gives each entry its level, and leaves all others as they are now. */
  public synchronized void change(NoteId noteId, Map<String, Level> levels, String by) {
    set(noteId, of(noteId).with(levels), by);
  }

  /** Takes over rights from elsewhere, in the plain names of users and roles, known here or not. */
  public synchronized void adopt(NoteId noteId, Rights given) {
    store(noteId, given.replacing(name -> adoptedNames.computeIfAbsent(name, grantees::meanings)));
  }

  public void copy(NoteId from, NoteId to) {
    rights.find(from.value()).ifPresent(same -> store(to, same));
  }

  private void store(NoteId noteId, Rights next) {
    rights.put(noteId.value(), next);
    listeners.tell();
  }

  public void forget(List<NoteId> noteIds) {
    rights.removeAll(noteIds.stream().map(NoteId::value).toList());
    trust.forget(noteIds);
  }

  /**
   * Removes all of the user's rights, so that a later user with that name does not inherit them.
   */
  public void revokeAll(String user) {
    replace(user, List.of());
  }

  /** The user has to trust notes again under the new name. */
  public void rename(String from, String to) {
    replace(from, List.of(to));
  }

  private synchronized void replace(String user, List<String> successors) {
    trust.forget(user);
    try {
      rights.replaceAll(held -> held.replacing(it -> it.equals(user) ? successors : List.of(it)));
    } finally {
      listeners.tell();
    }
  }

  /** Whether any note's rights name this user. */
  public boolean mentions(String user) {
    return rights.all().values().stream().flatMap(Rights::entries).anyMatch(user::equals);
  }
}
