package aloft.server.notes.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * A place where CommonMark finds something that concerns Aloft, outside any list or quotation.
 *
 * @param start its first line, from 0
 * @param bodyEnd the line after the code of a fenced block
 * @param end the line after it
 * @param fence the characters that open a fenced block, and empty for a comment
 */
record Landmark(
    Kind kind, int start, int bodyEnd, int end, String fence, String language, String attributes) {
  /** Ends the opening line of a block that is not to be run, although its language could be. */
  static final String EXAMPLE_MARK = " example";

  enum Kind {
    /** A fenced block that is a paragraph. */
    CODE,
    /** A fenced block that would be one, but is marked as an example. */
    EXAMPLE,
    /** An {@code <!-- aloft -->} comment, which starts a paragraph and gives its attributes. */
    COMMENT
  }

  private static final Parser BLOCKS =
      Parser.builder()
          .includeSourceSpans(IncludeSourceSpans.BLOCKS)
          .inlineParserFactory(context -> (lines, node) -> {})
          .build();
  private static final Pattern COMMENT = Pattern.compile("(?s) *<!--\\s*aloft(\\s.*)?-->\\s*");

  /** Quarto writes the language in braces. */
  private static final Pattern OPENING =
      Pattern.compile("(?s) *+(`++|~++)\\s*+(?:\\{(\\w++)|(\\S*+))(.*)");

  private static final Pattern QUOTED =
      Pattern.compile("(?s)\"(?:[^\"\\\\]++|\\\\.)*+\"|='[^']*+'");
  private static final Pattern EXAMPLE_WORD = Pattern.compile("(?i)[\\s{]example(?![^\\s}])");
  private static final Pattern NOT_EVALUATED =
      Pattern.compile("(?im)(?:[\\s,]eval *= *|^#\\| *eval: *)(?:false|f)\\b");

  private static final Pattern OWN_ATTRIBUTE = Pattern.compile("\\s(id|prefix)=");

  static List<Landmark> allIn(List<String> lines) {
    List<Landmark> found = new ArrayList<>();
    Node document = BLOCKS.parse(String.join("\n", lines) + "\n");
    for (Node node = document.getFirstChild(); node != null; node = node.getNext()) {
      if (node instanceof FencedCodeBlock || node instanceof HtmlBlock) {
        int start = node.getSourceSpans().get(0).getLineIndex();
        (node instanceof FencedCodeBlock code
                ? fenced(code, start, lines.get(start))
                : comment(start, lines.get(start)))
            .ifPresent(found::add);
      }
    }
    return found;
  }

  private static Optional<Landmark> comment(int start, String line) {
    Matcher comment = COMMENT.matcher(line);
    if (!comment.matches()) {
      return Optional.empty();
    }
    String attributes = Objects.requireNonNullElse(comment.group(1), "");
    return Optional.of(new Landmark(Kind.COMMENT, start, start + 1, start + 1, "", "", attributes));
  }

  private static Optional<Landmark> fenced(FencedCodeBlock code, int start, String line) {
    Matcher opening = OPENING.matcher(line);
    if (!opening.matches()) {
      return Optional.empty();
    }
    String language =
        Objects.requireNonNullElse(opening.group(2), opening.group(3)).toLowerCase(Locale.ROOT);
    if (!isParagraph(language, opening.group(4))) {
      return Optional.empty();
    }
    int bodyEnd = start + 1 + (int) code.getLiteral().chars().filter(each -> each == '\n').count();
    boolean quarto = opening.group(2) != null;
    String words = QUOTED.matcher(opening.group(4)).replaceAll("=_");
    boolean example =
        EXAMPLE_WORD.matcher(words).find()
            || (quarto && NOT_EVALUATED.matcher(words + "\n" + code.getLiteral()).find());
    return Optional.of(
        new Landmark(
            example ? Kind.EXAMPLE : Kind.CODE,
            start,
            bodyEnd,
            code.getClosingFenceLength() == null ? bodyEnd : bodyEnd + 1,
            opening.group(1),
            language,
            quarto
                ? opening.group(4).replaceFirst("}", " ").replaceFirst("^,", " ")
                : opening.group(4)));
  }

  private static boolean isParagraph(String language, String attributes) {
    return FenceLanguage.isRunnable(language) || OWN_ATTRIBUTE.matcher(attributes).find();
  }
}
