package aloft.server.notes.format;

import aloft.server.platform.Json;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps the forms of shell paragraphs from Zeppelin 0.10.1 and earlier. Later versions leave {@code
 * ${name}} to the shell, as Aloft does, and save no forms for it. The prefix gets {@code
 * form=simple}, so that the text means the same wherever it is copied.
 */
final class ShellForms {
  private static final String SHELL = "(?:sh|shell|bash)(?:[\\d_-][\\w-]*+)?+";
  private static final Pattern PREFIX =
      Pattern.compile("(\\s*+%" + SHELL + "(?:\\.sh)?+)(?![\\w.])(?:\\(([^)\\n]*+)\\))?+");

  /** Of what is not a saved form, this also matches all that might be taken for one. */
  private static final Pattern VARIABLE =
      Pattern.compile(
          """
          (\\\\?+) (\\$?\\$\\{) (?=
            (?:(?:checkbox|password|number|daterange|date)(?:\\([^}]{0,100}?\\))?:)?
            ([\\p{L}\\p{N}_\\ .?-]{0,201}+) ([(=}])? )
          """,
          Pattern.COMMENTS);

  private ShellForms() {}

  /** Rewrites the entry's text if it is such a paragraph. The file gives the note's own forms. */
  static void keep(ObjectNode entry, JsonNode file) {
    String text = Json.text(entry, "text");
    // A paragraph that Aloft has run has the forms that its text asked for here.
    if (!text.contains("${") || entry.has(NoteJson.EXTENSION)) {
      return;
    }
    String setting = Json.text(file, "defaultInterpreterGroup");
    boolean byDefault = setting.matches(SHELL) && !text.stripLeading().startsWith("%");
    String prefixed = byDefault ? "%" + setting + "\n" + text : text;
    Matcher prefix = PREFIX.matcher(prefixed);
    if (!prefix.lookingAt()) {
      return;
    }
    String properties = prefix.group(2) == null ? "" : prefix.group(2).strip();
    String code = prefixed.substring(prefix.end());
    if (properties.matches("(.*,)? *form *=.*")
        || VARIABLE.matcher(code).results().noneMatch(found -> isSaved(found, entry, file))) {
      return;
    }
    String escaped =
        VARIABLE
            .matcher(code)
            .replaceAll(found -> needsEscape(found, entry, file) ? "$1\\\\$2" : "$0");
    String others = properties.isEmpty() ? "" : ", " + properties;
    entry.put("text", prefix.group(1) + "(form=simple" + others + ")" + escaped);
  }

  private static boolean isSaved(MatchResult found, JsonNode entry, JsonNode file) {
    JsonNode forms =
        found.group(2).startsWith("$$") ? file.path("noteForms") : entry.at("/settings/forms");
    return found.group(4) != null && forms.has(found.group(3).strip());
  }

  /** A backslash that is there already is the shell's, and would be taken for the escape. */
  private static boolean needsEscape(MatchResult found, JsonNode entry, JsonNode file) {
    return !isSaved(found, entry, file) && (found.group(4) != null || !found.group(1).isEmpty());
  }
}
