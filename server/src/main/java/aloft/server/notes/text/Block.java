package aloft.server.notes.text;

import java.util.List;

/**
 * One paragraph in a file, with its spelling there.
 *
 * @param gap the blank lines before it
 * @param head the lines before its body: a fence or a comment with attributes, or none
 * @param foot the closing fence, or no line for prose
 * @param fence the characters that open a code block, which are empty for prose
 * @param foreign the attributes that Aloft does not know, each after a space
 */
record Block(
    BlockContent content,
    List<String> gap,
    List<String> head,
    List<String> body,
    List<String> foot,
    String fence,
    String language,
    String foreign) {
  boolean isProse() {
    return fence.isEmpty();
  }
}
