/**
 * Reads and writes notes as Markdown files, which hold what people wrote and nothing that a run
 * produced. {@link aloft.server.notes.text.TextDocument} is a parsed file. The writer keeps the
 * spelling of the file that it replaces, so that an edit changes only its own lines.
 */
@NullMarked
package aloft.server.notes.text;

import org.jspecify.annotations.NullMarked;
