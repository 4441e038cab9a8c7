package aloft.server.platform.mail;

import java.util.List;

/**
 * A mail to one address.
 *
 * @param subject any text. It is made into one line
 * @param html the same content as the text, or empty
 */
public record Mail(
    String to, String subject, String text, String html, List<Attachment> attachments) {
  /** The type is a MIME type with its charset, and the content is sent as UTF-8. */
  public record Attachment(String name, String type, String content) {}

  public static Mail ofText(String to, String subject, String text) {
    return new Mail(to, subject, text, "", List.of());
  }
}
