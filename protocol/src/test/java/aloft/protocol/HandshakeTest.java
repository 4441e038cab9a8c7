package aloft.protocol;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class HandshakeTest {
  private static void meet(Handshake peer, String peerSecret, String peerIdentity)
      throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket dialled = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket accepted = listener.accept()) {
      Link link =
          new Link(dialled.getInputStream(), dialled.getOutputStream(), dialled, peerIdentity);
      new Thread(
              new FutureTask<>(
                  () -> {
                    peer.perform(link, peerSecret);
                    return null;
                  }))
          .start();
      Handshake.SERVER.perform(Link.over(accepted), "secret");
    }
  }

  @Test
  void aWorkerWithTheSecretIsAccepted() {
    assertThatCode(() -> meet(Handshake.WORKER, "secret", "")).doesNotThrowAnyException();
  }

  @Test
  void aWorkerWithAnotherSecretIsRefused() {
    assertThatThrownBy(() -> meet(Handshake.WORKER, "guess", "")).hasMessageContaining("secret");
  }

  @Test
  void aServersOwnProofIsRefused() {
    assertThatThrownBy(() -> meet(Handshake.SERVER, "secret", "")).hasMessageContaining("secret");
  }

  @Test
  void aProofFromAnotherEncryptedLinkIsRefused() {
    assertThatThrownBy(() -> meet(Handshake.WORKER, "secret", "other"))
        .hasMessageContaining("secret");
  }
}
