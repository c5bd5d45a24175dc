package dev.toolhost.app.daemon.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.app.Scratch;
import dev.toolhost.app.console.Invocation;
import java.io.InputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ClientTest {
  /** The larger offer does not fit in the socket's buffer. */
  @ParameterizedTest
  @ValueSource(ints = {1, 4 << 20})
  void aSilentDaemonLeavesTheCommandToTheCaller(int size, @TempDir Path temp) throws Exception {
    Scratch scratch = new Scratch(temp);
    Invocation call =
        scratch.invocation(
            InputStream.nullInputStream(), System.err, System.err, "run", "x".repeat(size));
    Address address = Address.of(call, scratch.project());
    Files.createDirectories(address.folder());
    Path socket = temp.resolve("s");

    try (ServerSocketChannel silent = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      silent.bind(UnixDomainSocketAddress.of(socket)).configureBlocking(false);
      Files.createSymbolicLink(address.socket(), socket);

      assertThat(new Client(call, 1).offer()).isEmpty();
      try (SocketChannel offered = silent.accept()) {
        assertThat(offered).isNotNull();
      }
    }
  }
}
