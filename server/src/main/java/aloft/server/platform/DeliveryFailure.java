package aloft.server.platform;

/** A mail or a webhook's request that was not accepted. The message holds no secret. */
public final class DeliveryFailure extends Exception {
  private static final long serialVersionUID = 1L;

  /** Whether the receiver refused this very message, so that sending it again is of no use. */
  public final boolean permanent;

  public DeliveryFailure(String message, boolean permanent) {
    super(message);
    this.permanent = permanent;
  }
}
