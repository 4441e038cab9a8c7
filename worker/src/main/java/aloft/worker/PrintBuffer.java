package aloft.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * Gathers what a run prints into batches. A full buffer is sent by the thread that prints, so a
 * flood is held to the pace of the connection and memory stays flat.
 */
final class PrintBuffer {
  private static final int CAPACITY = 64 * 1024;

  /** On a thread of its own, since sending may block and the JDK's timer thread serves everyone. */
  private static final Executor SOON =
      CompletableFuture.delayedExecutor(10, MILLISECONDS, Executors.newSingleThreadExecutor());

  final String sessionId;
  private final Consumer<String> receiver;
  private final ByteBuffer pending = ByteBuffer.allocate(CAPACITY);
  private final CharsetDecoder decoder =
      UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
  private boolean flushScheduled;
  private boolean closed;

  PrintBuffer(String sessionId, Consumer<String> receiver) {
    this.sessionId = sessionId;
    this.receiver = receiver;
  }

  void print(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    write(bytes, 0, bytes.length);
  }

  /** Returns false, having taken nothing, if the run is over. */
  synchronized boolean write(byte[] bytes, int offset, int length) {
    if (closed) {
      return false;
    }
    for (int written = 0; written < length; ) {
      int count = Math.min(length - written, pending.remaining());
      pending.put(bytes, offset + written, count);
      written += count;
      if (!pending.hasRemaining()) {
        send();
      }
    }
    if (!flushScheduled) {
      flushScheduled = true;
      SOON.execute(this::flush);
    }
    return true;
  }

  synchronized void flush() {
    flushScheduled = false;
    send();
  }

  synchronized void close() {
    closed = true;
    send();
  }

  /** The first bytes of a character wait for the rest. */
  private void send() {
    CharBuffer text = CharBuffer.allocate(pending.position());
    decoder.decode(pending.flip(), text, closed);
    pending.compact();
    if (text.position() > 0) {
      receiver.accept(text.flip().toString());
    }
  }
}
