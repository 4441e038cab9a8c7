package aloft.server.notes.text;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static java.util.stream.Collectors.joining;

import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * The words after a code block's language, or in a comment before prose. Each is a flag, such as
 * {@code hide-code}, or a pair, such as {@code width=6}. A key that is repeated makes a list, and a
 * key or a value that is not a simple word is a JSON string.
 *
 * <p>Reading a key removes it, so the attributes that are left at the end are those of other tools.
 */
final class Attributes {
  private static final String WORD = "(\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+'|[^\\s%s]++)";
  private static final Pattern ATTRIBUTE =
      Pattern.compile(WORD.formatted("=") + "(=" + WORD.formatted("") + "?)?", Pattern.DOTALL);
  private static final Pattern SIMPLE = Pattern.compile("[\\p{L}\\p{N}_().@+:/,%-]+");

  private record Attribute(String key, @Nullable String value, String spelling) {}

  private final List<Attribute> list = new ArrayList<>();

  static Attributes parse(String text) {
    Attributes parsed = new Attributes();
    Matcher found = ATTRIBUTE.matcher(text);
    while (found.find()) {
      String value =
          found.group(2) == null ? null : unquote(Objects.requireNonNullElse(found.group(3), ""));
      // A form's name keeps its case, and Pandoc puts attributes in braces.
      String key = unquote(found.group(1));
      if (!key.startsWith(BlockContent.FORM)) {
        key = key.toLowerCase(Locale.ROOT).replaceAll("^\\{(.*)}$", "$1");
      }
      parsed.list.add(new Attribute(key, value, found.group()));
    }
    return parsed;
  }

  private static String unquote(String word) {
    if (word.startsWith("\"")) {
      try {
        return Json.MAPPER.readTree(word).asString();
      } catch (JacksonException malformed) {
        throw BAD_REQUEST.because(
            "%s is not a complete string. End it with \", and write \\\\ for a backslash."
                .formatted(word));
      }
    }
    return word.matches("(?s)'.*'") ? word.substring(1, word.length() - 1) : word;
  }

  /** A backtick would end a fence's line, and two hyphens would end a comment. */
  private static String quote(String word) {
    return SIMPLE.matcher(word).matches() && !word.contains("--")
        ? word
        : Json.MAPPER.writeValueAsString(word).replace("`", "\\u0060").replace("--", "-\\u002d");
  }

  void put(String key, Object value) {
    list.add(new Attribute(key, value.toString(), quote(key) + "=" + quote(value.toString())));
  }

  void putUnless(String key, Object value, Object usual) {
    if (!value.equals(usual)) {
      put(key, value instanceof Enum<?> constant ? nameOf(constant) : value);
    }
  }

  void putFlag(String key, boolean set) {
    if (set) {
      list.add(new Attribute(key, null, quote(key)));
    }
  }

  List<String> keys() {
    return list.stream().map(Attribute::key).distinct().toList();
  }

  List<String> takeAll(String key) {
    List<String> values = new ArrayList<>();
    for (Attribute each : list) {
      if (each.key.equals(key) && each.value != null) {
        values.add(each.value);
      }
    }
    list.removeIf(each -> each.key.equals(key));
    return List.copyOf(values);
  }

  Optional<String> take(String key) {
    return takeAll(key).stream().reduce((earlier, later) -> later);
  }

  boolean takeFlag(String key) {
    return keys().contains(key) && !take(key).orElse("").equalsIgnoreCase("false");
  }

  int takeNumber(String key, int usual) {
    String value = take(key).orElse(Integer.toString(usual));
    try {
      return Integer.parseInt(value);
    } catch (NumberFormatException malformed) {
      throw BAD_REQUEST.because("%s=%s has to be a whole number.".formatted(key, value));
    }
  }

  <E extends Enum<E>> E takeChoice(String key, E usual) {
    String value = take(key).orElse(nameOf(usual));
    List<E> choices = List.of(usual.getDeclaringClass().getEnumConstants());
    String names = choices.stream().map(Attributes::nameOf).collect(joining(", "));
    return choices.stream()
        .filter(choice -> nameOf(choice).equalsIgnoreCase(value))
        .findFirst()
        .orElseThrow(
            () -> BAD_REQUEST.because("%s=%s has to be one of: %s.".formatted(key, value, names)));
  }

  static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Each attribute has a space before it. */
  @Override
  public String toString() {
    return list.stream().map(each -> " " + each.spelling).collect(joining());
  }
}
