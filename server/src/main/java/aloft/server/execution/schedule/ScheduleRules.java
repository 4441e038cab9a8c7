package aloft.server.execution.schedule;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.access.auth.Level;
import aloft.server.access.auth.Permissions;
import aloft.server.notes.model.AllAnswers;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.NoteSummary;
import aloft.server.notes.model.Timing;
import aloft.server.notes.notebook.Notebook;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Says what a schedule may be set to, and when one that is on has to be paused. */
record ScheduleRules(
    Notebook notebook, Permissions permissions, ScheduleStore store, AlarmClock alarm) {
  private static final int UPCOMING = 5;
  private static final int MAX_RETRIES = 20;
  private static final int MAX_RETRY_DELAY_SECONDS = 86_400;

  /** Refuses a timing that is not valid, or that would never fire. */
  List<Long> upcoming(Timing timing) {
    if (timing.limitSeconds() < 0) {
      throw BAD_REQUEST.because("A time limit cannot be negative. Give 0 for none.");
    } else if (timing.retries() < 0 || timing.retries() > MAX_RETRIES) {
      throw BAD_REQUEST.because("\"retries\" has to be from 0 to 20.");
    } else if (timing.retryDelaySeconds() < 0
        || timing.retryDelaySeconds() > MAX_RETRY_DELAY_SECONDS) {
      throw BAD_REQUEST.because("\"retryDelaySeconds\" has to be from 0 to 86400, which is a day.");
    }
    RunInput unused = RunInput.of(alarm.now(), timing.zone(), timing.params(), false);
    if (timing.cron().isEmpty() && !timing.after().isEmpty()) {
      return List.of();
    }
    List<Long> firings = new Cron(timing).after(alarm.now()).limit(UPCOMING).toList();
    if (firings.isEmpty()) {
      throw BAD_REQUEST.because("That cron expression names no time in the future.");
    }
    return firings;
  }

  /** Parameters are saved where the note's readers can see them. */
  static void refusePasswords(Note note, Set<String> paramNames) {
    for (String name : paramNames) {
      if (AllAnswers.formsOf(note).anyMatch(forms -> forms.hasPassword(name))) {
        throw BAD_REQUEST.because(
            "'%s' is a password form, and the note's readers can see parameters. Use a credential."
                .formatted(name));
      }
    }
  }

  /** Refuses to follow a note that the user may not read, or that itself follows this one. */
  void checkAfter(NoteId noteId, Timing timing, String user) {
    if (timing.after().isEmpty()) {
      return;
    } else if (readablePath(timing.after(), user).isEmpty()) {
      throw BAD_REQUEST.because("\"after\" has to be the id of a note that you may read.");
    }
    // Schedules that came in files may form a cycle among themselves.
    Set<String> seen = new HashSet<>();
    for (String id = timing.after(); !id.isEmpty() && seen.add(id); id = followedBy(id)) {
      if (id.equals(noteId.value())) {
        throw BAD_REQUEST.because(
            "That would make a cycle, in which this note runs after itself. Choose another note.");
      }
    }
  }

  private String followedBy(String noteId) {
    return store.find(new NoteId(noteId)).map(schedule -> schedule.timing().after()).orElse("");
  }

  Optional<NotePath> readablePath(String noteId, String user) {
    return notebook
        .find(new NoteId(noteId))
        .filter(owner -> permissions.level(user, new NoteId(noteId)).includes(Level.READ))
        .map(owner -> owner.summary().path());
  }

  static String userRemoved(String user) {
    return "It ran as " + user + ", who has been removed.";
  }

  /** Why a schedule that is on cannot run for now, or empty. It goes on once the cause is gone. */
  String obstacle(NoteSummary note, Schedule schedule) {
    Timing timing = schedule.timing();
    if (permissions.isSuspended(schedule.user())) {
      return "Its firings are skipped while the account of " + schedule.user() + " is suspended.";
    } else if (!note.damage().isEmpty()) {
      return "Its firings are skipped while the note's file cannot be read.";
    } else if (timing.cron().isEmpty()
        && notebook
            .find(new NoteId(timing.after()))
            .filter(owner -> !owner.summary().path().isInTrash())
            .isEmpty()) {
      return "The note that it runs after is in the trash, or its file is gone.";
    }
    return "";
  }

  /** A suspension is no such reason, since it may end by itself. */
  Optional<String> reasonToPause(NoteId noteId, Schedule schedule) {
    String user = schedule.user();
    String after = schedule.timing().after();
    if (permissions.hasLost(user, noteId, Level.RUN)) {
      return Optional.of(
          permissions.isKnown(user)
              ? "It ran as " + user + ", who may no longer run the note."
              : userRemoved(user));
    } else if (!after.isEmpty() && permissions.hasLost(user, new NoteId(after), Level.READ)) {
      return Optional.of(
          "It ran as %s, who may no longer read the note that it runs after.".formatted(user));
    }
    return Optional.empty();
  }
}
