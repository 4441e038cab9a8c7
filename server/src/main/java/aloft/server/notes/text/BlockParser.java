package aloft.server.notes.text;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static java.util.stream.Collectors.joining;

import aloft.server.notes.model.Paragraph;
import aloft.server.platform.ApiException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Divides the Markdown after a file's front matter into paragraphs. */
final class BlockParser {
  private final List<String> lines;
  private final int linesAbove;
  private final FenceLanguage languages;
  private final List<Block> blocks = new ArrayList<>();
  private final Set<Integer> examples = new HashSet<>();

  /** The first line that belongs to no block yet. */
  private int next;

  /** The comment that starts the next block, if there is one. */
  private @Nullable Landmark comment;

  BlockParser(List<String> lines, int linesAbove, FenceLanguage languages) {
    this.lines = lines;
    this.linesAbove = linesAbove;
    this.languages = languages;
    for (Landmark landmark : Landmark.allIn(lines)) {
      if (landmark.kind() == Landmark.Kind.EXAMPLE) {
        examples.add(landmark.start());
        continue;
      }
      addProseBefore(landmark.start());
      if (landmark.kind() == Landmark.Kind.CODE) {
        addCode(landmark);
      } else {
        comment = landmark;
      }
    }
    addProseBefore(lines.size());
  }

  List<Block> blocks() {
    return blocks;
  }

  /** Returns the lines after the last block, which hold no paragraph. */
  List<String> tail() {
    return lines.subList(next, lines.size());
  }

  /** One blank line separates two blocks. Any others belong to the prose, which keeps them. */
  private void addProseBefore(int limit) {
    int start = comment == null ? next : comment.end();
    if (lines.subList(start, limit).stream().allMatch(String::isBlank)) {
      return;
    }
    start += comment == null && lines.get(start).isBlank() ? 1 : 0;
    int end = limit < lines.size() && lines.get(limit - 1).isBlank() ? limit - 1 : limit;
    String body = IntStream.range(start, end).mapToObj(this::proseLine).collect(joining("\n"));
    add(
        new Landmark(Landmark.Kind.COMMENT, start, end, end, "", "", ""),
        start,
        attributes -> attributes.take("prefix").orElse(Prose.PREFIX) + body);
  }

  private String proseLine(int index) {
    String line = lines.get(index);
    return examples.contains(index) && line.endsWith(Landmark.EXAMPLE_MARK)
        ? line.substring(0, line.length() - Landmark.EXAMPLE_MARK.length())
        : line;
  }

  private void addCode(Landmark code) {
    int indent = lines.get(code.start()).indexOf(code.fence());
    Pattern indentation = Pattern.compile("^ {0," + indent + "}");
    String body =
        lines.subList(code.start() + 1, code.bodyEnd()).stream()
            .map(line -> indent == 0 ? line : indentation.matcher(line).replaceFirst(""))
            .collect(joining("\n"));
    add(
        code,
        code.start() + 1,
        attributes ->
            attributes
                .take("prefix")
                .map(prefix -> prefix + body)
                .orElseGet(() -> languages.toText(code.language(), body)));
  }

  private void add(Landmark place, int bodyStart, Function<Attributes, String> text) {
    int start = comment == null ? place.start() : comment.start();
    try {
      Attributes attributes =
          Attributes.parse((comment == null ? "" : comment.attributes()) + place.attributes());
      BlockContent content =
          BlockContent.read(Paragraph.withLineFeeds(text.apply(attributes)), attributes);
      blocks.add(
          new Block(
              content,
              lines.subList(next, start),
              lines.subList(start, bodyStart),
              lines.subList(bodyStart, place.bodyEnd()),
              lines.subList(place.bodyEnd(), place.end()),
              place.fence(),
              place.language(),
              attributes.toString()));
    } catch (ApiException invalid) {
      throw BAD_REQUEST.because(
          "Line %d: %s".formatted(linesAbove + start + 1, invalid.getMessage()));
    }
    next = place.end();
    comment = null;
  }
}
