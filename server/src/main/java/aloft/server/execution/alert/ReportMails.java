package aloft.server.execution.alert;

import aloft.server.platform.mail.Mail;
import java.io.IOException;
import java.net.URI;

/** Makes the mail that carries a run's outputs. */
@FunctionalInterface
public interface ReportMails {
  /** Throws an {@code ApiException} if the outputs are no longer kept. */
  Mail compose(String to, Alert report, URI link) throws IOException;
}
