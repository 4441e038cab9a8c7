package aloft.server.notes.files;

import aloft.server.notes.files.FileNames.Claim;
import aloft.server.notes.model.NoteFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Guesses which of several files with one id is the original, when no record says so. */
final class LikelyOriginal {
  private LikelyOriginal() {}

  /**
   * The original's content agrees with its name. Of several such files it is the one that was
   * edited last, and of identical ones it is the one that has been in its place for longest.
   */
  static Claim among(List<Claim> rivals) {
    List<Claim> agreeing =
        rivals.stream()
            .filter(each -> NoteLabel.of(each.location()).equals(expectedLabel(each)))
            .toList();
    if (agreeing.isEmpty()) {
      return Collections.min(rivals, Comparator.comparing(Claim::location));
    }
    Claim newest = Collections.max(agreeing, Comparator.comparing(each -> each.seen().modified()));
    return agreeing.stream()
        .filter(each -> hasSameContent(each, newest))
        .min(Comparator.comparing(LikelyOriginal::inodeChanged).thenComparing(Claim::location))
        .orElse(newest);
  }

  private static NoteLabel expectedLabel(Claim claim) {
    boolean hasName = NoteFormat.of(claim.location()) != NoteFormat.TEXT;
    return new NoteLabel(hasName ? claim.path().name() : "", claim.id());
  }

  private static boolean hasSameContent(Claim one, Claim other) {
    try {
      return Files.mismatch(one.location(), other.location()) < 0;
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** Unlike the time of modification, this one cannot be copied. */
  private static FileTime inodeChanged(Claim claim) {
    try {
      return (FileTime) Files.getAttribute(claim.location(), "unix:ctime");
    } catch (IOException gone) {
      return FileTime.fromMillis(Long.MAX_VALUE);
    }
  }
}
