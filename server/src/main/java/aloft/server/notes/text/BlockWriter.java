package aloft.server.notes.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Spells one paragraph as prose or as a fenced block, as much like its earlier block as it can. */
record BlockWriter(FenceLanguage languages, BlockContent content, Optional<Block> earlier) {
  private static final String BARE_COMMENT = "<!-- aloft -->";
  private static final Pattern FENCE = Pattern.compile("(?md)^[ \\t]*+(`{3,}+|~{3,}+)");

  /** Returns nothing for code, and for Markdown that a reader would not find the end of. */
  Optional<List<String>> asProse(boolean afterProse) {
    String prefix = Prose.prefixOf(content.text());
    String body = Prose.bodyOf(content.text());
    if (prefix.isEmpty() || body.isBlank()) {
      return Optional.empty();
    }
    List<String> lines = new ArrayList<>(List.of(body.split("\n", -1)));
    List<String> followed = new ArrayList<>(lines);
    followed.addAll(List.of("", BARE_COMMENT));
    List<Landmark> comments = new ArrayList<>();
    for (Landmark landmark : Landmark.allIn(followed)) {
      if (landmark.kind() == Landmark.Kind.COMMENT) {
        comments.add(landmark);
      } else if (landmark.kind() == Landmark.Kind.CODE
          || lines.get(landmark.start()).endsWith(Landmark.EXAMPLE_MARK)) {
        lines.set(landmark.start(), lines.get(landmark.start()) + Landmark.EXAMPLE_MARK);
      }
    }
    if (comments.isEmpty() || comments.get(0).start() < lines.size()) {
      return Optional.empty();
    }
    Attributes attributes = content.attributes();
    attributes.putUnless("prefix", prefix, Prose.PREFIX);
    Optional<Block> prose = earlier.filter(Block::isProse);
    String words = attributes + prose.map(Block::foreign).orElse("");
    List<String> head =
        prose
            .filter(this::hasSameAttributes)
            .filter(block -> Prose.prefixOf(block.content().text()).equals(prefix))
            .map(Block::head)
            .orElse(words.isEmpty() ? List.of() : List.of("<!-- aloft" + words + " -->"));
    lines.addAll(0, separated(head, afterProse));
    return Optional.of(lines);
  }

  /** Two paragraphs of prose need a comment between them. */
  static List<String> separated(List<String> head, boolean afterProse) {
    return head.isEmpty() && afterProse ? List.of(BARE_COMMENT) : head;
  }

  private boolean hasSameAttributes(Block block) {
    return block.content().attributes().toString().equals(content.attributes().toString());
  }

  List<String> asCode() {
    String text = content.text();
    Optional<Block> code = earlier.filter(block -> !block.isProse());
    String language =
        code.map(Block::language)
            .filter(given -> languages.suits(given, text))
            .orElse(languages.of(text));
    String implied = languages.impliedBy(language);
    boolean showsPrefix =
        code.filter(block -> (String.join("\n", block.body()) + "\n").startsWith(implied))
            .isPresent();
    String body = text;
    if (!showsPrefix
        && text.startsWith(implied)
        && languages.toText(language, text.substring(implied.length())).equals(text)) {
      body = text.substring(implied.length());
    }
    Attributes attributes = content.attributes();
    boolean isPlain =
        languages.toText(language, body).equals(text)
            && (FenceLanguage.isRunnable(language) || !content.id().isEmpty());
    if (!isPlain) {
      attributes.put("prefix", "");
    }
    List<String> lines =
        new ArrayList<>(body.isEmpty() ? List.of() : List.of(body.split("\n", -1)));
    List<String> inside = FENCE.matcher(body).results().map(fence -> fence.group(1)).toList();
    Optional<Block> fitting =
        code.filter(block -> isPlain && block.language().equals(language))
            .filter(this::hasSameAttributes)
            .filter(block -> !String.join("", block.head()).contains("prefix="))
            .filter(block -> !block.foot().isEmpty())
            .filter(block -> inside.stream().noneMatch(fence -> fence.startsWith(block.fence())));
    String fence = "`".repeat(inside.stream().mapToInt(String::length).max().orElse(2) + 1);
    String opening = fence + language + attributes + code.map(Block::foreign).orElse("");
    String indent =
        fitting
            .map(block -> block.head().get(block.head().size() - 1).replaceFirst("(?s)[`~].*", ""))
            .orElse("");
    lines.replaceAll(line -> line.isEmpty() ? line : indent + line);
    lines.addAll(0, fitting.map(Block::head).orElse(List.of(opening)));
    lines.addAll(fitting.map(Block::foot).orElse(List.of(fence)));
    return lines;
  }
}
