package aloft.server.notes.text;

import static java.util.stream.Collectors.groupingBy;

import aloft.server.notes.model.Paragraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Works out which of a note's paragraphs each block of a file is. An id decides where a block has
 * one. The others are matched by equal text, then by similar text, and last by their place.
 */
final class ParagraphMatcher {
  static final int NONE = -1;

  /** Past this many pairs, comparing their words would take noticeable time. */
  private static final int MAX_COMPARISONS = 40_000;

  private static final double MIN_SIMILARITY = 0.5;

  private record Pair(int block, int paragraph, double similarity) {}

  private final List<BlockContent> blocks;
  private final List<Paragraph> paragraphs;

  /** Blocks that have an id, and so are matched in no other way. */
  private final BitSet named = new BitSet();

  private final BitSet taken = new BitSet();
  private final int[] matches;

  private ParagraphMatcher(List<BlockContent> blocks, List<Paragraph> paragraphs) {
    this.blocks = blocks;
    this.paragraphs = paragraphs;
    matches = new int[blocks.size()];
    Arrays.fill(matches, NONE);
  }

  /** Returns the index of each block's paragraph, or {@link #NONE}. */
  static int[] match(List<BlockContent> blocks, List<Paragraph> paragraphs) {
    ParagraphMatcher matcher = new ParagraphMatcher(blocks, paragraphs);
    matcher.byId();
    matcher.byEqualText(true);
    matcher.byNeighbour(1, String::equals);
    matcher.byNeighbour(-1, String::equals);
    matcher.byEqualText(false);
    matcher.bySimilarText();
    matcher.byNeighbour(1, (one, other) -> Prose.isMarkdown(one) == Prose.isMarkdown(other));
    return matcher.matches;
  }

  private void pair(int block, int paragraph) {
    matches[block] = paragraph;
    taken.set(paragraph);
  }

  private boolean isOpen(int block) {
    return matches[block] == NONE && !named.get(block);
  }

  private List<Integer> openBlocks() {
    return IntStream.range(0, blocks.size()).filter(this::isOpen).boxed().toList();
  }

  private List<Integer> openParagraphs() {
    return IntStream.range(0, paragraphs.size()).filter(each -> !taken.get(each)).boxed().toList();
  }

  /** A block that was copied has its original's id. The one whose text is unchanged keeps it. */
  private void byId() {
    Map<String, List<Integer>> byId =
        openBlocks().stream().collect(groupingBy(block -> blocks.get(block).id()));
    byId.remove("");
    for (int index = 0; index < paragraphs.size(); index++) {
      Paragraph paragraph = paragraphs.get(index);
      List<Integer> claims = byId.remove(paragraph.id().value());
      if (claims != null) {
        pair(
            claims.stream()
                .filter(block -> blocks.get(block).text().equals(paragraph.text()))
                .findFirst()
                .orElse(claims.get(0)),
            index);
      }
    }
    byId.values().forEach(claims -> named.set(claims.get(0)));
  }

  private void byEqualText(boolean onlyUnique) {
    Map<String, List<Integer>> byText =
        openParagraphs().stream().collect(groupingBy(each -> paragraphs.get(each).text()));
    openBlocks().stream()
        .collect(groupingBy(block -> blocks.get(block).text()))
        .forEach(
            (text, these) -> {
              List<Integer> those = byText.getOrDefault(text, List.of());
              if (!onlyUnique || (these.size() == 1 && those.size() == 1)) {
                IntStream.range(0, Math.min(these.size(), those.size()))
                    .forEach(index -> pair(these.get(index), those.get(index)));
              }
            });
  }

  /** Extends each match to the next block and paragraph in the direction, if their texts fit. */
  private void byNeighbour(int step, BiPredicate<String, String> fit) {
    int candidate = step > 0 ? 0 : paragraphs.size() - 1;
    for (int block = step > 0 ? 0 : blocks.size() - 1;
        block >= 0 && block < blocks.size();
        block += step) {
      if (isOpen(block)
          && candidate >= 0
          && candidate < paragraphs.size()
          && !taken.get(candidate)
          && fit.test(blocks.get(block).text(), paragraphs.get(candidate).text())) {
        pair(block, candidate);
      }
      candidate = matches[block] == NONE ? NONE : matches[block] + step;
    }
  }

  private void bySimilarText() {
    List<Integer> these = openBlocks();
    List<Integer> those = openParagraphs();
    if (these.isEmpty() || (long) these.size() * those.size() > MAX_COMPARISONS) {
      return;
    }
    List<Set<String>> theirWords =
        those.stream().map(each -> wordsOf(paragraphs.get(each).text())).toList();
    List<Pair> pairs = new ArrayList<>();
    for (int block : these) {
      Set<String> words = wordsOf(blocks.get(block).text());
      for (int index = 0; index < those.size(); index++) {
        Set<String> others = theirWords.get(index);
        double shared = (double) words.stream().filter(others::contains).count();
        pairs.add(new Pair(block, those.get(index), 2 * shared / (words.size() + others.size())));
      }
    }
    pairs.removeIf(pair -> pair.similarity <= MIN_SIMILARITY);
    pairs.sort(Comparator.comparingDouble(Pair::similarity).reversed());
    for (Pair pair : pairs) {
      if (isOpen(pair.block) && !taken.get(pair.paragraph)) {
        pair(pair.block, pair.paragraph);
      }
    }
  }

  private static Set<String> wordsOf(String text) {
    return new HashSet<>(Arrays.asList(text.strip().split("[^\\p{L}\\p{N}_%]+", -1)));
  }
}
