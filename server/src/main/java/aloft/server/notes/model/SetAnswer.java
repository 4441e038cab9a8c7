package aloft.server.notes.model;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.NOT_FOUND;

import aloft.api.Form;
import org.jspecify.annotations.Nullable;

/** Fills in a paragraph's form, or with no paragraph the note's. */
public record SetAnswer(@Nullable ParagraphId paragraphId, String name, Answer answer)
    implements Operation {
  @Override
  public Outcome applyTo(Note note) {
    Forms forms = note.forms(paragraphId);
    Form field =
        forms
            .field(name)
            .orElseThrow(
                () -> NOT_FOUND.because("There is no longer a form named '" + name + "'."));
    String objection = field.objectionTo(answer.values()).orElse(null);
    if (objection != null) {
      throw BAD_REQUEST.because(objection);
    }
    return Outcome.of(note).withForms(paragraphId, forms.filledIn(name, answer));
  }
}
