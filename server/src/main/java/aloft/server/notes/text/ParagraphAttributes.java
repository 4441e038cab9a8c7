package aloft.server.notes.text;

import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;

/** A paragraph's title, layout, charts and form values as one line, for other text formats. */
public final class ParagraphAttributes {
  private ParagraphAttributes() {}

  /** Empty if the paragraph differs from the defaults in nothing. */
  public static String of(Paragraph paragraph) {
    return new BlockContent(
            "",
            paragraph.text(),
            paragraph.display(),
            paragraph.views(),
            paragraph.forms().entered())
        .attributes()
        .toString()
        .strip();
  }

  /** Returns a paragraph with these attributes. */
  public static Paragraph applyTo(ParagraphId id, String text, String attributes) {
    return TextReader.newParagraph(BlockContent.read(text, Attributes.parse(attributes)), id);
  }
}
