package aloft.server.execution.alert;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.DESTINATION_NOT_FOUND;

import aloft.server.access.auth.Level;
import aloft.server.access.auth.Permissions;
import aloft.server.notes.model.NoteId;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import aloft.server.platform.mail.Mailer;
import aloft.server.platform.store.Database;
import aloft.server.platform.store.Documents;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The destinations that admins have defined, and the server's own webhook. */
public final class Destinations {
  /** Stands for the webhook of the server's options. No other destination can have this name. */
  public static final String SERVER_WEBHOOK = Option.ALERTS_WEBHOOK.key;

  private static final int MAX_COUNT = 1000;

  private final Documents<Destination> stored;
  private final Optional<Destination> serverWebhook;
  private final Permissions permissions;
  private final Mailer mailer;

  Destinations(
      Database database, Configuration configuration, Permissions permissions, Mailer mailer)
      throws IOException {
    this.permissions = permissions;
    this.mailer = mailer;
    stored = Documents.encrypted(database, "alert-destination.v1", Destination.class);
    serverWebhook =
        configuration
            .find(Option.ALERTS_WEBHOOK)
            .map(url -> new Destination(SERVER_WEBHOOK, url, "", ""));
    if (serverWebhook.filter(webhook -> !Webhook.isUrl(webhook.url())).isPresent()) {
      throw new IOException(SERVER_WEBHOOK + " has to be " + Webhook.URL_RULE + ".");
    }
  }

  /** The server's webhook first, and the others by name. */
  public List<Destination> all() {
    return Stream.concat(serverWebhook.stream(), new TreeMap<>(stored.all()).values().stream())
        .toList();
  }

  public Optional<Destination> find(String name) {
    return name.equals(SERVER_WEBHOOK) ? serverWebhook : stored.find(name);
  }

  public Destination get(String name) {
    return find(name)
        .orElseThrow(
            () -> DESTINATION_NOT_FOUND.because("There is no destination '" + name + "'."));
  }

  /** Whether the destination may be told of this note now. */
  public boolean mayHearOf(Destination destination, NoteId noteId) {
    return destination.user().isEmpty()
        || permissions.level(destination.user(), noteId).includes(Level.READ);
  }

  /** Whether the destination may be sent this note's outputs now. */
  public boolean mayGetReportOf(Destination destination, NoteId noteId) {
    return !destination.user().isEmpty() && mayHearOf(destination, noteId);
  }

  public synchronized void put(Destination destination) {
    refuseServerWebhook(destination.name());
    if (!destination.name().matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_.@ -]{0,63}")) {
      throw BAD_REQUEST.because(
          "A destination's name has up to 64 letters, digits, spaces and _.@- and starts with a"
              + " letter or a digit.");
    } else if (destination.url().isEmpty() == destination.address().isEmpty()) {
      throw BAD_REQUEST.because("Give either a webhook's \"url\" or a mail \"address\".");
    } else if (stored.find(destination.name()).isEmpty() && stored.all().size() >= MAX_COUNT) {
      throw BAD_REQUEST.because("A server has at most 1,000 destinations. Remove one first.");
    } else if (destination.url().isEmpty()) {
      checkMail(destination);
    } else if (!Webhook.isUrl(destination.url())) {
      throw BAD_REQUEST.because("\"url\" has to be " + Webhook.URL_RULE + ".");
    } else if (!destination.user().isEmpty()) {
      throw BAD_REQUEST.because("Only a mail address can belong to a user.");
    }
    stored.put(destination.name(), destination);
  }

  private void checkMail(Destination destination) {
    if (!Mailer.isAddress(destination.address())) {
      throw BAD_REQUEST.because("\"address\" has to be one mail address, such as ann@example.com.");
    } else if (!mailer.isSetUp()) {
      throw BAD_REQUEST.because(
          "This server cannot send mail. Set mail.host and mail.from in aloft.properties first.");
    } else if (!destination.user().isEmpty() && !permissions.isKnown(destination.user())) {
      throw BAD_REQUEST.because("There is no user '" + destination.user() + "'.");
    }
  }

  private static void refuseServerWebhook(String name) {
    if (name.equals(SERVER_WEBHOOK)) {
      throw BAD_REQUEST.because("Change " + SERVER_WEBHOOK + " in aloft.properties.");
    }
  }

  public synchronized void remove(String name) {
    refuseServerWebhook(name);
    stored.remove(get(name).name());
  }

  /** Returns the names of the destinations that belong to this user. */
  public List<String> of(String user) {
    return all().stream().filter(each -> each.user().equals(user)).map(Destination::name).toList();
  }

  public synchronized void rename(String fromUser, String toUser) {
    stored.replaceAll(each -> each.user().equals(fromUser) ? each.withUser(toUser) : each);
  }
}
