package dev.toolhost.app.daemon.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages over a Unix socket, for one reader and any number of writers. The channel is in
 * non-blocking mode, because otherwise the interrupt that cancels a command would close it.
 */
public final class Wire implements AutoCloseable {
  /** The most that one message carries of a stream. */
  public static final int CHUNK_BYTES = 256 << 10;

  private static final int LARGEST_MESSAGE_BYTES = 16 << 20;
  private static final int CLOSE_CHECK_MILLIS = 200;

  private final SocketChannel channel;
  private final Selector readable;
  private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
  private @Nullable ByteBuffer body;

  /** Takes over the channel, even if it throws. */
  public Wire(SocketChannel channel) throws IOException {
    this.channel = channel;
    try {
      channel.configureBlocking(false);
      readable = Selector.open();
    } catch (IOException e) {
      channel.close();
      throw e;
    }
    channel.register(readable, SelectionKey.OP_READ);
  }

  static Wire connect(Path socket) throws IOException {
    SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
    Wire wire = new Wire(channel);
    try {
      if (!channel.connect(UnixDomainSocketAddress.of(socket))) {
        throw new IOException("the daemon takes no connections");
      }
      return wire;
    } catch (IOException e) {
      wire.close();
      throw e;
    }
  }

  /** Sends the whole message, even on an interrupted thread. */
  public void send(Message message) throws IOException {
    send(message, 0);
  }

  /** Gives up if the other side takes nothing for this long; never, for 0. */
  synchronized void send(Message message, long patienceMillis) throws IOException {
    ByteBuffer frame = encode(message);
    channel.write(frame);
    if (!frame.hasRemaining()) {
      return;
    }
    boolean interrupted = false;
    try (Selector writable = Selector.open()) {
      channel.register(writable, SelectionKey.OP_WRITE);
      for (long stalled = 0; frame.hasRemaining(); ) {
        interrupted |= Thread.interrupted();
        writable.select(CLOSE_CHECK_MILLIS);
        writable.selectedKeys().clear();
        stalled = channel.write(frame) > 0 ? 0 : stalled + CLOSE_CHECK_MILLIS;
        if (patienceMillis > 0 && stalled > patienceMillis) {
          throw new SocketTimeoutException();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * The next message. After an interrupt, a later call carries on where this one stopped.
   *
   * @param patienceMillis how long the other side may be silent; for ever, for 0
   */
  public Message receive(long patienceMillis) throws IOException, InterruptedException {
    fill(length, patienceMillis);
    ByteBuffer frame = body;
    if (frame == null) {
      int size = length.getInt(0);
      if (size < 0 || size > LARGEST_MESSAGE_BYTES) {
        throw new ProtocolException("not a toolhost message");
      }
      frame = ByteBuffer.allocate(size);
      body = frame;
    }
    fill(frame, patienceMillis);
    length.clear();
    body = null;
    return decode(frame.flip());
  }

  private void fill(ByteBuffer buffer, long patienceMillis)
      throws IOException, InterruptedException {
    boolean timedOut = false;
    while (buffer.hasRemaining()) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      int count = channel.read(buffer);
      if (count < 0) {
        throw new EOFException();
      }
      if (count == 0 && timedOut) {
        throw new SocketTimeoutException();
      }
      timedOut = count == 0 && !awaitBytes(patienceMillis) && patienceMillis > 0;
    }
  }

  private boolean awaitBytes(long patienceMillis) throws IOException {
    try {
      readable.selectedKeys().clear();
      return readable.select(patienceMillis) > 0;
    } catch (ClosedSelectorException e) {
      throw new IOException("the connection is closed", e);
    }
  }

  private static ByteBuffer encode(Message message) {
    List<ByteBuffer> parts = new ArrayList<>(message.parts());
    parts.add(0, ByteBuffer.wrap(message.kind().name().getBytes(UTF_8)));
    int size = Integer.BYTES;
    for (ByteBuffer part : parts) {
      size += Integer.BYTES + part.remaining();
    }
    ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + size).putInt(size).putInt(message.id());
    for (ByteBuffer part : parts) {
      frame.putInt(part.remaining()).put(part.duplicate());
    }
    return frame.flip();
  }

  private static Message decode(ByteBuffer frame) throws ProtocolException {
    List<ByteBuffer> parts = new ArrayList<>();
    for (int at = Integer.BYTES; at + Integer.BYTES <= frame.limit(); ) {
      int size = frame.getInt(at);
      at += Integer.BYTES;
      if (size < 0 || size > frame.limit() - at) {
        throw new ProtocolException("not a toolhost message");
      }
      parts.add(frame.slice(at, size));
      at += size;
    }
    for (Message.Kind kind : Message.Kind.values()) {
      if (!parts.isEmpty() && parts.get(0).equals(ByteBuffer.wrap(kind.name().getBytes(UTF_8)))) {
        return new Message(kind, frame.getInt(0), parts.subList(1, parts.size()));
      }
    }
    throw new ProtocolException("not a message of this build");
  }

  @Override
  public void close() {
    try {
      channel.close();
      readable.close();
    } catch (IOException ignored) {
      // Nothing is waiting to be written.
    }
  }
}
