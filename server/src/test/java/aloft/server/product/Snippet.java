package aloft.server.product;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A few paragraphs of the differential tests' corpus. In its file, a comment that starts with
 * {@code ==} gives a snippet its title, and a comment of {@code --} starts its next paragraph.
 */
record Snippet(String title, List<String> paragraphs) {
  static List<Snippet> in(String... files) {
    return Stream.of(files)
        .flatMap(file -> Stream.of(read(file).split("(?m)^(//|--) == ", -1)).skip(1))
        .map(text -> text.split("\n", 2))
        .map(
            parts ->
                new Snippet(
                    parts[0],
                    Stream.of(parts[1].split("(?m)^(//|--) --$", -1)).map(String::strip).toList()))
        .toList();
  }

  private static String read(String file) {
    try {
      return Files.readString(Path.of("src/test/resources/differential", file));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
