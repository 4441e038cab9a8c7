package aloft.server.execution.schedule;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.execution.paragraph.Prefix;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.platform.ApiException;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Refuses a shell paragraph that would silently miss a parameter. Without {@code form=simple}, the
 * shell expands {@code ${day}} to nothing, so {@code rm -r /stage/${day}} names the whole folder.
 */
final class ShellParameters {
  /** An assignment at a command's start, or a command that sets the variable. */
  private static final String SETS =
      """
      (?mx) (?: ^ | [;&|({] | \\b(?:then|do|else)\\h ) \\h*+ (?: \\w++=\\S*+\\h++ ){0,20} %1$s=
      | \\b(?:for|read|export|local|declare|readonly)\\b [^\\n;|&$]{0,200} \\h%1$s\\b
      """;

  private ShellParameters() {}

  static void check(Note note, Set<String> names) {
    for (Paragraph paragraph : note.paragraphs()) {
      String code = paragraph.display().enabled() ? shellCodeWithoutForms(note, paragraph) : "";
      for (String name : names) {
        if (code.contains("${" + name + "}")
            && !Pattern.compile(SETS.formatted(Pattern.quote(name))).matcher(code).find()) {
          throw BAD_REQUEST.because(
              ("%s would not get the parameter '%s', since ${%2$s} is the shell's own variable"
                      + " there. Start the paragraph with %%sh(form=simple).")
                  .formatted(note.label(paragraph.id()), name));
        }
      }
    }
  }

  /** Returns an empty text for any other paragraph. */
  private static String shellCodeWithoutForms(Note note, Paragraph paragraph) {
    try {
      Prefix prefix = Prefix.parse(paragraph.text());
      String name = prefix.name().isEmpty() ? note.interpreters().defaultSetting() : prefix.name();
      // Any value of the property shows that its writer has chosen who expands the variables.
      return name.equals("sh") && !prefix.properties().containsKey("form") ? prefix.code() : "";
    } catch (ApiException faultyPrefix) {
      // The paragraph fails with this error when it runs.
      return "";
    }
  }
}
