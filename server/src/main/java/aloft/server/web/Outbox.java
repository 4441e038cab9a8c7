package aloft.server.web;

import aloft.server.common.Json;
import aloft.server.common.Threads;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;

/**
 * Sends to one browser without ever waiting for it. One that stops reading is disconnected, and
 * catches up when it connects again.
 */
final class Outbox {
  private static final long MAX_UNSENT_CHARACTERS = 32 << 20;

  private final Session session;
  private final AtomicLong unsent = new AtomicLong();

  Outbox(Session session) {
    this.session = session;
  }

  void send(Message message) {
    // Once over the limit the count stays there, so no later message can hide the gap.
    if (unsent.get() > MAX_UNSENT_CHARACTERS) {
      unsent.set(Long.MAX_VALUE / 2);
      Threads.BACKGROUND.execute(session::disconnect);
      return;
    }
    String json = Json.MAPPER.writeValueAsString(message);
    long backlog = Math.min(json.length(), MAX_UNSENT_CHARACTERS / 8);
    unsent.addAndGet(backlog);
    session.sendText(json, Callback.from(() -> unsent.addAndGet(-backlog), closed -> {}));
  }
}
