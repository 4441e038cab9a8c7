package aloft.worker;

import aloft.api.Bundle;
import aloft.api.RunContext;
import aloft.protocol.WireValues;
import aloft.protocol.generated.WireNoteCall;
import aloft.protocol.generated.WireReply;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One call of another note, which the calling paragraph shows as a line with a link. */
final class NoteCall {
  private final WorkerContext worker;
  private final RunContext context;
  private final WireNoteCall request;

  NoteCall(WorkerContext worker, RunContext context, WireNoteCall request) {
    this.worker = worker;
    this.context = context;
    this.request = request;
  }

  /** However this ends, the called note does not go on. */
  @Nullable Object run() {
    AtomicBoolean cancelled = new AtomicBoolean();
    context.onCancel(() -> cancelled.set(true));
    if (cancelled.get()) {
      throw new CancellationException("Cancelled");
    }
    try {
      List<String> started =
          worker.client().callOnce((server, id) -> server.startCall(id, request)).getTexts();
      return await(started.get(0), started.get(1), cancelled);
    } finally {
      worker.channel().send(server -> server.closeCall(request.handle));
    }
  }

  private @Nullable Object await(String path, String address, AtomicBoolean cancelled) {
    long start = System.nanoTime();
    context.show(line(path, address, "running"));
    String outcome = "failed";
    try {
      WireReply reply =
          worker
              .client()
              .callUntilCancelled((server, id) -> server.awaitCall(id, request.handle), context);
      outcome = "finished";
      return WireValues.decode(reply.getValue());
    } finally {
      double seconds = (System.nanoTime() - start) / 1e9;
      String state = cancelled.get() ? "cancelled" : outcome;
      context.update(
          line(path, address, String.format(Locale.ROOT, "%s after %.1f s", state, seconds)));
    }
  }

  private Bundle line(String path, String address, String state) {
    String link = "[%s](%s)".formatted(path.replaceAll("\\p{Punct}", "\\\\$0"), address);
    return new Bundle(
            Map.of(
                "text/markdown",
                "Call of %s: %s".formatted(link, state),
                Bundle.PLAIN_TEXT,
                "Call of %s: %s".formatted(path, state)))
        .withId("call-" + request.handle);
  }
}
