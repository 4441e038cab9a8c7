package aloft.server.execution.alert;

/**
 * Where alerts can go, which is either a webhook or a mail address.
 *
 * @param url the webhook's, or empty. It is a secret, since whoever has it can post there
 * @param address the mail address, or empty
 * @param user whose address it is, or empty. Such an address hears only of notes that the user may
 *     read, and only such an address can get reports
 */
public record Destination(String name, String url, String address, String user) {
  Destination withUser(String next) {
    return new Destination(name, url, address, next);
  }

  /** Leaves out the URL. */
  @Override
  public String toString() {
    return name;
  }
}
