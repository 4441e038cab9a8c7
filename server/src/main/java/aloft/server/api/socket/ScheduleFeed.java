package aloft.server.api.socket;

import aloft.server.access.auth.Level;
import aloft.server.api.service.Services;
import aloft.server.execution.schedule.ScheduleInfo;
import aloft.server.execution.schedule.Schedules;
import aloft.server.notes.model.NoteId;
import aloft.server.platform.ApiException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells a page about schedules, when what it shows has changed. Each returns what stops that. */
final class ScheduleFeed {
  private ScheduleFeed() {}

  static Runnable ofAll(Services services, String user, Consumer<Message> send) {
    Schedules schedules = services.schedules();
    return follow(schedules, null, () -> new Message.ScheduleList(schedules.all(user)), send);
  }

  static Runnable ofProblems(Services services, String user, Consumer<Message> send) {
    Schedules schedules = services.schedules();
    Supplier<Message> latest =
        () ->
            new Message.ScheduleProblems(
                schedules.all(user).stream().filter(ScheduleInfo::needsAttention).toList());
    return follow(schedules, new Message.ScheduleProblems(List.of()), latest, send);
  }

  static Runnable ofNote(Services services, String user, NoteId noteId, Consumer<Message> send) {
    Schedules schedules = services.schedules();
    Message nothing = new Message.NoteSchedule(noteId, null, List.of());
    Supplier<Message> latest =
        () -> {
          try {
            return services.permissions().level(user, noteId).includes(Level.READ)
                ? new Message.NoteSchedule(
                    noteId, schedules.of(noteId, user).orElse(null), schedules.history.of(noteId))
                : nothing;
          } catch (ApiException gone) {
            return nothing;
          }
        };
    return follow(schedules, nothing, latest, send);
  }

  private static Runnable follow(
      Schedules schedules,
      @Nullable Message known,
      Supplier<Message> latest,
      Consumer<Message> send) {
    AtomicReference<@Nullable Message> sent = new AtomicReference<>(known);
    return schedules.listeners.add(
        () -> {
          Message message = latest.get();
          if (!message.equals(sent.getAndSet(message))) {
            send.accept(message);
          }
        });
  }
}
