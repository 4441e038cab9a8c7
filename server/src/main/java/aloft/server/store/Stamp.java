package aloft.server.store;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Tells one version of a file from another without reading it. A rename leaves it the same. */
public record Stamp(long modifiedNanos, long size) {
  public static final Stamp MISSING = new Stamp(0, -1);

  public static Stamp of(Path file) {
    try {
      return of(Files.readAttributes(file, BasicFileAttributes.class));
    } catch (IOException unreachable) {
      return MISSING;
    }
  }

  static Stamp of(BasicFileAttributes attributes) {
    return new Stamp(attributes.lastModifiedTime().to(NANOSECONDS), attributes.size());
  }

  public long modifiedMillis() {
    return NANOSECONDS.toMillis(modifiedNanos);
  }
}
