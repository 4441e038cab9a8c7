package aloft.protocol;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The line that a worker prints once it is listening on its machine's loopback. */
public record Announcement(long pid, int port) {
  private static final Pattern LINE = Pattern.compile("Aloft worker (\\d+) listens on port (\\d+)");

  public String line() {
    return "Aloft worker " + pid + " listens on port " + port;
  }

  public static Optional<Announcement> parse(String line) {
    Matcher parts = LINE.matcher(line);
    return parts.find()
        ? Optional.of(
            new Announcement(Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2))))
        : Optional.empty();
  }
}
