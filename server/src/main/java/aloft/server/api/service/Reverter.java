package aloft.server.api.service;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.Revert;
import aloft.server.notes.notebook.NoteOwner;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes notes back to their revisions for one user, who has been let in as a writer. */
public record Reverter(Services services, String user) {

  /** The whole note or one paragraph. The present state becomes a revision first. */
  public void revert(NoteId noteId, String revisionId, @Nullable ParagraphId only) {
    NoteOwner owner = services.notebook().owner(noteId);
    Note present = owner.note();
    Note copy = NoteJson.copy(present, present.path());
    Note earlier = services.revisions().read(noteId, revisionId, copy.at(noteId, present.path()));
    List<Paragraph> restored =
        only == null ? earlier.paragraphs() : List.of(earlier.paragraph(only));
    services.revisions().save(noteId, "Before restoring " + revisionId.substring(0, 7), user);
    Map<ParagraphId, List<Output>> outputs =
        copy.paragraphs().stream().collect(toMap(Paragraph::id, Paragraph::outputs));
    Set<ParagraphId> same =
        restored.stream()
            .filter(paragraph -> outputs.containsKey(paragraph.id()))
            .filter(
                paragraph ->
                    Output.same(paragraph.outputs(), requireNonNull(outputs.get(paragraph.id()))))
            .map(Paragraph::id)
            .collect(toSet());
    if (restored.stream().anyMatch(each -> !same.contains(each.id()) && hasScripts(each))) {
      // Whoever trusts the note now may never have seen that HTML.
      services.permissions().trust.withdraw(noteId);
    }
    owner.apply(new Revert(present, earlier, only, same), user);
  }

  private static boolean hasScripts(Paragraph paragraph) {
    return paragraph.outputs().stream()
        .map(Output::load)
        .anyMatch(
            output ->
                output.standard() instanceof Output.Html
                    || output instanceof Output.Angular
                    || (output instanceof Output.Bundle bundle && bundle.figure() != null));
  }
}
