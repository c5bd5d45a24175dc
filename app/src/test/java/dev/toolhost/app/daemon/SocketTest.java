package dev.toolhost.app.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.app.daemon.client.Address;
import dev.toolhost.app.daemon.client.Message;
import dev.toolhost.app.daemon.client.Wire;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SocketTest {
  private static final Duration PATIENCE = Duration.ofSeconds(50);

  private final Random random = new Random(1);
  private Address address;
  private Listener listener;

  @BeforeEach
  void listen(@TempDir Path temp) throws IOException {
    address = new Address(temp.resolve("daemons"), "a");
    listener = Listener.open(address).orElseThrow();
  }

  @AfterEach
  void close() throws IOException {
    listener.close();
  }

  @Test
  void aDaemonWhoseFilesWereDeletedLeavesItsSuccessorAlone() throws IOException {
    assertThat(listener.isReachable()).isTrue();
    Files.delete(address.socket());
    Files.delete(address.lock());
    assertThat(listener.isReachable()).isFalse();
    try (Listener successor = Listener.open(address).orElseThrow()) {
      assertThat(listener.isReachable()).isFalse();
      listener.close();
      assertThat(successor.isReachable()).isTrue();
    }
  }

  @Test
  void generatedMessagesArriveWholeAndSilenceEndsTheWait() throws Exception {
    try (Wire caller = address.connect();
        Wire daemon = listener.accept(PATIENCE).orElseThrow()) {
      for (Message.Kind kind : Message.Kind.values()) {
        List<ByteBuffer> parts =
            random
                .ints(random.nextInt(5), 0, 300)
                .mapToObj(size -> ByteBuffer.wrap(bytes(size)))
                .toList();
        Message message = new Message(kind, random.nextInt(), parts);
        caller.send(message);
        assertThat(daemon.receive(0)).isEqualTo(message);
      }
      assertThatThrownBy(() -> caller.receive(1)).isInstanceOf(SocketTimeoutException.class);
    }
  }

  @Test
  void generatedNoiseIsRefused() throws Exception {
    for (int i = 0; i < 200; i++) {
      int size = random.nextInt(40);
      ByteBuffer frame =
          ByteBuffer.allocate(Integer.BYTES + size)
              .putInt(i % 10 == 0 ? random.nextInt() | 1 << 30 : size);
      while (frame.hasRemaining()) {
        // Mostly zeros, so that some lengths of parts are within the frame.
        frame.put(random.nextInt(4) == 0 ? (byte) random.nextInt(-2, 9) : 0);
      }
      try (SocketChannel raw =
              SocketChannel.open(UnixDomainSocketAddress.of(address.socket().toRealPath()));
          Wire daemon = listener.accept(PATIENCE).orElseThrow()) {
        raw.write(frame.flip());
        assertThatThrownBy(() -> daemon.receive(0)).isInstanceOf(ProtocolException.class);
      }
    }
  }

  private byte[] bytes(int size) {
    byte[] bytes = new byte[size];
    random.nextBytes(bytes);
    return bytes;
  }
}
