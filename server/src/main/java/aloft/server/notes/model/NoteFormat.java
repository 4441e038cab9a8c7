package aloft.server.notes.model;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import java.nio.file.Path;
import java.util.Arrays;

/** The kinds of file in which a note can be stored. */
public enum NoteFormat {
  /** Zeppelin's JSON, with the outputs inside. */
  ZPLN(".zpln"),
  /** Markdown, with the outputs in the data folder. */
  TEXT(".md");

  public final String extension;

  NoteFormat(String extension) {
    this.extension = extension;
  }

  public static NoteFormat of(Path file) {
    return file.toString().endsWith(TEXT.extension) ? TEXT : ZPLN;
  }

  /** Returns the file that has this format's extension in place of the given file's own. */
  public Path siblingOf(Path file) {
    String name = String.valueOf(file.getFileName());
    return file.resolveSibling(name.substring(0, name.lastIndexOf('.')) + extension);
  }

  public static NoteFormat named(String name) {
    return Arrays.stream(values())
        .filter(format -> format.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> BAD_REQUEST.because("A note's format has to be text or zpln."));
  }
}
