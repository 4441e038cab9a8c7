package aloft.server.notes.format;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** Collects what an import could not carry over. Each sentence is given once, with its places. */
final class Warnings {
  private static final int MAX_PLACES = 10;

  private final Map<String, SortedSet<Integer>> places = new LinkedHashMap<>();

  /** Adds a sentence about the whole notebook. */
  void add(String sentence) {
    places.putIfAbsent(sentence, new TreeSet<>());
  }

  /** Adds a sentence about one paragraph, whose index counts from 0. */
  void add(int index, String sentence) {
    places.computeIfAbsent(sentence, first -> new TreeSet<>()).add(index + 1);
  }

  List<String> list() {
    return places.entrySet().stream()
        .sorted(
            Comparator.comparingInt(
                each -> each.getValue().isEmpty() ? 0 : each.getValue().first()))
        .map(each -> where(each.getValue()) + each.getKey())
        .toList();
  }

  private static String where(SortedSet<Integer> numbers) {
    if (numbers.isEmpty()) {
      return "";
    }
    return (numbers.size() == 1 ? "Paragraph " : "Paragraphs ")
        + numbers.stream().limit(MAX_PLACES).map(String::valueOf).collect(joining(", "))
        + (numbers.size() > MAX_PLACES ? " and " + (numbers.size() - MAX_PLACES) + " more" : "")
        + ": ";
  }
}
