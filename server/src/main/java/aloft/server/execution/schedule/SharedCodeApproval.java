package aloft.server.execution.schedule;

import static aloft.server.platform.ApiException.Reason.CONFLICT;
import static java.util.stream.Collectors.toMap;

import aloft.server.access.auth.Permissions;
import aloft.server.access.auth.Rights;
import aloft.server.execution.run.Includes;
import aloft.server.execution.run.Includes.Reference;
import aloft.server.execution.run.RunService;
import aloft.server.execution.run.SharedCodeGuard;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.ApiException;
import aloft.server.platform.Listeners;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Documents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Extends {@link ScheduleApproval} to the notes that a scheduled note includes or calls, directly
 * or not. It records which note each of their paths means. The schedule is put on hold if someone
 * else changes one of those notes, or if a path comes to mean a note that others could have
 * written.
 */
final class SharedCodeApproval implements SharedCodeGuard {
  private static final int MAX_COMPUTED_PATHS = 1000;

  /**
   * One path in the code.
   *
   * @param noteId null if there has been no note at the path
   * @param computed whether code has put the path together, so that only a run has shown it
   */
  private record Use(Reference reference, @Nullable NoteId noteId, boolean computed) {}

  private record Uses(List<Use> all) {}

  private final Documents<Uses> stored;
  private final Notebook notebook;
  private final Permissions permissions;
  private final Includes includes;
  private final ScheduleStore schedules;
  private final BiConsumer<NoteId, String> hold;
  private final Listeners background = new Listeners();
  private final Set<NoteId> outdated = ConcurrentHashMap.newKeySet();

  /** When someone else last changed a schedule's shared code. Its runs from before then stop. */
  private final Map<NoteId, Long> changedAt = new ConcurrentHashMap<>();

  SharedCodeApproval(
      Database database,
      RunService runner,
      ScheduleStore schedules,
      BiConsumer<NoteId, String> hold)
      throws IOException {
    stored = new Documents<>(database, "schedule.sharedCode.v1", Uses.class);
    notebook = runner.dispatcher.notebook();
    permissions = runner.dispatcher.permissions();
    includes = runner.includes;
    this.schedules = schedules;
    this.hold = hold;
    background.add(this::reviewOutdated);
    notebook.onEdit(this::editing);
    notebook.listeners.add(() -> stored.all().keySet().forEach(id -> reviewSoon(new NoteId(id))));
  }

  /** Accepts the shared code as it is now. It reads other notes, so no note's lock may be held. */
  synchronized void approve(NoteId scheduled) {
    store(scheduled, presentUses(scheduled));
  }

  private List<Use> usesOf(NoteId scheduled) {
    return stored.find(scheduled.value()).map(Uses::all).orElse(List.of());
  }

  private void store(NoteId scheduled, List<Use> uses) {
    if (uses.isEmpty() && !usesOf(scheduled).isEmpty()) {
      stored.remove(scheduled.value());
    } else if (!Set.copyOf(uses).equals(Set.copyOf(usesOf(scheduled)))) {
      stored.put(scheduled.value(), new Uses(uses));
    }
  }

  private List<Use> presentUses(NoteId scheduled) {
    Map<Reference, Use> uses = new HashMap<>();
    List<NoteId> starts = new ArrayList<>(List.of(scheduled));
    for (Use use : usesOf(scheduled)) {
      if (use.computed && notebook.find(use.reference.from()).isPresent()) {
        Optional<NoteId> found =
            includes.locator.locate(use.reference.from(), use.reference.path());
        uses.put(use.reference, new Use(use.reference, found.orElse(null), true));
        found.ifPresent(starts::add);
      }
    }
    includes
        .references(starts)
        .forEach(
            (reference, found) ->
                uses.putIfAbsent(reference, new Use(reference, found.orElse(null), false)));
    return List.copyOf(uses.values());
  }

  private Optional<String> userOf(NoteId scheduled) {
    return schedules.find(scheduled).map(Schedule::user).filter(user -> !user.isEmpty());
  }

  /** It is called under the edited note's lock, so it reads no other note. */
  private void editing(String editor, Note before, Note after) {
    if (userOf(before.id()).isPresent() && ScheduleApproval.changesCode(before, after)) {
      reviewSoon(before.id());
    }
    stored
        .all()
        .forEach(
            (id, uses) ->
                uses.all.stream()
                    .filter(
                        use -> before.id().equals(use.noteId) && !before.id().value().equals(id))
                    .findFirst()
                    .ifPresent(use -> editingUsed(new NoteId(id), use, editor, before, after)));
  }

  private void editingUsed(NoteId scheduled, Use use, String editor, Note before, Note after) {
    String user = userOf(scheduled).orElse(editor);
    // A called note runs with its saved values, and a writer's value may stand as code.
    if (!ScheduleApproval.changesCode(before, after)
        && ScheduleApproval.values(before).containsAll(ScheduleApproval.values(after))) {
      return;
    } else if (user.equals(editor)) {
      reviewSoon(scheduled);
    } else {
      holdForChange(
          scheduled,
          "%s changed %s, which the note includes or calls, since %s turned it on."
              .formatted(editor.isEmpty() ? "Someone" : editor, use.reference.path(), user));
    }
  }

  private void holdForChange(NoteId scheduled, String reason) {
    changedAt.put(scheduled, System.currentTimeMillis());
    if (schedules.find(scheduled).filter(it -> it.standing() != ScheduleStatus.HELD).isPresent()) {
      hold.accept(scheduled, reason);
    }
  }

  private void reviewSoon(NoteId scheduled) {
    outdated.add(scheduled);
    background.tell();
  }

  private void reviewOutdated() {
    for (NoteId scheduled : List.copyOf(outdated)) {
      outdated.remove(scheduled);
      try {
        review(scheduled);
      } catch (ApiException notStored) {
        // The disk is full, or a note has just gone. The next run reviews it again.
      }
    }
  }

  /** Takes up the paths that the schedule's user has added, and checks what the others mean now. */
  private synchronized void review(NoteId scheduled) {
    String user = userOf(scheduled).orElse(null);
    if (user == null) {
      store(scheduled, List.of());
      changedAt.remove(scheduled);
      return;
    }
    Map<Reference, Use> known =
        usesOf(scheduled).stream().collect(toMap(Use::reference, use -> use));
    List<Use> next = new ArrayList<>();
    for (Use use : presentUses(scheduled)) {
      Use before = known.getOrDefault(use.reference, use);
      if (use.noteId != null
          && !use.noteId.equals(before.noteId)
          && !isPrivateTo(user, use.noteId)) {
        holdForChange(
            scheduled,
            "%s, which the note includes or calls, is another note than when %s turned it on. Check its code."
                .formatted(use.reference.path(), user));
      }
      // A note that is in the trash for a while stays approved.
      next.add(use.noteId == null ? before : use);
    }
    store(scheduled, next);
  }

  private boolean isPrivateTo(String user, NoteId noteId) {
    Rights rights = permissions.of(noteId);
    return rights.owners().equals(List.of(user)) && rights.writers().isEmpty();
  }

  @Override
  public synchronized void admit(
      NoteId root, String user, long askedAt, Reference reference, NoteId used) {
    if (!userOf(root).equals(Optional.of(user))) {
      return;
    }
    review(root);
    List<Use> uses = usesOf(root);
    if (changedAt.getOrDefault(root, 0L) >= askedAt) {
      throw CONFLICT.because(
          "Someone else has changed a note that this run includes or calls. Check its code, and turn the schedule on again.");
    } else if (uses.stream().noneMatch(use -> use.reference.equals(reference))) {
      Stream<Use> newestFirst =
          Stream.concat(Stream.of(new Use(reference, used, true)), uses.stream());
      if (uses.stream().filter(Use::computed).count() >= MAX_COMPUTED_PATHS) {
        throw CONFLICT.because(
            "A schedule can call notes by at most 1,000 paths that its code puts together.");
      }
      store(root, newestFirst.toList());
      review(root);
    }
  }
}
