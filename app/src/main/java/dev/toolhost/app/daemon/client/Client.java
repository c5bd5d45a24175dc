package dev.toolhost.app.daemon.client;

import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.daemon.client.Message.Kind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Offers one command line to the project's daemon, and lends it the caller's streams and keyboard.
 * The daemon starts only on this side's word, so a command never runs both there and here.
 */
public final class Client {
  /** How long a daemon may be silent before it is taken to be stuck. */
  public static final long PATIENCE_MILLIS = 5_000;

  private final Invocation invocation;
  private final long patienceMillis;
  private final ByteArrayOutputStream inputLent = new ByteArrayOutputStream();
  private boolean inputEnded;
  private boolean committed;
  private boolean interrupted;
  private @Nullable Question question;

  public Client(Invocation invocation) {
    this(invocation, PATIENCE_MILLIS);
  }

  Client(Invocation invocation, long patienceMillis) {
    this.invocation = invocation;
    this.patienceMillis = patienceMillis;
  }

  /**
   * The exit code, if a daemon ran the command. If none did, run {@link #declined} instead.
   *
   * @throws IOException if the daemon went away after the command may have begun
   */
  public OptionalInt offer() throws IOException {
    List<String> words = invocation.arguments();
    boolean makesCall =
        words.contains("run") || words.contains("resources") || words.contains("prompts");
    Address address = makesCall ? Address.nearest(invocation) : null;
    if (address == null) {
      return OptionalInt.empty();
    }
    try {
      SocketWarmup.start();
      Message offer = Offer.encode(invocation);
      try (Wire wire = address.connect()) {
        wire.send(offer, patienceMillis);
        return converse(wire);
      }
    } catch (IOException e) {
      if (committed) {
        throw e;
      }
      return OptionalInt.empty();
    } finally {
      if (question != null) {
        question.withdraw();
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The invocation, with whatever input a daemon read before it declined put back. */
  public Invocation declined() {
    if (!inputEnded && inputLent.size() == 0) {
      return invocation;
    }
    InputStream lent = new ByteArrayInputStream(inputLent.toByteArray());
    return new Invocation(
        invocation.arguments(),
        invocation.directory(),
        invocation.environment(),
        inputEnded ? lent : new SequenceInputStream(lent, invocation.in()),
        invocation.out(),
        invocation.err(),
        invocation.terminals(),
        invocation.keyboard());
  }

  private OptionalInt converse(Wire wire) throws IOException {
    while (true) {
      try {
        Message message = wire.receive(committed ? 0 : patienceMillis);
        if (message.kind() == Kind.EXIT) {
          return OptionalInt.of(message.number(0));
        }
        serve(message, wire);
      } catch (InterruptedException e) {
        interrupted = true;
        if (!committed) {
          return OptionalInt.empty();
        }
        cancel(wire);
      }
    }
  }

  private static void cancel(Wire wire) {
    try {
      wire.send(Message.of(Kind.CANCEL, 0));
    } catch (IOException justFinished) {
      // Its exit code is still there to be read.
    }
  }

  private void serve(Message request, Wire wire) throws IOException {
    switch (request.kind()) {
      case READY -> {
        wire.send(Message.of(Kind.REPLY, request.id()));
        committed = true;
      }
      case WRITE_OUT, WRITE_ERR, READ_IN -> wire.send(transfer(request));
      case SIZE -> {
        Keyboard.Size size = invocation.keyboard().size();
        wire.send(Message.of(Kind.REPLY, request.id(), "" + size.columns(), "" + size.rows()));
      }
      case CHOOSE, READ_LINE -> question = Question.ask(request, invocation.keyboard(), wire);
      case ABANDON -> {
        if (question != null) {
          question.withdraw();
        }
      }
      default -> throw new IOException("the daemon sent " + request.kind());
    }
  }

  private Message transfer(Message request) {
    try {
      if (request.kind() == Kind.READ_IN) {
        return new Message(Kind.REPLY, request.id(), readInput());
      }
      OutputStream stream = request.kind() == Kind.WRITE_OUT ? invocation.out() : invocation.err();
      stream.write(request.bytes(0));
      stream.flush();
      return Message.of(Kind.REPLY, request.id());
    } catch (IOException e) {
      return Message.of(Kind.FAILED, request.id(), String.valueOf(e.getMessage()));
    }
  }

  private List<ByteBuffer> readInput() throws IOException {
    byte[] chunk = new byte[Wire.CHUNK_BYTES];
    // A terminal would wait for a second Ctrl-D.
    int count = inputEnded ? -1 : invocation.in().read(chunk);
    if (count < 0) {
      inputEnded = true;
      return List.of();
    }
    if (!committed) {
      inputLent.write(chunk, 0, count);
    }
    return List.of(ByteBuffer.wrap(chunk, 0, count));
  }
}
