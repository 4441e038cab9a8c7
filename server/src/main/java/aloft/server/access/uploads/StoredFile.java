package aloft.server.access.uploads;

import java.nio.file.attribute.BasicFileAttributes;

/**
 * A regular file or a folder, as it was when it was looked at.
 *
 * @param modified in milliseconds since the epoch
 * @param version differs after any change to the content
 */
public record StoredFile(
    UploadPath path, boolean folder, long size, long modified, String version) {
  static StoredFile of(UploadPath path, BasicFileAttributes attributes) {
    long size = attributes.isDirectory() ? 0 : attributes.size();
    long modified = attributes.lastModifiedTime().toMillis();
    int identity = (attributes.fileKey() + " " + attributes.lastModifiedTime()).hashCode();
    String version = "\"%x-%x-%x\"".formatted(size, modified, identity);
    return new StoredFile(path, attributes.isDirectory(), size, modified, version);
  }
}
