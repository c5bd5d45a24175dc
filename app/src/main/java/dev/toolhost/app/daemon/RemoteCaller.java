package dev.toolhost.app.daemon;

import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.daemon.client.Message;
import dev.toolhost.app.daemon.client.Message.Kind;
import dev.toolhost.app.daemon.client.Offer;
import dev.toolhost.app.daemon.client.Wire;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** A client's streams and keyboard, as the daemon uses them. Each use waits for its reply. */
final class RemoteCaller implements Keyboard {
  private final Wire wire;
  private final Offer offer;
  private final AtomicInteger lastId = new AtomicInteger();
  private final Map<Integer, CompletableFuture<Message>> waiting = new ConcurrentHashMap<>();
  private final Lock oneQuestion = new ReentrantLock();
  private volatile boolean committed;

  RemoteCaller(Wire wire, Offer offer) {
    this.wire = wire;
    this.offer = offer;
  }

  /** What is written before {@link #commit} is dropped, as the client will then write it itself. */
  Invocation invocation() {
    return new Invocation(
        offer.arguments(),
        offer.directory(),
        offer.environment(),
        new BufferedInputStream(new Input()),
        new Output(Kind.WRITE_OUT),
        new Output(Kind.WRITE_ERR),
        offer.terminals(),
        this);
  }

  /** Whether the client is still waiting, and so leaves the command to the daemon. */
  boolean commit() throws InterruptedException {
    committed = await(request(Kind.READY)).kind() == Kind.REPLY;
    return committed;
  }

  void exit(int exitCode) {
    if (committed) {
      tell(Message.of(Kind.EXIT, 0, Integer.toString(exitCode)));
    }
  }

  /** Passes on replies until the connection ends. That, like Ctrl-C, interrupts the command. */
  void listen(Thread command) {
    try {
      while (true) {
        Message message = wire.receive(0);
        if (message.kind() == Kind.CANCEL) {
          command.interrupt();
        } else {
          settle(message);
        }
      }
    } catch (IOException | InterruptedException gone) {
      wire.close();
      command.interrupt();
      waiting.keySet().forEach(this::fail);
    }
  }

  private void settle(Message reply) {
    CompletableFuture<Message> request = waiting.remove(reply.id());
    if (request != null) {
      request.complete(reply);
    }
  }

  private void fail(int id) {
    settle(Message.of(Kind.FAILED, id, "Broken pipe"));
  }

  private void tell(Message message) {
    try {
      wire.send(message);
    } catch (IOException gone) {
      fail(message.id());
    }
  }

  private CompletableFuture<Message> request(Kind kind, String... texts) {
    return request(Message.of(kind, lastId.incrementAndGet(), texts));
  }

  private CompletableFuture<Message> request(Message message) {
    CompletableFuture<Message> reply = new CompletableFuture<>();
    waiting.put(message.id(), reply);
    tell(message);
    return reply;
  }

  private static Message await(CompletableFuture<Message> reply) throws InterruptedException {
    try {
      return reply.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("A failure is a reply too.", e);
    }
  }

  private static Message succeeded(Message reply) throws IOException {
    if (reply.kind() == Kind.FAILED) {
      throw new IOException(reply.text(0));
    }
    return reply;
  }

  @Override
  public boolean isPresent() {
    return offer.hasKeyboard();
  }

  @Override
  public Size size() {
    Message reply = request(Kind.SIZE).join();
    return reply.kind() == Kind.REPLY ? new Size(reply.number(0), reply.number(1)) : Size.STANDARD;
  }

  @Override
  public Optional<Character> choose(String prompt, String keys) throws InterruptedException {
    return ask(Kind.CHOOSE, prompt, keys).map(key -> key.charAt(0));
  }

  @Override
  public Optional<String> readLine(String prompt, boolean hidden) throws InterruptedException {
    return ask(Kind.READ_LINE, prompt, Boolean.toString(hidden));
  }

  private Optional<String> ask(Kind kind, String prompt, String how) throws InterruptedException {
    oneQuestion.lockInterruptibly();
    Message question = Message.of(kind, lastId.incrementAndGet(), prompt, how);
    CompletableFuture<Message> pending = request(question);
    try {
      Message reply = await(pending);
      return reply.kind() == Kind.FAILED || reply.parts().isEmpty()
          ? Optional.empty()
          : Optional.of(reply.text(0));
    } catch (InterruptedException e) {
      tell(Message.of(Kind.ABANDON, question.id()));
      pending.join();
      throw e;
    } finally {
      oneQuestion.unlock();
    }
  }

  private final class Input extends InputStream {
    private InputStream chunk = InputStream.nullInputStream();

    @Override
    public int read() throws IOException {
      return refill() ? chunk.read() : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return refill() ? chunk.read(into, offset, length) : -1;
    }

    private boolean refill() throws IOException {
      try {
        if (chunk.available() == 0) {
          Message reply = succeeded(await(request(Kind.READ_IN)));
          chunk = new ByteArrayInputStream(reply.parts().isEmpty() ? new byte[0] : reply.bytes(0));
        }
        return chunk.available() > 0;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("cancelled");
      }
    }
  }

  /** Like a file's, these writes go on through an interrupt, so a cancelled call can report. */
  private final class Output extends OutputStream {
    private final Kind kind;

    Output(Kind kind) {
      this.kind = kind;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (int done = 0; committed && done < length; done += Wire.CHUNK_BYTES) {
        ByteBuffer chunk =
            ByteBuffer.wrap(bytes, offset + done, Math.min(Wire.CHUNK_BYTES, length - done));
        succeeded(request(new Message(kind, lastId.incrementAndGet(), List.of(chunk))).join());
      }
    }
  }
}
