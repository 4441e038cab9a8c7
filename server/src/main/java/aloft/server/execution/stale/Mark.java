package aloft.server.execution.stale;

import aloft.server.notes.model.ParagraphId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a paragraph's result may not be what its note now gives.
 *
 * @param quiet whether it calls for little attention: Markdown, or a run that was only out of order
 */
public record Mark(ParagraphId paragraphId, boolean quiet, List<StaleReason> reasons) {

  public enum StaleCause {
    EDITED,
    /** A note that it includes with {@code %run} has other code now. */
    INCLUDED_EDITED,
    FORM_CHANGED,
    DEFINED_AGAIN,
    NO_LONGER_DEFINED,
    SOURCE_DELETED,
    SOURCE_FAILED,
    SOURCE_EDITED,
    SOURCE_STALE,
    /** Not by its provider, so its result stands, but a run of it alone would see another value. */
    SHADOWED,
    /** The name came from elsewhere than its provider. */
    OUT_OF_ORDER,
    /** It built on its own earlier run, as when {@code x += 1} runs twice. */
    REPEATED,
    /** Its result is a revision's and stands, but the session has a later run's values. */
    RESTORED;

    boolean isQuiet() {
      return this == RESTORED || this == SHADOWED || this == OUT_OF_ORDER || this == REPEATED;
    }
  }

  /**
   * One reason, for programs and in words.
   *
   * @param source the paragraph that is the cause, if another is
   * @param text all of the phrases, with backquotes around names
   */
  public record StaleReason(
      StaleCause cause,
      List<String> names,
      @Nullable ParagraphId source,
      String text,
      List<Phrase> phrases) {}

  public record Phrase(PhraseKind kind, String text) {}

  public enum PhraseKind {
    WORDS,
    NAME,
    /** What the reason's source is called. */
    SOURCE
  }
}
