package aloft.shell;

import static java.util.stream.Collectors.joining;

import aloft.api.RunFailure;
import aloft.api.Template;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps a value between quotes as text. It goes by way of a variable, whose content Bash evaluates
 * only in arithmetic, and there a value is treated as code.
 */
final class Quoting {
  private static final String VARIABLE = "aloft_value_";

  private static final Pattern OUTSIDE_QUOTES =
      Pattern.compile(
          """
          \\\\. | (?<!\\S)\\#[^\\n]*+ | <<< | '[^']*+' | \\$'(?:[^'\\\\]|\\\\.)*+'
          | (?<document><<-?\\ *+['"]?(?<word>[A-Za-z_]\\w*+)['"]?)
          | \\$' | \\(\\( | \\$\\[ | \\[\\[(?=\\s) | ]] | ['"`()\\]]
          """,
          Pattern.COMMENTS | Pattern.DOTALL);
  private static final Pattern IN_DOUBLE_QUOTES =
      Pattern.compile("\\\\.|\\$\\(\\(?|\\$\\[|[\"`]", Pattern.DOTALL);

  /** Such as a date or a version. It is one word to Bash, and cannot be an option or a path. */
  private static final Pattern WORD = Pattern.compile("\\d[\\w.:-]*+");

  /** What has been opened, and not yet closed. */
  private enum Span {
    SINGLE,
    DOUBLE,
    ESCAPES,
    BACKTICKS,
    PARENTHESES,
    ARITHMETIC,
    BRACKET_ARITHMETIC,
    TEST,
    DOCUMENT
  }

  private Quoting() {}

  static String fill(Template template) throws RunFailure {
    refuseBlanksInPaths(template);
    List<String> definitions = new ArrayList<>();
    String code =
        template.filled(
            (before, value) -> {
              Deque<Span> open = open(before);
              String reference =
                  switch (open.isEmpty() ? Span.PARENTHESES : open.peek()) {
                    case SINGLE -> "'\"${%s}\"'";
                    case ESCAPES -> "'\"${%s}\"$'";
                    case DOUBLE -> "${%s}";
                    default -> "";
                  };
              if (!evaluates(open) && reference.isEmpty() && WORD.matcher(value.text()).matches()) {
                return value.text();
              } else if (reference.isEmpty()
                  || value.name().isEmpty()
                  || (!value.trusted() && evaluates(open))) {
                return asCode(before, value);
              }
              String variable = VARIABLE + definitions.size();
              definitions.add(variable + "=" + onOneLine(value.text()) + "; ");
              return reference.formatted(variable);
            });
    return String.join("", definitions) + code;
  }

  /** Without its value, {@code rm -rf /stage/${day}} would name the whole folder. */
  private static void refuseBlanksInPaths(Template template) throws RunFailure {
    List<Template.Piece> pieces = template.pieces();
    for (int index = 0; index < pieces.size(); index++) {
      if (pieces.get(index) instanceof Template.Value value
          && !value.blankForm().isEmpty()
          && (textOf(pieces.subList(0, index)).endsWith("/")
              || textOf(pieces.subList(index, pieces.size())).matches("(?s)[\"']?/.*"))) {
        throw new RunFailure(
            "Enter a value for '%s', which is part of a path. Write ${%1$s=} if it may be empty."
                .formatted(value.name()));
      }
    }
  }

  private static String textOf(List<Template.Piece> pieces) {
    return pieces.stream().map(Template.Piece::text).collect(joining());
  }

  private static boolean evaluates(Deque<Span> open) {
    return open.contains(Span.ARITHMETIC)
        || open.contains(Span.BRACKET_ARITHMETIC)
        || open.contains(Span.TEST);
  }

  private static String asCode(String before, Template.Value value) throws RunFailure {
    if (!value.trusted() && value.text().startsWith(VARIABLE)) {
      throw new RunFailure("The value of '" + value.name() + "' cannot name another form's.");
    }
    return value.asCodeAfter(before);
  }

  /** The innermost comes first. */
  private static Deque<Span> open(String code) {
    Deque<Span> open = new ArrayDeque<>();
    for (int at = 0; open.peek() != Span.SINGLE && open.peek() != Span.ESCAPES; ) {
      boolean quoted = open.peek() == Span.DOUBLE;
      Matcher next = (quoted ? IN_DOUBLE_QUOTES : OUTSIDE_QUOTES).matcher(code);
      if (!next.find(at)) {
        break;
      }
      at = next.end();
      if (quoted || next.group("document") == null) {
        follow(next.group(), open);
        continue;
      }
      Matcher end = Pattern.compile("\n\t*" + next.group("word") + "\n").matcher(code);
      if (!end.find(at)) {
        open.push(Span.DOCUMENT);
        break;
      }
      at = end.end();
    }
    return open;
  }

  private static void follow(String token, Deque<Span> open) {
    switch (token) {
      case "'" -> open.push(Span.SINGLE);
      case "$'" -> open.push(Span.ESCAPES);
      case "\"" -> toggle(Span.DOUBLE, open);
      case "`" -> toggle(Span.BACKTICKS, open);
      case "(", "$(" -> open.push(Span.PARENTHESES);
      case "((", "$((" -> List.of(Span.ARITHMETIC, Span.PARENTHESES).forEach(open::push);
      case "$[" -> open.push(Span.BRACKET_ARITHMETIC);
      case "[[" -> open.push(Span.TEST);
      case ")" -> close(open, Span.PARENTHESES, Span.ARITHMETIC);
      case "]" -> close(open, Span.BRACKET_ARITHMETIC);
      case "]]" -> close(open, Span.TEST);
      default -> {}
    }
  }

  private static void toggle(Span span, Deque<Span> open) {
    if (open.peek() == span) {
      open.pop();
    } else {
      open.push(span);
    }
  }

  private static void close(Deque<Span> open, Span... spans) {
    if (!open.isEmpty() && List.of(spans).contains(open.peek())) {
      open.pop();
    }
  }

  private static String onOneLine(String text) {
    return "$'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'";
  }
}
