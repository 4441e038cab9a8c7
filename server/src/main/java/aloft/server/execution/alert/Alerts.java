package aloft.server.execution.alert;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.DELIVERY_FAILED;

import aloft.server.access.auth.Permissions;
import aloft.server.notes.model.NoteId;
import aloft.server.platform.ApiException;
import aloft.server.platform.DeliveryFailure;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.mail.Mail;
import aloft.server.platform.mail.Mailer;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Documents;
import java.io.IOException;
import java.net.URI;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Decides who gets each alert, and sends it. Rights are checked when a message is sent, since it
 * may have waited for days.
 */
public final class Alerts implements AutoCloseable {
  public final Destinations destinations;
  public final AlertOutbox outbox;

  private final Documents<Subscription> subscriptions;
  private final Permissions permissions;
  private final Mailer mailer;
  private final InstantSource clock;

  public Alerts(
      Database database, Configuration configuration, Permissions permissions, InstantSource clock)
      throws IOException {
    this.permissions = permissions;
    this.clock = clock;
    mailer = new Mailer(configuration);
    destinations = new Destinations(database, configuration, permissions, mailer);
    outbox = new AlertOutbox(database, clock);
    subscriptions = new Documents<>(database, "alert-subscription.v1", Subscription.class);
  }

  /** Nothing is sent before this. The root is the app's address, which links start with. */
  public void start(URI root, ReportMails reports) {
    outbox.start(
        (name, alert) -> {
          Destination destination = allowedDestination(name, alert);
          URI link = URI.create(root + alert.page());
          if (alert.event() == Alert.Event.REPORT) {
            mailer.send(report(reports, destination, alert, link));
          } else {
            send(destination, alert, link);
          }
        });
  }

  public Subscription subscriptionOf(NoteId noteId) {
    return subscriptions.find(noteId.value()).orElse(Subscription.NONE);
  }

  /** A destination that the note already has may stay, even if its user has lost their right. */
  public synchronized void subscribe(NoteId noteId, Subscription wanted) {
    Subscription before = subscriptionOf(noteId);
    for (String name : wanted.alertsTo()) {
      if (!before.alertsTo().contains(name) && !destinations.mayHearOf(chosen(name), noteId)) {
        throw cannotRead(name);
      }
    }
    for (String name : wanted.reportTo()) {
      if (before.reportTo().contains(name)) {
        continue;
      }
      if (chosen(name).user().isEmpty()) {
        throw BAD_REQUEST.because(
            "A report goes only to a user's own mail address, and '%s' is not one."
                .formatted(name));
      } else if (!destinations.mayGetReportOf(chosen(name), noteId)) {
        throw cannotRead(name);
      }
    }
    subscriptions.put(noteId.value(), wanted);
  }

  private Destination chosen(String name) {
    return destinations
        .find(name)
        .orElseThrow(
            () ->
                BAD_REQUEST.because(
                    "Alerts go only to destinations that an admin has defined, and one of these is"
                        + " not among them. GET /api/v1/alert-destinations lists their names."));
  }

  private static ApiException cannotRead(String name) {
    return BAD_REQUEST.because(
        "The user of '%s' may not read this note. Share it with them first.".formatted(name));
  }

  public void forget(List<NoteId> noteIds) {
    subscriptions.removeAll(noteIds.stream().map(NoteId::value).toList());
  }

  /** Also takes it out of every schedule, so that a later one of its name inherits nothing. */
  public synchronized void removeDestination(String name) {
    destinations.remove(name);
    subscriptions.replaceAll(subscription -> subscription.without(name));
    outbox.forget(name);
  }

  /** Queues the alert for each destination that is to get it. */
  public void raise(Alert alert) {
    Subscription subscription = subscriptionOf(alert.noteId());
    Stream<String> names =
        alert.event() == Alert.Event.REPORT
            ? subscription.reportTo().stream()
            : Stream.concat(
                Stream.of(Destinations.SERVER_WEBHOOK), subscription.alertsTo().stream());
    names
        .distinct()
        .filter(name -> destinations.find(name).isPresent())
        .forEach(name -> outbox.add(name, alert));
  }

  /** Sends a message at once, and throws if it is not accepted. */
  public void test(String name, URI root) {
    Alert alert =
        new Alert(
            UUID.randomUUID().toString(),
            Alert.Event.TEST,
            new NoteId(""),
            "",
            clock.millis(),
            "A test from Aloft",
            "Alerts for the destination '%s' will arrive here.".formatted(name),
            "");
    try {
      send(destinations.get(name), alert, root);
    } catch (DeliveryFailure failure) {
      throw DELIVERY_FAILED.because(String.valueOf(failure.getMessage()));
    }
  }

  private Destination allowedDestination(String name, Alert alert) throws DeliveryFailure {
    Destination destination =
        destinations
            .find(name)
            .orElseThrow(() -> new DeliveryFailure("It has been removed.", true));
    try {
      permissions.confirm(destination.user());
    } catch (ApiException suspended) {
      throw new DeliveryFailure(suspended.getMessage(), false);
    }
    boolean allowed =
        alert.event() == Alert.Event.REPORT
            ? destinations.mayGetReportOf(destination, alert.noteId())
            : destinations.mayHearOf(destination, alert.noteId());
    if (!allowed) {
      throw new DeliveryFailure("Its user may no longer read the note.", true);
    }
    return destination;
  }

  private void send(Destination destination, Alert alert, URI link) throws DeliveryFailure {
    if (destination.url().isEmpty()) {
      String text = "%s\n\n%s\n\n%s\n".formatted(alert.title(), alert.detail(), link);
      mailer.send(Mail.ofText(destination.address(), alert.title(), text));
    } else {
      Webhook.post(destination.url(), alert, link);
    }
  }

  private static Mail report(ReportMails reports, Destination destination, Alert alert, URI link)
      throws DeliveryFailure {
    try {
      return reports.compose(destination.address(), alert, link);
    } catch (ApiException | IOException failure) {
      throw new DeliveryFailure("The report could not be made. " + failure.getMessage(), true);
    }
  }

  @Override
  public void close() {
    outbox.stop();
  }
}
