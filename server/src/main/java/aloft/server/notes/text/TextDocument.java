package aloft.server.notes.text;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.CONTENT_TOO_LARGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.platform.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.stream.Stream;

/** A parsed Markdown file. Any Markdown is one, whether or not it is marked as a note. */
public final class TextDocument {
  public static final int MAX_BYTES = 64 << 20;

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  /** The document of a note that has no file yet. */
  public static final TextDocument EMPTY = new TextDocument("");

  public final String source;
  final FrontMatter frontMatter;
  final List<Block> blocks;
  final List<String> tail;

  public TextDocument(String source) {
    this.source = source;
    List<String> lines = linesOf(source);
    frontMatter = FrontMatter.in(lines);
    int above = frontMatter.lines().size();
    BlockParser parser =
        new BlockParser(
            lines.subList(above, lines.size()),
            above,
            new FenceLanguage(frontMatter.interpreters().defaultSetting()));
    blocks = parser.blocks();
    tail = parser.tail();
  }

  public static TextDocument read(InputStream file) throws IOException {
    return new TextDocument(readText(file));
  }

  /** Refuses a file that is not UTF-8, since writing it back would damage it. */
  public static String readText(InputStream file) throws IOException {
    byte[] bytes = file.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw CONTENT_TOO_LARGE.because(
          "A note that is text can be at most 64 MiB. Keep data in a file and read it.");
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException malformed) {
      throw BAD_REQUEST.because("The file is not in UTF-8. Save it with that encoding.");
    }
  }

  /** Returns the id that the file gives itself, which may be empty. */
  public String id() {
    return Json.text(frontMatter.values(), "id");
  }

  /** Returns the keys and attributes in the file that mean nothing to Aloft. */
  public List<String> foreign() {
    return Stream.concat(frontMatter.foreignKeys().stream(), blocks.stream().map(Block::foreign))
        .map(String::strip)
        .filter(words -> !words.isEmpty())
        .distinct()
        .toList();
  }

  static List<String> linesOf(String source) {
    return source.substring(source.startsWith(BYTE_ORDER_MARK) ? 1 : 0).lines().toList();
  }

  /**
   * Joins lines as this file does, with its byte-order mark, its line ends and its last line end.
   */
  String join(List<String> lines) {
    int firstEnd = source.indexOf('\n');
    String end = firstEnd > 0 && source.charAt(firstEnd - 1) == '\r' ? "\r\n" : "\n";
    return (source.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "")
        + String.join(end, lines)
        + (source.isEmpty() || source.endsWith("\n") ? end : "");
  }

  List<BlockContent> contents() {
    return blocks.stream().map(Block::content).toList();
  }
}
