package aloft.server.platform.mail;

import aloft.server.platform.DeliveryFailure;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/**
 * Checks the {@code mail.*} options, and sends mail. The mail library is loaded by the first one.
 */
public final class Mailer {
  private static final Map<String, Integer> PORTS = Map.of("starttls", 587, "tls", 465, "none", 25);

  private final Configuration configuration;
  private final String security;

  public Mailer(Configuration configuration) throws IOException {
    this.configuration = configuration;
    security = configuration.text(Option.MAIL_SECURITY).toLowerCase(Locale.ROOT);
    if (!PORTS.containsKey(security)) {
      throw new IOException(
          "mail.security is '%s'. It has to be starttls, tls or none.".formatted(security));
    } else if (isSetUp() && !isAddress(configuration.text(Option.MAIL_FROM))) {
      throw new IOException(
          "With mail.host, mail.from has to be an address such as aloft@example.com.");
    } else if (configuration.number(Option.MAIL_PORT) > 65_535) {
      throw new IOException("mail.port has to be at most 65535.");
    }
  }

  public boolean isSetUp() {
    return configuration.find(Option.MAIL_HOST).isPresent();
  }

  /** Whether it is one bare address, which can go into a header as it is. */
  public static boolean isAddress(String text) {
    return text.length() <= 254
        && text.matches(
            "[\\w!#$%&'*+/=?^`{|}~-]+(\\.[\\w!#$%&'*+/=?^`{|}~-]+)*@[\\w-]+(\\.[\\w-]+)*");
  }

  /** Returns once the SMTP server has accepted the mail. */
  public void send(Mail mail) throws DeliveryFailure {
    if (!isSetUp()) {
      throw new DeliveryFailure("Set mail.host and mail.from in aloft.properties.", false);
    }
    int port = configuration.number(Option.MAIL_PORT);
    new SmtpClient(configuration, security, port == 0 ? PORTS.getOrDefault(security, 0) : port)
        .send(mail);
  }
}
