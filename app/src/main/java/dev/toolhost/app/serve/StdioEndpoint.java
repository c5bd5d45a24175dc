package dev.toolhost.app.serve;

import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.LineReader;
import dev.toolhost.mcp.jsonrpc.LineWriter;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.runtime.call.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Serves one client, a message a line. */
final class StdioEndpoint implements Channel {
  /** How long to wait for each further answer once the input has ended, as it does with a pipe. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private final Dispatcher dispatcher;
  private final InputStream in;
  private final LineWriter out;
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile boolean broken;

  StdioEndpoint(Dispatcher dispatcher, InputStream in, OutputStream out) {
    this.dispatcher = dispatcher;
    this.in = in;
    this.out = new LineWriter(out);
  }

  /** Returns when the client has gone, or soon after an interrupt. */
  void serve(@Nullable String sessionName) throws ToolException, InterruptedException {
    Client client = new Client(dispatcher.openSession(sessionName), false);
    client.watch().attach(this);
    // Read on another thread, because an interrupt does not end a read.
    dispatcher.threads().execute(() -> read(client));
    boolean patient;
    try {
      dispatcher.runUntil(ended, () -> {});
      patient = !broken;
    } catch (InterruptedException stopped) {
      patient = false;
    }
    dispatcher.hangUp(client);
    client.awaitAnswers(patient ? GRACE : Duration.ZERO);
    client.close();
    client.awaitAnswers(Duration.ofSeconds(1));
  }

  private void read(Client client) {
    try {
      LineReader lines = new LineReader(in);
      for (Message message = lines.next(); message != null; message = lines.next()) {
        dispatcher.receive(message, client, this);
      }
    } catch (IOException closed) {
      broken = true;
    } finally {
      ended.countDown();
    }
  }

  @Override
  public boolean send(Message message) {
    try {
      out.write(message);
      return true;
    } catch (IOException closed) {
      broken = true;
      ended.countDown();
      return false;
    }
  }

  @Override
  public void finish(@Nullable Message answer) {
    try {
      if (answer != null) {
        send(answer);
      }
    } catch (OutOfMemoryError | UncheckedIOException unwritable) {
      // Nothing else would tell the client to stop waiting.
      RpcError error = Refusals.error(Failures.explain("Writing the answer", unwritable));
      send(
          new Message.ErrorResponse(
              answer instanceof Message.Response lost ? lost.id() : null, error));
    }
  }
}
