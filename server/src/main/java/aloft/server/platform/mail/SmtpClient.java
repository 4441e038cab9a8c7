package aloft.server.platform.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.platform.DeliveryFailure;
import aloft.server.platform.Texts;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import jakarta.activation.DataHandler;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Part;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.internet.MimePart;
import jakarta.mail.util.ByteArrayDataSource;
import java.util.Properties;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;

/** The only class that uses Angus Mail. */
record SmtpClient(Configuration configuration, String security, int port) {
  private static final String TIMEOUT_MILLIS = "20000";
  private static final int MAX_SUBJECT = 200;

  void send(Mail mail) throws DeliveryFailure {
    try {
      MimeMessage message = message(mail);
      if (configuration.find(Option.MAIL_USER).isPresent()) {
        Transport.send(
            message,
            configuration.text(Option.MAIL_USER),
            configuration.text(Option.MAIL_PASSWORD));
      } else {
        Transport.send(message);
      }
    } catch (MessagingException failure) {
      Exception cause = failure.getNextException();
      String reason = failure.getMessage() + (cause == null ? "" : ": " + cause.getMessage());
      throw new DeliveryFailure(
          "The mail was not accepted. " + reason.replaceAll("[\\s\\p{Cc}]+", " ").strip(),
          isPermanent(failure));
    }
  }

  /**
   * Only refused content is. An admin can correct a login, a sender or an address, and a server
   * that does not relay for Aloft says so by refusing the recipient.
   */
  private static boolean isPermanent(MessagingException failure) {
    return failure instanceof SMTPSendFailedException content
        && !content.getCommand().startsWith("MAIL")
        && content.getReturnCode() >= 550;
  }

  private Session session() {
    Properties options = new Properties();
    options.put("mail.from", configuration.text(Option.MAIL_FROM));
    options.put("mail.smtp.host", configuration.text(Option.MAIL_HOST));
    options.put("mail.smtp.port", String.valueOf(port));
    options.put("mail.smtp.ssl.enable", String.valueOf(security.equals("tls")));
    options.put("mail.smtp.starttls.enable", String.valueOf(security.equals("starttls")));
    options.put("mail.smtp.starttls.required", String.valueOf(security.equals("starttls")));
    options.put("mail.smtp.ssl.checkserveridentity", "true");
    options.put("mail.smtp.connectiontimeout", TIMEOUT_MILLIS);
    options.put("mail.smtp.timeout", TIMEOUT_MILLIS);
    options.put("mail.smtp.writetimeout", TIMEOUT_MILLIS);
    return Session.getInstance(options);
  }

  private MimeMessage message(Mail mail) throws MessagingException {
    MimeMessage message = new MimeMessage(session());
    message.setFrom();
    message.setRecipient(Message.RecipientType.TO, new InternetAddress(mail.to(), true));
    message.setSubject(headerText(mail.subject()), UTF_8.name());
    // This keeps out-of-office replies from being sent back.
    message.setHeader("Auto-Submitted", "auto-generated");
    if (mail.attachments().isEmpty()) {
      setBody(message, mail);
      return message;
    }
    MimeBodyPart body = new MimeBodyPart();
    setBody(body, mail);
    MimeMultipart parts = new MimeMultipart(body);
    for (Mail.Attachment attachment : mail.attachments()) {
      MimeBodyPart part = new MimeBodyPart();
      byte[] content = attachment.content().getBytes(UTF_8);
      part.setDataHandler(new DataHandler(new ByteArrayDataSource(content, attachment.type())));
      part.setDisposition(Part.ATTACHMENT);
      part.setFileName(headerText(attachment.name()));
      parts.addBodyPart(part);
    }
    message.setContent(parts);
    return message;
  }

  private static void setBody(MimePart target, Mail mail) throws MessagingException {
    if (mail.html().isEmpty()) {
      target.setText(mail.text(), UTF_8.name());
      return;
    }
    MimeBodyPart text = new MimeBodyPart();
    text.setText(mail.text(), UTF_8.name());
    MimeBodyPart html = new MimeBodyPart();
    html.setText(mail.html(), UTF_8.name(), "html");
    target.setContent(new MimeMultipart("alternative", text, html));
  }

  /** One short line, with nothing that a mail program would decode as an encoded word. */
  private static String headerText(String text) {
    return Texts.shortened(text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " "), MAX_SUBJECT)
        .replace("=?", "= ?");
  }
}
