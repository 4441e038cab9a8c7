package aloft.server.auth;

/** Who a request is from, and the token that shows it. */
public record Caller(String user, String token) {
  @Override
  public String toString() {
    return user;
  }
}
