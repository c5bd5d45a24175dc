package dev.toolhost.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.app.daemon.client.Address;
import dev.toolhost.app.daemon.client.Wire;
import dev.toolhost.runtime.file.PrivateFolder;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The socket at an address, and the lock that makes this process the only one to listen there. */
final class Listener implements AutoCloseable {
  private static final int LONGEST_SOCKET_PATH_BYTES = 100;
  private static final int BACKLOG = 512;
  private static final String TEMP_PREFIX = "toolhost-daemon-";

  private final Address address;
  private final FileChannel lock;
  private final ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
  private final Selector selector = Selector.open();
  private final @Nullable Object socketKey;

  private Listener(Address address, FileChannel lock) throws IOException {
    this.address = address;
    this.lock = lock;
    removeSocket();
    Path socket = address.socket();
    if (socket.toString().getBytes(UTF_8).length > LONGEST_SOCKET_PATH_BYTES) {
      socket = Files.createTempDirectory(TEMP_PREFIX).resolve("sock");
      Files.createSymbolicLink(address.socket(), socket);
    }
    channel.bind(UnixDomainSocketAddress.of(socket), BACKLOG).configureBlocking(false);
    channel.register(selector, SelectionKey.OP_ACCEPT);
    socketKey = keyAtAddress();
  }

  private @Nullable Object keyAtAddress() throws IOException {
    return Files.readAttributes(address.socket(), BasicFileAttributes.class).fileKey();
  }

  /** Takes the place of a dead daemon. Empty while a living one has the address. */
  static Optional<Listener> open(Address address) throws IOException {
    PrivateFolder.create(address.folder());
    FileChannel lock = PrivateFolder.openLockFile(address.lock());
    if (lock.tryLock() == null) {
      lock.close();
      return Optional.empty();
    }
    return Optional.of(new Listener(address, lock));
  }

  /** The next connection; empty after this long, or a {@link #wake}. */
  Optional<Wire> accept(Duration patience) throws IOException, InterruptedException {
    selector.selectedKeys().clear();
    selector.select(patience.toMillis());
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    SocketChannel accepted = channel.accept();
    return accepted == null ? Optional.empty() : Optional.of(new Wire(accepted));
  }

  void wake() {
    selector.wakeup();
  }

  /** False once someone has deleted the socket, even if another daemon has made a new one. */
  boolean isReachable() {
    try {
      return Objects.equals(socketKey, keyAtAddress());
    } catch (IOException gone) {
      return false;
    }
  }

  /** Turns callers away, and keeps the lock. */
  void stopListening() throws IOException {
    if (channel.isOpen()) {
      boolean isOurs = isReachable();
      channel.close();
      selector.close();
      if (isOurs) {
        removeSocket();
      }
    }
  }

  private void removeSocket() throws IOException {
    if (Files.isSymbolicLink(address.socket())) {
      Path socket = Files.readSymbolicLink(address.socket());
      Path folder = socket.getParent();
      if (folder != null
          && String.valueOf(folder.getFileName()).startsWith(TEMP_PREFIX)
          && Files.exists(folder)
          && PrivateFolder.isOurs(folder)) {
        Files.deleteIfExists(socket);
        Files.delete(folder);
      }
    }
    Files.deleteIfExists(address.socket());
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      stopListening();
    }
  }
}
