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
  private static void meet(Handshake peer, String peerSecret) throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket dialled = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket accepted = listener.accept()) {
      new Thread(
              new FutureTask<>(
                  () -> {
                    peer.perform(dialled, peerSecret);
                    return null;
                  }))
          .start();
      Handshake.SERVER.perform(accepted, "secret");
    }
  }

  @Test
  void aWorkerWithTheSecretIsAccepted() {
    assertThatCode(() -> meet(Handshake.WORKER, "secret")).doesNotThrowAnyException();
  }

  @Test
  void aWorkerWithAnotherSecretIsRefused() {
    assertThatThrownBy(() -> meet(Handshake.WORKER, "guess")).hasMessageContaining("secret");
  }

  @Test
  void aServersOwnProofIsRefused() {
    assertThatThrownBy(() -> meet(Handshake.SERVER, "secret")).hasMessageContaining("secret");
  }
}
