package aloft.server.auth;

/** Who may call a route. Every route has to say. */
public enum Access {
  /** The holder of the token. */
  ADMIN
}
