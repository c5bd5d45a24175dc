package dev.toolhost.app.serve;

import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.LineReader;
import dev.toolhost.mcp.jsonrpc.LineWriter;
import dev.toolhost.mcp.jsonrpc.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Serves one client, a message a line. */
final class StdioEndpoint implements Channel {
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
  void serve(@Nullable String sessionName, Duration grace)
      throws ToolException, InterruptedException {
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
    client.awaitAnswers(patient ? grace : Duration.ZERO);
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
      breakOff();
      return false;
    }
  }

  @Override
  public void finish(@Nullable Message answer) {
    try {
      if (answer != null) {
        Outlet.answer(answer, out::write);
      }
    } catch (IOException closed) {
      breakOff();
    }
  }

  private void breakOff() {
    broken = true;
    ended.countDown();
  }
}
