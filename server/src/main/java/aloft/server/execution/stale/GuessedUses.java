package aloft.server.execution.stale;

import static java.util.stream.Collectors.toSet;

import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.Trace;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Only a whole run shows what code uses. Until then, any word that is defined above counts. */
final class GuessedUses {
  private static final Pattern WORD = Pattern.compile("\\w+", Pattern.UNICODE_CHARACTER_CLASS);

  private GuessedUses() {}

  /**
   * Makes providers of the paragraphs above that define a word of the text as one of these kinds.
   */
  static void link(Graph graph, Node user, Predicate<NameKind> kinds) {
    Set<String> words = words(user.paragraph.text());
    Set<String> lowerWords = words(user.paragraph.text().toLowerCase(Locale.ROOT));
    Trace.Place place = user.trace.place();
    for (Node definer : graph.nodes) {

      for (String name : definer.index < user.index ? definer.trace.defined() : Set.<String>of()) {
        String bare = NameKind.bare(name);
        boolean sameLanguage =
            definer.trace.placeOf(name).interpreter().equals(place.interpreter());
        boolean meant =
            switch (NameKind.of(name)) {
              case VARIABLE -> sameLanguage && words.contains(bare);
              case IMPORT -> sameLanguage && mayBind(bare, words);
              case POOL -> words.contains(bare);
              default -> lowerWords.contains(unqualified(bare));
            };
        if (meant
            && kinds.test(NameKind.of(name))
            && (!user.trace.gives(name) || isRepeated(bare, user))) {
          graph.linkUpwards(user, name);
        }
      }
    }
  }

  /** Whether the name is one of the words of the paragraph's text. */
  static boolean mentions(Paragraph paragraph, String name) {
    NameKind kind = NameKind.of(name);
    return (kind == NameKind.VARIABLE || kind == NameKind.POOL)
        ? words(paragraph.text()).contains(NameKind.bare(name))
        : words(paragraph.text().toLowerCase(Locale.ROOT))
            .contains(unqualified(NameKind.bare(name)));
  }

  /** Removes a table's database, and the parentheses that mark a function. */
  private static String unqualified(String name) {
    return name.replaceAll(".*\\.|\\(\\)$", "");
  }

  /** If it stands there once, it is only being defined. */
  private static boolean isRepeated(String word, Node node) {
    return WORD.matcher(node.paragraph.text())
            .results()
            .filter(each -> each.group().equals(word))
            .count()
        > 1;
  }

  private static Set<String> words(String text) {
    return WORD.matcher(text).results().map(word -> word.group()).collect(toSet());
  }

  private static boolean mayBind(String statement, Set<String> words) {
    String[] parts = statement.split("[ .]", 0);
    String last = parts[parts.length - 1];
    return last.equals("_")
        || last.equals("*")
        || words.contains(last)
        || (parts.length > 1 && words.contains(parts[1]));
  }
}
