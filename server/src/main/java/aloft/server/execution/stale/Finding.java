package aloft.server.execution.stale;

import static java.util.stream.Collectors.joining;

import aloft.server.execution.stale.Mark.Phrase;
import aloft.server.execution.stale.Mark.PhraseKind;
import aloft.server.execution.stale.Mark.StaleCause;
import aloft.server.execution.stale.Mark.StaleReason;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing that is wrong with a paragraph, which any number of its names may share. */
record Finding(StaleCause cause, @Nullable Node source) {
  private static final int MAX_NAMES_SAID = 3;

  /** The names stand in place of {@code $}, and the source in place of {@code @}. */
  private String sentence(List<String> names) {
    // A permanent function is stored as a table is, but nobody writes to it.
    boolean stored =
        names.stream().allMatch(name -> NameKind.of(name).isStored() && !name.endsWith("()"));
    return switch (cause) {
      case EDITED -> "Edited since it ran";
      case INCLUDED_EDITED -> "A note that it includes has changed since it ran";
      case FORM_CHANGED ->
          names.size() == 1 ? "The form $ has changed" : "The forms $ have changed";
      case DEFINED_AGAIN, SHADOWED -> "Uses $, which @ " + (stored ? "wrote to" : "defined again");
      case NO_LONGER_DEFINED -> "Uses $, which @ no longer defines";
      case SOURCE_DELETED -> "Uses $ from a paragraph that was deleted";
      case SOURCE_FAILED -> "Uses $ from @, whose last run did not finish";
      case SOURCE_EDITED -> "Uses $ from @, which has been edited";
      case SOURCE_STALE -> "Uses $ from @, which is stale";
      case OUT_OF_ORDER -> "Did not get $ from @, as it would in a run of the whole note";
      case RESTORED -> "Restored from a revision, but the session still has the $ of a later run";
      case REPEATED -> "Ran on the $ that its own earlier run left, and not that of @";
    };
  }

  StaleReason about(List<String> names) {
    List<String> bare =
        cause == StaleCause.FORM_CHANGED
            ? names
            : names.stream().map(NameKind::bare).distinct().sorted().toList();
    List<Phrase> phrases = new ArrayList<>();
    for (String part : sentence(names).split("(?=[$@])|(?<=[$@])", 0)) {
      if (part.equals("$")) {
        list(bare, phrases);
      } else if (part.equals("@") && source != null) {
        phrases.add(new Phrase(PhraseKind.SOURCE, source.label()));
      } else {
        phrases.add(new Phrase(PhraseKind.WORDS, part));
      }
    }
    String text =
        phrases.stream()
            .map(each -> each.kind() == PhraseKind.NAME ? "`" + each.text() + "`" : each.text())
            .collect(joining());
    return new StaleReason(cause, bare, source == null ? null : source.id(), text, phrases);
  }

  private static void list(List<String> names, List<Phrase> phrases) {
    int said = Math.min(names.size(), MAX_NAMES_SAID);
    for (int index = 0; index < said; index++) {
      if (index > 0) {
        phrases.add(new Phrase(PhraseKind.WORDS, index == names.size() - 1 ? " and " : ", "));
      }
      phrases.add(new Phrase(PhraseKind.NAME, names.get(index)));
    }
    if (said < names.size()) {
      phrases.add(new Phrase(PhraseKind.WORDS, " and " + (names.size() - said) + " more"));
    }
  }
}
