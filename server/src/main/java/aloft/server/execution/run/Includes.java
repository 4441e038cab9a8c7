package aloft.server.execution.run;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.NOTE_NOT_FOUND;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import aloft.server.access.auth.Level;
import aloft.server.execution.paragraph.Include;
import aloft.server.execution.stale.Digests;
import aloft.server.execution.stale.IncludedCode;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Paragraph;
import aloft.server.platform.ApiException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the notes that code names by path, and the paragraphs that a {@code %run} stands for. */
public final class Includes {
  private static final int MAX_DEPTH = 20;
  private static final int MAX_PARAGRAPHS = 5000;

  /** A call whose path is written out. Any other path is known only when the call is made. */
  private static final Pattern CALL =
      Pattern.compile(
          "\\b(?:z\\.call|dbutils\\.notebook\\.run)\\(\\s*+(?:path\\s*+=\\s*+)?([\"'])([^\"'\\n]{1,1000})\\1\\s*+[,)]");

  /**
   * One paragraph of an included note.
   *
   * @param interpreters those that its prefix is read with
   * @param via the includes that lead to it, starting with the one in the running paragraph
   */
  record Part(Note note, Paragraph paragraph, Interpreters interpreters, List<Include> via) {}

  /** A path in a note's code. */
  public record Reference(NoteId from, String path) {}

  public final NoteLocator locator;
  private final Dispatcher dispatcher;

  Includes(Dispatcher dispatcher, NoteLocator locator) {
    this.dispatcher = dispatcher;
    this.locator = locator;
  }

  /** A note that the user may not read is refused in the same words as one that does not exist. */
  NoteId find(String user, NoteId from, String path) {
    return locator
        .locate(from, path)
        .filter(id -> mayRead(user, id))
        .orElseThrow(() -> NOTE_NOT_FOUND.because(locator.describeMiss(from, path)));
  }

  NoteId findByIdOrPath(String user, NoteId from, String idOrPath) {
    NoteId id = new NoteId(idOrPath);
    return dispatcher.notebook().find(id).isPresent() && mayRead(user, id)
        ? id
        : find(user, from, idOrPath);
  }

  private boolean mayRead(String user, NoteId noteId) {
    return dispatcher.permissions().level(user, noteId).includes(Level.READ);
  }

  /** Returns none if the text is an interpreter's code. */
  List<Include> in(String text, NoteId noteId, Interpreters interpreters) {
    return Include.of(
        text,
        interpreters,
        dispatcher.settings().outlines(),
        path -> locator.locate(noteId, path).isPresent());
  }

  /** Returns all the paragraphs to run, in order, with nested includes in their places. */
  List<Part> expand(String user, Note note, List<Include> includes) {
    Expansion expansion = new Expansion(user);
    includes.forEach(each -> expansion.add(List.of(note), note.interpreters(), List.of(each)));
    return expansion.parts;
  }

  private final class Expansion {
    final List<Part> parts = new ArrayList<>();
    private final String user;
    private int paragraphs;

    Expansion(String user) {
      this.user = user;
    }

    /** The chain has the running note first, and the one with the last of the includes last. */
    void add(List<Note> chain, Interpreters outer, List<Include> via) {
      Note from = chain.get(chain.size() - 1);
      Note note = dispatcher.notebook().owner(findNested(chain, via.get(via.size() - 1))).note();
      List<Note> longer = Stream.concat(chain.stream(), Stream.of(note)).toList();
      if (chain.stream().anyMatch(each -> each.id().equals(note.id()))) {
        throw BAD_REQUEST.because(
            "These notes include each other in a cycle: %s. Remove the %%run in %s."
                .formatted(
                    longer.stream().map(each -> each.path().value()).collect(joining(" → ")),
                    from.path()));
      }
      paragraphs += 1 + note.paragraphs().size();
      if (chain.size() > MAX_DEPTH || paragraphs > MAX_PARAGRAPHS) {
        throw BAD_REQUEST.because(
            "A %run can include notes 20 levels deep, with 5,000 paragraphs in all.");
      }
      Interpreters interpreters = within(outer, note.interpreters());
      for (Paragraph paragraph : note.paragraphs()) {
        if (paragraph.display().enabled() && hasCode(paragraph.text())) {
          List<Include> nested = in(paragraph.text(), note.id(), interpreters);
          if (nested.isEmpty()) {
            parts.add(new Part(note, paragraph, interpreters, via));
          }
          nested.forEach(
              each ->
                  add(longer, interpreters, Stream.concat(via.stream(), Stream.of(each)).toList()));
        }
      }
    }

    private NoteId findNested(List<Note> chain, Include include) {
      Note from = chain.get(chain.size() - 1);
      try {
        return find(user, from.id(), include.path());
      } catch (ApiException missing) {
        String where = chain.size() > 1 ? "In " + from.path() + ": " : "";
        String advice =
            include.path().matches("\\S*\\.py\\b.*")
                ? " To run a Python script, put %python above the %run."
                : "";
        throw NOTE_NOT_FOUND.because(where + missing.getMessage() + advice);
      }
    }
  }

  /** Whether the text is more than white space or Markdown. */
  static boolean hasCode(String text) {
    return !text.isBlank() && !text.matches("(?s)\\s*+%md(?![\\w.-]).*");
  }

  /**
   * The included code has to reach the including note's sessions. So that note's aliases apply, and
   * its default setting takes the place of the built-in setting of the same group. The exception is
   * JDBC, where another setting is another database.
   */
  private Interpreters within(Interpreters outer, Interpreters own) {
    boolean sameGroup =
        dispatcher
            .settings()
            .find(outer.settingFor(outer.defaultSetting()))
            .filter(
                setting ->
                    setting.group().equals(own.defaultSetting()) && !setting.group().equals("jdbc"))
            .isPresent();
    Map<String, String> aliases = new HashMap<>(own.aliases());
    aliases.putAll(outer.aliases());
    return new Interpreters(sameGroup ? outer.defaultSetting() : own.defaultSetting(), aliases);
  }

  static String digest(List<Part> parts) {
    return Digests.of(
        parts.stream()
            .map(
                part ->
                    Digests.ofCode(part.paragraph.text())
                        + part.interpreters.defaultSetting()
                        + part.via.stream().map(Include::arguments).toList())
            .collect(joining("\n")));
  }

  /** The user learns nothing of a note that they may not read, not even that it has changed. */
  public IncludedCode seenBy(String user) {
    return (note, paragraph) -> {
      try {
        List<Include> includes = in(paragraph.text(), note.id(), note.interpreters());
        return !digest(expand(user, note, includes))
            .equals(requireNonNull(paragraph.trace()).included().code());
      } catch (ApiException goneOrHidden) {
        return references(List.of(note.id())).values().stream()
            .flatMap(Optional::stream)
            .allMatch(id -> mayRead(user, id));
      }
    };
  }

  /** Returns the paths that the notes include or call, directly or not, and the notes at them. */
  public Map<Reference, Optional<NoteId>> references(List<NoteId> noteIds) {
    Map<Reference, Optional<NoteId>> found = new HashMap<>();
    Set<NoteId> seen = new HashSet<>(noteIds);
    Deque<Note> open = new ArrayDeque<>(seen.stream().flatMap(id -> read(id).stream()).toList());
    while (!open.isEmpty()) {
      Note from = open.pop();
      for (String path :
          from.paragraphs().stream().flatMap(each -> paths(from, each.text())).toList()) {
        Optional<NoteId> target = locator.locate(from.id(), path);
        found.put(new Reference(from.id(), path), target);
        target.filter(seen::add).flatMap(this::read).ifPresent(open::add);
      }
    }
    return found;
  }

  private Stream<String> paths(Note note, String text) {
    try {
      return Stream.concat(
          in(text, note.id(), note.interpreters()).stream().map(Include::path),
          CALL.matcher(hasCode(text) ? text : "").results().map(call -> call.group(2)));
    } catch (ApiException malformed) {
      return Stream.empty();
    }
  }

  private Optional<Note> read(NoteId noteId) {
    try {
      return Optional.of(dispatcher.notebook().owner(noteId).note());
    } catch (ApiException goneOrDamaged) {
      return Optional.empty();
    }
  }
}
