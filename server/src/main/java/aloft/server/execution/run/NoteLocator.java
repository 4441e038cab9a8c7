package aloft.server.execution.run;

import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.NoteSummary;
import aloft.server.notes.notebook.Notebook;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the note that a path in another note's code means. It checks nobody's rights. */
public interface NoteLocator {
  /** The path is absolute, or relative to the folder of the note that has it. */
  Optional<NoteId> locate(NoteId from, String path);

  /** Says where the note was looked for, to someone who has not found it. */
  String describeMiss(NoteId from, String path);

  /** Finds notes by their paths in the notebook. */
  record InNotebook(Notebook notebook) implements NoteLocator {
    @Override
    public Optional<NoteId> locate(NoteId from, String path) {
      String absolute = absolute(from, path);
      // An imported note has lost its file's extension.
      return Stream.of(absolute, absolute.replaceFirst("(?i)\\.(zpln|ipynb|md|py|scala|sql)$", ""))
          .flatMap(each -> notebook.at(new NotePath(each)).stream())
          .map(NoteSummary::id)
          .findFirst();
    }

    @Override
    public String describeMiss(NoteId from, String path) {
      return "No such note: %s. Check the path, and that the note is shared with you."
          .formatted(absolute(from, path));
    }

    private String absolute(NoteId from, String path) {
      String whole =
          path.startsWith("/") ? path : notebook.owner(from).summary().path() + "/../" + path;
      Deque<String> parts = new ArrayDeque<>();
      for (String part : whole.split("/", -1)) {
        if (part.equals("..")) {
          parts.pollLast();
        } else if (!part.isBlank() && !part.equals(".")) {
          parts.addLast(part.strip());
        }
      }
      return "/" + String.join("/", parts);
    }
  }
}
