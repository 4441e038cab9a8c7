package aloft.server.execution.paragraph;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.api.RunFailure.Position;
import aloft.server.execution.setting.Settings;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.LineMagics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A paragraph's text, split after {@code %name(key=value, ...)}.
 *
 * @param name empty if there is no prefix
 * @param code keeps a line end for each one in the prefix, so that its lines number as the text's
 * @param codeStart where the code starts in the text, on the line that the prefix ends on
 */
public record Prefix(String name, Map<String, String> properties, String code, Position codeStart) {
  private static final Pattern NAME =
      Pattern.compile("[\\s\\uFEFF]*+%([\\w-]++(?:\\.\\w++)*+)", Pattern.UNICODE_CHARACTER_CLASS);

  /** In a Python note, a line magic is code, unless an interpreter has the same name. */
  public static Prefix parse(String text, Interpreters note, List<Settings.Outline> settings) {
    Matcher name = NAME.matcher(text);
    boolean isMagic =
        name.lookingAt()
            && LineMagics.NAMES.contains(name.group(1))
            && Target.lookUp(name.group(1), note, settings).isEmpty()
            && Target.lookUp("", note, settings)
                .filter(usual -> usual.language(settings).equals("python"))
                .isPresent();
    return isMagic ? none(text) : parse(text);
  }

  private static Prefix none(String text) {
    return new Prefix("", Map.of(), text, new Position(1, 1));
  }

  public static Prefix parse(String text) {
    Matcher name = NAME.matcher(text);
    if (!name.lookingAt()) {
      return none(text);
    }
    Map<String, String> properties = new LinkedHashMap<>();
    int end = name.end();
    if (text.startsWith("(", end)) {
      end = parseProperties(text, end + 1, properties);
    }
    while (text.startsWith(" ", end)) {
      end++;
    }
    Position start = Position.at(text, end);
    String code = "\n".repeat(start.line() - 1) + text.substring(end);
    return new Prefix(name.group(1), properties, code, start);
  }

  /** The same, as if the text had this property too. */
  public Prefix with(String key, String value) {
    Map<String, String> more = new LinkedHashMap<>(properties);
    more.put(key, value);
    return new Prefix(name, more, code, codeStart);
  }

  public boolean isOn(String key) {
    return Boolean.parseBoolean(properties.get(key));
  }

  /** Returns the offset after the closing parenthesis. */
  private static int parseProperties(String text, int start, Map<String, String> properties) {
    StringBuilder word = new StringBuilder();
    String key = null;
    boolean quoted = false;
    int offset = start;
    while (offset < text.length()) {
      char character = text.charAt(offset++);
      if (character == '\\' && offset < text.length()) {
        char escaped = text.charAt(offset++);
        word.append(escaped == 'n' ? '\n' : escaped == 't' ? '\t' : escaped);
      } else if (character == '"') {
        quoted = !quoted;
      } else if (quoted || "=,)".indexOf(character) < 0) {
        word.append(character);
      } else {
        String value = word.toString().strip();
        word.setLength(0);
        if (character == '=') {
          if (key != null || value.isEmpty()) {
            throw BAD_REQUEST.because(
                "Write the prefix's properties as (key=value, key=\"a value with = in it\").");
          }
          key = value;
          continue;
        }
        if (key != null || !value.isEmpty()) {
          properties.put(key == null ? value : key, value);
        }
        key = null;
        if (character == ')') {
          return offset;
        }
      }
    }
    throw BAD_REQUEST.because("The properties after the paragraph's prefix lack a closing ).");
  }
}
