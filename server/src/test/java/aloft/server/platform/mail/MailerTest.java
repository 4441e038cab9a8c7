package aloft.server.platform.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import aloft.server.platform.DeliveryFailure;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import aloft.server.testing.Certificate;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MailerTest {
  private static final Mail MAIL = Mail.ofText("ann@example.com", "Hello", "Text");

  private GreenMail smtp;

  private void startSmtp(String protocol) {
    smtp = new GreenMail(new ServerSetup(0, "127.0.0.1", protocol).dynamicPort());
    smtp.start();
  }

  @AfterEach
  void stopSmtp() {
    if (smtp != null) {
      smtp.stop();
    }
  }

  private static Mailer mailer(int port, Map<Option, String> more) throws IOException {
    Map<Option, String> options = new HashMap<>(more);
    options.putIfAbsent(Option.MAIL_FROM, "aloft@example.com");
    options.put(Option.MAIL_HOST, "127.0.0.1");
    options.put(Option.MAIL_PORT, String.valueOf(port));
    return new Mailer(new Configuration(Path.of(""), options, Map.of()));
  }

  @Test
  void byDefaultNothingIsSentWithoutTls() throws IOException {
    startSmtp("smtp");
    int port = smtp.getSmtp().getPort();
    Mailer mailer = mailer(port, Map.of());

    assertThatThrownBy(() -> mailer.send(MAIL)).hasMessageContaining("STARTTLS");
    assertThat(smtp.getReceivedMessages()).isEmpty();
    assertThatThrownBy(() -> mailer(port, Map.of(Option.MAIL_SECURITY, "ssl")))
        .hasMessageContaining("starttls, tls or none");
    assertThatThrownBy(() -> mailer(port, Map.of(Option.MAIL_FROM, "")))
        .hasMessageContaining("mail.from");
  }

  @Test
  void aRefusalToRelayIsNotPermanent() throws Exception {
    try (ServerSocket relay = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Mailer mailer = mailer(relay.getLocalPort(), Map.of(Option.MAIL_SECURITY, "none"));
      CompletableFuture<DeliveryFailure> refusal =
          CompletableFuture.supplyAsync(
              () -> catchThrowableOfType(DeliveryFailure.class, () -> mailer.send(MAIL)));
      try (Socket client = relay.accept()) {
        // These are the greeting and the replies to EHLO, MAIL, RCPT, RSET and QUIT.
        String replies = "220 a\n250 b\n250 c\n554 5.7.1 Relay access denied\n250 d\n221 e\n";
        client
            .getOutputStream()
            .write(replies.replace("\n", "\r\n").getBytes(StandardCharsets.US_ASCII));

        assertThat(refusal.get()).hasMessageContaining("Relay access denied");
        assertThat(refusal.get().permanent).isFalse();
      }
    }
  }

  @Test
  void aSubjectCannotAddAHeader() throws Exception {
    startSmtp("smtp");
    String subject = "Größe\r\nBcc: eve@example.com =?UTF-8?Q?=0A?=";

    mailer(smtp.getSmtp().getPort(), Map.of(Option.MAIL_SECURITY, "none"))
        .send(Mail.ofText("ann@example.com", subject, "Text"));

    assertThat(smtp.getReceivedMessages()).hasSize(1);
    MimeMessage received = smtp.getReceivedMessages()[0];
    assertThat(received.getHeader("Bcc")).isNull();
    assertThat(received.getSubject()).startsWith("Größe Bcc: eve@example.com").doesNotContain("\n");
  }

  @Test
  void tlsNeedsATrustedCertificateAndLogsIn(@TempDir Path folder) throws Exception {
    Certificate certificate = Certificate.make(folder.resolve("smtp.p12"));
    System.setProperty("greenmail.tls.keystore.file", certificate.file().toString());
    System.setProperty("greenmail.tls.keystore.password", Certificate.PASSWORD);
    startSmtp("smtps");
    smtp.setUser("aloft@example.com", "aloft", "right");
    Map<Option, String> login =
        new HashMap<>(Map.of(Option.MAIL_SECURITY, "tls", Option.MAIL_USER, "aloft"));
    login.put(Option.MAIL_PASSWORD, "right");
    Mailer right = mailer(smtp.getSmtps().getPort(), login);
    login.put(Option.MAIL_PASSWORD, "mistaken");
    Mailer mistaken = mailer(smtp.getSmtps().getPort(), login);
    assertThatThrownBy(() -> right.send(MAIL)).hasMessageContaining("PKIX");

    SSLContext usual = SSLContext.getDefault();
    SSLContext.setDefault(certificate.context(false));
    try {
      assertThatThrownBy(() -> mistaken.send(MAIL))
          .hasMessageContaining("535")
          .hasMessageNotContaining("mistaken");
      right.send(MAIL);
    } finally {
      SSLContext.setDefault(usual);
    }

    assertThat(smtp.getReceivedMessages()).hasSize(1);
  }
}
