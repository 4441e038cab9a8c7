package aloft.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Each end proves that it has the worker's secret by signing the other's random challenge. The
 * secret is never sent, and Thrift parses nothing from a stranger.
 */
public enum Handshake {
  SERVER,
  WORKER;

  /** Signed too, so that ends of different protocol versions refuse each other. */
  private static final String PROTOCOL = "aloft 1";

  private static final String ALGORITHM = "HmacSHA256";
  private static final int BYTES = 32;
  private static final int TIMEOUT_MILLIS = 30_000;

  public void perform(Socket socket, String secret) throws IOException {
    socket.setSoTimeout(TIMEOUT_MILLIS);
    socket.setTcpNoDelay(true);
    byte[] challenge = new byte[BYTES];
    new SecureRandom().nextBytes(challenge);
    socket.getOutputStream().write(challenge);
    socket.getOutputStream().write(sign(secret, socket.getInputStream().readNBytes(BYTES)));
    byte[] expected = (this == SERVER ? WORKER : SERVER).sign(secret, challenge);
    if (!MessageDigest.isEqual(expected, socket.getInputStream().readNBytes(BYTES))) {
      throw new IOException("The other end has another secret, or another version of Aloft.");
    }
    socket.setSoTimeout(0);
  }

  /** The signer's role is signed as well, so a proof cannot be reflected back to its sender. */
  private byte[] sign(String secret, byte[] challenge) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
      mac.update((PROTOCOL + name()).getBytes(UTF_8));
      return mac.doFinal(challenge);
    } catch (GeneralSecurityException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
