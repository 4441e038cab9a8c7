package aloft.server.run;

import aloft.protocol.Agreed;
import aloft.server.note.NoteId;
import java.io.IOException;
import java.io.Writer;
import java.util.Locale;
import org.slf4j.LoggerFactory;

/** Writes one flood of printed text to its file, up to the limit. */
final class WholeText {
  private String id = "";
  private Writer writer = Writer.nullWriter();
  private long room = Agreed.PRINTED_WHOLE;

  WholeText(WholeTexts files, NoteId noteId) {
    attempt(
        () -> {
          WholeTexts.Draft draft = files.create(noteId);
          id = draft.id();
          writer = draft.writer();
        });
  }

  /** Empty if the file could not be written, since part of it must not pass for the whole. */
  String id() {
    return id;
  }

  void append(String text) {
    if (room > 0) {
      attempt(() -> writer.write(text));
      room -= text.length();
      if (room <= 0) {
        stopShort();
      }
    }
  }

  void stopShort() {
    attempt(
        () ->
            writer.write(
                String.format(
                    Locale.ROOT,
                    "\n[Only the first %,d characters are kept. Any others were omitted.]\n",
                    Agreed.PRINTED_WHOLE)));
    close();
  }

  void flush() {
    attempt(writer::flush);
  }

  void close() {
    attempt(writer::close);
    writer = Writer.nullWriter();
    room = 0;
  }

  private interface Writing {
    void run() throws IOException;
  }

  private void attempt(Writing writing) {
    try {
      writing.run();
    } catch (IOException failure) {
      if (!id.isEmpty()) {
        LoggerFactory.getLogger(getClass()).warn("Cannot keep a long output: {}", failure + "");
      }
      id = "";
      room = 0;
    }
  }
}
