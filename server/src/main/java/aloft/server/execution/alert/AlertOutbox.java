package aloft.server.execution.alert;

import aloft.server.platform.DeliveryFailure;
import aloft.server.platform.Threads;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Documents;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each alert in the database until its destination has accepted it. A destination gets its
 * alerts in order, and one that is down holds up no other. An alert is removed only after it has
 * been sent, so a crash may send it twice and never loses it.
 */
public final class AlertOutbox {
  static final int MAX_PER_DESTINATION = 200;
  private static final Duration MAX_AGE = Duration.ofDays(3);
  private static final Duration FIRST_DELAY = Duration.ofSeconds(1);
  private static final Duration MAX_DELAY = Duration.ofMinutes(1);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(3);
  private static final Logger LOG = LoggerFactory.getLogger(AlertOutbox.class);

  /** Sends one alert, and returns once it has been accepted. */
  interface Sender {
    void send(String destination, Alert alert) throws DeliveryFailure;
  }

  /** The destination is held by name, so that no URL is stored here and a corrected one is used. */
  private record Delivery(long number, String destination, Alert alert) {
    String key() {
      return Long.toString(number);
    }
  }

  /** What waits for one destination. While it is busy, a thread is sending or a timer is set. */
  private static final class Backlog {
    final Deque<Delivery> waiting = new ArrayDeque<>();
    CompletableFuture<?> sending = CompletableFuture.completedFuture(null);
    boolean busy;
    Duration delay = FIRST_DELAY;
    String problem = "";
  }

  private final Documents<Delivery> stored;
  private final InstantSource clock;
  private final Map<String, Backlog> backlogs = new HashMap<>();
  private @Nullable Sender sender;
  private long lastNumber;
  private long delivered;
  private long dropped;

  AlertOutbox(Database database, InstantSource clock) throws IOException {
    this.clock = clock;
    stored = new Documents<>(database, "alert-outbox.v1", Delivery.class);
    for (Delivery delivery :
        stored.all().values().stream().sorted(Comparator.comparing(Delivery::number)).toList()) {
      backlogOf(delivery.destination).waiting.add(delivery);
      lastNumber = delivery.number;
    }
  }

  private Backlog backlogOf(String destination) {
    return backlogs.computeIfAbsent(destination, name -> new Backlog());
  }

  /** Nothing is sent before this. */
  synchronized void start(Sender given) {
    sender = given;
    backlogs.values().forEach(this::sendUnlessBusy);
  }

  /** Waits a little for what is being sent, so that the next start does not send it again. */
  void stop() {
    List<CompletableFuture<?>> sending = new ArrayList<>();
    synchronized (this) {
      sender = null;
      backlogs.values().forEach(backlog -> sending.add(backlog.sending));
    }
    Threads.awaitAll(sending.stream(), STOP_TIMEOUT);
  }

  synchronized void add(String destination, Alert alert) {
    Backlog backlog = backlogOf(destination);
    Delivery delivery = new Delivery(++lastNumber, destination, alert);
    // A full disk is a likely cause of failures, so the alert is then kept in memory and sent.
    stored.putOrRemoveIfPossible(delivery.key(), delivery);
    backlog.waiting.add(delivery);
    if (backlog.waiting.size() > MAX_PER_DESTINATION) {
      drop(backlog, backlog.waiting.getFirst(), "200 newer ones are waiting.");
    }
    sendUnlessBusy(backlog);
  }

  /** Sends nothing that the action adds until the action has returned. */
  public synchronized void sendAfter(Runnable action) {
    action.run();
  }

  private void sendUnlessBusy(Backlog backlog) {
    if (!backlog.busy) {
      sendNext(backlog);
    }
  }

  private synchronized void sendNext(Backlog backlog) {
    Sender current = sender;
    Delivery first = backlog.waiting.peekFirst();
    backlog.busy = current != null && first != null;
    if (current != null && first != null) {
      backlog.sending =
          CompletableFuture.runAsync(() -> send(current, backlog, first), Threads.BACKGROUND);
    }
  }

  private void send(Sender current, Backlog backlog, Delivery delivery) {
    // Taking the lock also waits for the end of sendAfter.
    synchronized (this) {
      if (!backlog.waiting.contains(delivery)) {
        sendNext(backlog);
        return;
      }
    }
    try {
      current.send(delivery.destination, delivery.alert);
      succeeded(backlog, delivery);
    } catch (DeliveryFailure failure) {
      failed(backlog, delivery, failure);
    } catch (RuntimeException | OutOfMemoryError failure) {
      LOG.error("An alert could not be made", failure);
      failed(backlog, delivery, new DeliveryFailure("Aloft failed; its log says more.", true));
    }
  }

  private synchronized void succeeded(Backlog backlog, Delivery delivery) {
    remove(backlog, delivery);
    delivered++;
    backlog.problem = "";
    backlog.delay = FIRST_DELAY;
    sendNext(backlog);
  }

  private synchronized void failed(Backlog backlog, Delivery delivery, DeliveryFailure failure) {
    String problem = String.valueOf(failure.getMessage());
    boolean isNew = !problem.equals(backlog.problem);
    backlog.problem = problem;
    if (failure.permanent || clock.millis() - delivery.alert.time() > MAX_AGE.toMillis()) {
      drop(backlog, delivery, problem);
      sendNext(backlog);
      return;
    }
    if (isNew) {
      LOG.warn(
          "Alerts for {} are waiting, and will be sent again. {}", delivery.destination, problem);
    }
    Threads.after(backlog.delay, () -> sendNext(backlog));
    backlog.delay = Collections.min(List.of(backlog.delay.multipliedBy(2), MAX_DELAY));
  }

  private void drop(Backlog backlog, Delivery delivery, String reason) {
    if (remove(backlog, delivery)) {
      dropped++;
      LOG.warn(
          "The alert {} of note {} was not delivered to {}. {}",
          delivery.alert.event(),
          delivery.alert.noteId(),
          delivery.destination,
          reason);
    }
  }

  private boolean remove(Backlog backlog, Delivery delivery) {
    stored.putOrRemoveIfPossible(delivery.key(), null);
    return backlog.waiting.remove(delivery);
  }

  /** Drops what waits for a destination, so that a later one of its name does not get it. */
  synchronized void forget(String destination) {
    Backlog backlog = backlogOf(destination);
    List.copyOf(backlog.waiting).forEach(each -> drop(backlog, each, "It has been removed."));
    backlog.problem = "";
  }

  public synchronized int waiting(String destination) {
    return backlogOf(destination).waiting.size();
  }

  public synchronized int waiting() {
    return backlogs.values().stream().mapToInt(backlog -> backlog.waiting.size()).sum();
  }

  /** Why the last attempt for this destination failed, or empty if it did not. */
  public synchronized String problem(String destination) {
    return backlogOf(destination).problem;
  }

  /** Since the server started. */
  public synchronized long delivered() {
    return delivered;
  }

  /** Since the server started. */
  public synchronized long dropped() {
    return dropped;
  }
}
